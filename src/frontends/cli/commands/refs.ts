import { Command, Option } from "clipanion";
import { findReferences } from "../../../code/refs.ts";
import { CodeCommand, progressReporter } from "../code-command.ts";

class RefsCommand extends CodeCommand {
  static override paths = [["refs"]];
  static override usage = Command.Usage({
    category: "Reading code",
    description: "List where a name is used, under the definitions that use it",
    details: "Uses are matched by name, not by type. As with grep, the exit status is 1 if nothing is found.",
    examples: [
      ["Anywhere under the current folder", "$0 refs parseHeader"],
      ["In one folder, with room for more", "$0 refs Server.Close --in src/http --budget 5000"],
    ],
  });

  name = Option.String({ name: "NAME" });
  folder = Option.String({ name: "DIR", required: false });
  within = Option.String("--in", { description: "The folder or file to search" });

  async execute(): Promise<number> {
    const options = { ...this.limits, in: this.within ?? this.folder, onProgress: progressReporter() };
    const result = await findReferences(this.name, options);
    await this.print(result);
    return result.lineCount ? 0 : 1;
  }
}

export default [RefsCommand];
