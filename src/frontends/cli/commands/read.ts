import { Command, Option } from "clipanion";
import { type ReadLevel, readFiles } from "../../../code/read.ts";
import { fileTargets } from "../../../code/targets.ts";
import { CodeCommand } from "../code-command.ts";

class ReadCommand extends CodeCommand {
  static override paths = [["read"]];
  static override usage = Command.Usage({
    category: "Reading code",
    description: "Print files' lines, exact and numbered",
    examples: [
      ["A range of lines", "$0 read src/server.go 120-180"],
      ["Several ranges and files", "$0 read src/server.go 10-20,80-95 src/client.go:5-40 go.mod"],
      ["Without the lines that are only comments", "$0 read src/server.go --level no-comments"],
    ],
  });

  operands = Option.Rest({ name: "FILE [A-B]", required: 1 });
  level = Option.String("--level", { description: "full (the default), no-comments or signatures" });
  column = Option.String("--column", { description: "Where to start in the first line" });
  language = Option.String("--language", { description: "The language, where the file's name does not tell" });

  async execute(): Promise<number> {
    const level = (this.level || undefined) as ReadLevel | undefined;
    const options = { ...this.limits, language: this.language, level, column: Number(this.column || 1) };
    return this.print(await readFiles(fileTargets(this.operands), options));
  }
}

export default [ReadCommand];
