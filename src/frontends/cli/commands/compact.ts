import { closeSync, existsSync, fstatSync, openSync, rmSync, type Stats, statSync } from "node:fs";
import { isatty } from "node:tty";
import { Command, Option } from "clipanion";
import { loadSettings } from "../../../config/settings.ts";
import { type Compacted, compact } from "../../../conversation/transcripts/index.ts";
import { formatCount } from "../../../store/ledger/format.ts";
import { causeOf, UserError } from "../../../system/errors.ts";
import { emit, openInput, readAll, STDERR, STDIN, STDOUT, write } from "../io.ts";
import { wholeNumber } from "../options.ts";

const LARGEST_MEGABYTES = 1024;
const OWNER_ONLY = 0o600;

const isSameFile = (a: Stats, b: Stats): boolean => a.isFile() && a.dev === b.dev && a.ino === b.ino;

function checkTarget(input: number, output: string | undefined): void {
  const target = output ? existsSync(output) && statSync(output) : fstatSync(STDOUT);
  if (target && isSameFile(target, fstatSync(input))) {
    throw new UserError(`${output ?? "Standard output"} is the original, which tc never changes. Name a new file.`);
  }
  if (output && target) throw new UserError(`${output} exists. Name a new file.`);
}

/** The flag `wx` follows no link and replaces nothing. A copy that breaks off is removed. */
function writeNew(path: string, parts: readonly Uint8Array[]): void {
  let fd: number | undefined;
  try {
    fd = openSync(path, "wx", OWNER_ONLY);
    for (const part of parts) write(fd, part);
    closeSync(fd);
  } catch (error) {
    if (fd !== undefined) rmSync(path);
    throw new UserError(`Cannot write ${path}: ${causeOf(error)}.`);
  }
}

function described(report: Compacted["report"], isStored: boolean): string {
  const { results, digests, ids, notStored, badRows, tokensBefore, tokensAfter } = report;
  const tokens = `about ${formatCount(tokensBefore)} tokens to ${formatCount(tokensAfter)}`;
  return [
    `Tool results: ${results}, from ${tokens}. Digests: ${digests}. Ids: ${ids}.`,
    isStored && digests + ids && `tc show has the originals for ${loadSettings().retention_days} days.`,
    notStored && `Left whole because they could not be stored: ${notStored}.`,
    badRows && `Lines that are not JSON, copied as they are: ${badRows}.`,
  ]
    .filter(Boolean)
    .join("\n");
}

class CompactCommand extends Command {
  static override paths = [["compact"]];
  static override usage = Command.Usage({
    category: "The ledger and conversations",
    description: "Write a copy of a conversation with shorter tool results",
    details:
      "Takes a Claude Code or Codex transcript, or messages of the Anthropic Messages, OpenAI Chat or Responses API. Older tool results become digests, and the oldest become ids for `tc show`. All else is copied exactly.",
    examples: [
      ["A copy that Claude Code can resume", "$0 compact session.jsonl -o short.jsonl"],
      [
        "A message list, with ids for all but the last two replies",
        "$0 compact --recent 2 --digests 0 < messages.json",
      ],
    ],
  });

  output = Option.String("-o,--output", { description: "A new file for the copy, in place of standard output" });
  recent = Option.String("--recent", { description: "The model's last replies whose results stay as they are (5)" });
  digests = Option.String("--digests", { description: "The replies before those whose results become digests (20)" });
  budget = Option.String("--budget", { description: "Tokens for context in each digest" });
  dryRun = Option.Boolean("--dry-run", false, { description: "Only report: write and store nothing" });
  json = Option.Boolean("--json", false, { description: "Report as JSON" });
  file = Option.String({ name: "file", required: false });

  async execute(): Promise<void> {
    const [recent, digests] = [wholeNumber("--recent", this.recent), wholeNumber("--digests", this.digests, 0)];
    const options = { recent, digests, budget: wholeNumber("--budget", this.budget), dryRun: this.dryRun };
    const output = this.output && this.output !== "-" ? this.output : undefined;
    const input = openInput(this.file || "-");
    if (input === STDIN && isatty(STDIN)) throw new UserError("Name a transcript, or pipe one in.");
    checkTarget(input, output);
    const { parts, report } = await compact(readAll(input, LARGEST_MEGABYTES), options);
    const printsCopy = !output && !this.dryRun;
    if (printsCopy) parts.forEach(emit);
    else if (output && !this.dryRun) writeNew(output, parts);
    write(printsCopy ? STDERR : STDOUT, `${this.json ? JSON.stringify(report) : described(report, !this.dryRun)}\n`);
  }
}

export default [CompactCommand];
