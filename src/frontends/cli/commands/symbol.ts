import { Command, Option } from "clipanion";
import { findSymbol } from "../../../code/symbol.ts";
import { CodeCommand, progressReporter } from "../code-command.ts";

class SymbolCommand extends CodeCommand {
  static override paths = [["symbol"]];
  static override usage = Command.Usage({
    category: "Reading code",
    description: "Find a definition by name, and print its source",
    details: "As with grep, the exit status is 1 if nothing is found.",
    examples: [
      ["Anywhere under the current folder", "$0 symbol parseHeader"],
      ["One type's method, in one folder", "$0 symbol Server.Close src/http"],
    ],
  });

  name = Option.String({ name: "NAME" });
  where = Option.String({ name: "DIR", required: false });
  brief = Option.Boolean("--brief", false, { description: "Signatures without bodies" });

  async execute(): Promise<number> {
    const options = { ...this.limits, brief: this.brief, onProgress: progressReporter() };
    const result = await findSymbol(this.name, this.where || ".", options);
    this.print(result);
    return result.matches.length ? 0 : 1;
  }
}

export default [SymbolCommand];
