import { Command, Option } from "clipanion";
import { outline } from "../../../code/outline.ts";
import { CodeCommand } from "../code-command.ts";

class OutlineCommand extends CodeCommand {
  static override paths = [["outline"]];
  static override usage = Command.Usage({
    category: "Reading code",
    description: "List what a file defines, with signatures and line ranges",
    examples: [
      ["Classes, functions and methods", "$0 outline src/server.go"],
      ["Only names, for part of a file", "$0 outline src/server.go 800-1600 --brief"],
    ],
  });

  file = Option.String({ name: "FILE" });
  range = Option.String({ name: "A-B", required: false });
  brief = Option.Boolean("--brief", false, { description: "Names in place of signatures" });
  language = Option.String("--language", { description: "The language, where the file's name does not tell" });

  async execute(): Promise<void> {
    const { range, brief, language } = this;
    this.print(await outline(this.file, { ...this.limits, range, brief, language }));
  }
}

export default [OutlineCommand];
