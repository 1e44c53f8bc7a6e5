import { Command, Option } from "clipanion";
import { type ReadLevel, read } from "../../../code/read.ts";
import { CodeCommand } from "../code-command.ts";

class ReadCommand extends CodeCommand {
  static override paths = [["read"]];
  static override usage = Command.Usage({
    category: "Reading code",
    description: "Print a file's lines, exact and numbered",
    examples: [
      ["A range of lines", "$0 read src/server.go 120-180"],
      ["Without the lines that are only comments", "$0 read src/server.go --level no-comments"],
    ],
  });

  file = Option.String({ name: "FILE" });
  range = Option.String({ name: "A-B", required: false });
  level = Option.String("--level", { description: "full (the default), no-comments or signatures" });
  column = Option.String("--column", { description: "Where to start in the first line" });
  language = Option.String("--language", { description: "The language, where the file's name does not tell" });

  async execute(): Promise<void> {
    const { range, language } = this;
    const level = (this.level || undefined) as ReadLevel | undefined;
    this.print(await read(this.file, { ...this.limits, range, language, level, column: Number(this.column || 1) }));
  }
}

export default [ReadCommand];
