import { Command, Option } from "clipanion";
import { findSymbols, symbolOperands } from "../../../code/symbol/index.ts";
import { CodeCommand, progressReporter } from "../code-command.ts";

class SymbolCommand extends CodeCommand {
  static override paths = [["symbol"]];
  static override usage = Command.Usage({
    category: "Reading code",
    description: "Find definitions by name or place, and print their source",
    details:
      "Operands at the end that are folders or files say where to look, unless `--in` does. As with grep, the exit status is 1 if nothing is found.",
    examples: [
      ["Anywhere under the current folder", "$0 symbol parseHeader"],
      ["One type's method, in one folder", "$0 symbol Server.Close src/http"],
      ["Several names, and what holds a line", "$0 symbol http.Get '(*Server).Serve' server.go:85"],
    ],
  });

  operands = Option.Rest({ name: "NAME", required: 1 });
  within = Option.String("--in", { description: "The folder or file to look in" });
  brief = Option.Boolean("--brief", false, { description: "Signatures without bodies" });

  async execute(): Promise<number> {
    const options = { ...this.limits, brief: this.brief, onProgress: progressReporter() };
    const { queries, where } = this.within
      ? { queries: this.operands, where: [this.within] }
      : symbolOperands(this.operands);
    const result = await findSymbols(queries, where, options);
    await this.print(result);
    return result.matches.length ? 0 : 1;
  }
}

export default [SymbolCommand];
