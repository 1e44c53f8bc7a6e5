import { Command, Option } from "clipanion";
import { showStream } from "../../../store/show.ts";
import { emit, STDERR, STDOUT, write } from "../io.ts";
import { wholeNumber } from "../options.ts";

class ShowCommand extends Command {
  static override paths = [["show"]];
  static override usage = Command.Usage({
    category: "Digests and originals",
    description: "Print a stored original, or part of it",
    details: "The id is in the last line of a digest, and each gap names its range. Nothing is run again.",
    examples: [
      ["Lines that a digest hid", "$0 show 7f3a91c2 120-180"],
      ["Numbered matches with context", "$0 show 7f3a91c2 --grep 'timeout|refused' -C 2"],
      ["One value of a JSON output", "$0 show 7f3a91c2 --field items.0.status"],
      ["The original bytes", "$0 show 7f3a91c2 --raw > build.log"],
    ],
  });

  id = Option.String({ name: "id" });
  range = Option.String({ name: "A-B", required: false });
  grep = Option.String("--grep", { description: "Only lines that match this regular expression" });
  ignoreCase = Option.Boolean("-i,--ignore-case", { description: "Match in either letter case" });
  around = Option.String("-C,--context", { description: "Lines to show around each match" });
  field = Option.String("--field", { description: "The value at this path of a JSON output, such as a.0.b" });
  numbered = Option.Boolean("-n,--number", { description: "Number the lines" });
  raw = Option.Boolean("--raw", { description: "The original bytes, terminal controls included" });
  session = Option.String("--session", { description: "The agent's context that asks" });

  async execute(): Promise<void> {
    const { range, grep, ignoreCase, field, numbered, raw, session } = this;
    const context = wholeNumber("-C", this.around, 0);
    const hostTokens = process.env.CLAUDECODE
      ? (await import("../../agents/claude/limits.ts")).shownOfSuccess
      : undefined;
    const options = { range, grep, ignoreCase, context, field, numbered, raw, session, hostTokens, via: "show" };
    write(raw ? STDERR : STDOUT, await showStream(this.id, emit, options));
  }
}

export default [ShowCommand];
