import { Command, Option } from "clipanion";
import { outlineFiles } from "../../../code/outline.ts";
import { fileTargets } from "../../../code/targets.ts";
import { CodeCommand } from "../code-command.ts";

class OutlineCommand extends CodeCommand {
  static override paths = [["outline"]];
  static override usage = Command.Usage({
    category: "Reading code",
    description: "List what files define, with signatures and line ranges",
    examples: [
      ["Classes, functions and methods", "$0 outline src/server.go"],
      ["Several files", "$0 outline src/server.go src/client.go"],
      ["Only names, for part of a file", "$0 outline src/server.go 800-1600 --brief"],
    ],
  });

  operands = Option.Rest({ name: "FILE [A-B]", required: 1 });
  brief = Option.Boolean("--brief", false, { description: "Names in place of signatures" });
  language = Option.String("--language", { description: "The language, where the file's name does not tell" });

  async execute(): Promise<number> {
    const { brief, language } = this;
    return this.print(await outlineFiles(fileTargets(this.operands), { ...this.limits, brief, language }));
  }
}

export default [OutlineCommand];
