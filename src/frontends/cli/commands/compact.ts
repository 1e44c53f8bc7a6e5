import { closeSync, existsSync, fstatSync, openSync, rmSync, type Stats, statSync } from "node:fs";
import { isatty } from "node:tty";
import { Command, Option } from "clipanion";
import { loadSettings } from "../../../config/settings.ts";
import { type Compacted, compact, latestConversation } from "../../../conversation/transcripts/index.ts";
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
  const { results, digests, ids, notStored, thinkingBlocks, badRows, tokensBefore, tokensAfter } = report;
  const tokens = `about ${formatCount(tokensBefore)} tokens to ${formatCount(tokensAfter)}`;
  return [
    `Tool results: ${results}, from ${tokens}. Digests: ${digests}. Ids: ${ids}.`,
    isStored && digests + ids && `tc show has the originals for ${loadSettings().retention_days} days.`,
    thinkingBlocks && `Thinking blocks removed, since Claude refuses them after a changed result: ${thinkingBlocks}.`,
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
      "Takes a Claude Code or Codex transcript, or messages of the Anthropic Messages, OpenAI Chat or Responses API. Older tool results become digests, and the oldest become ids for `tc show`. Claude's thinking blocks after the first change are removed, and all else is copied exactly. With no file and no input, it takes this project's latest conversation.",
    examples: [
      ["This project's latest conversation", "$0 compact -o short.jsonl"],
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
  latest = Option.Boolean("--latest", false, {
    description: "Take this project's latest conversation, whatever the input",
  });
  keepThinking = Option.Boolean("--keep-thinking", false, {
    description: "Keep thinking blocks, for older Claude models",
  });
  dryRun = Option.Boolean("--dry-run", false, { description: "Only report: write and store nothing" });
  json = Option.Boolean("--json", false, { description: "Report as JSON" });
  file = Option.String({ name: "file", required: false });

  async execute(): Promise<void> {
    const [recent, digests] = [wholeNumber("--recent", this.recent), wholeNumber("--digests", this.digests, 0)];
    const { dryRun, keepThinking } = this;
    const options = { recent, digests, budget: wholeNumber("--budget", this.budget), dryRun, keepThinking };
    const output = this.output && this.output !== "-" ? this.output : undefined;
    if (this.latest && this.file) throw new UserError("Name a transcript or give --latest, not both.");
    // A terminal and /dev/null are devices: nobody has piped a conversation in.
    const findsLatest = this.latest || (!this.file && fstatSync(STDIN).isCharacterDevice());
    const latest = findsLatest ? await latestConversation(process.cwd()) : undefined;
    if (latest && !output && !dryRun && isatty(STDOUT))
      throw new UserError(`Name a file for the copy of ${latest}, with -o.`);
    if (latest && !this.json) write(STDERR, `The latest conversation is ${latest}\n`);
    const input = openInput(latest ?? (this.file || "-"));
    checkTarget(input, output);
    const { parts, report } = await compact(readAll(input, LARGEST_MEGABYTES), options);
    const printsCopy = !output && !this.dryRun;
    if (printsCopy) parts.forEach(emit);
    else if (output && !this.dryRun) writeNew(output, parts);
    write(
      printsCopy ? STDERR : STDOUT,
      `${this.json ? JSON.stringify({ ...report, file: latest }) : described(report, !this.dryRun)}\n`,
    );
  }
}

export default [CompactCommand];
