// What the pipeline would have made of the recorded results, added up by command.

import type { CompressResult } from "../../compress/types.ts";
import { GENERIC } from "../../digest/formats.ts";
import { oneLine } from "../../digest/lines.ts";
import { estimateTokens } from "../../kernel/index.ts";
import { commandName } from "../../store/ledger/command-name.ts";
import { maskSecrets } from "../../store/secrets.ts";
import { shellWord } from "../../system/shell.ts";
import { type Passage, wholeOf, withContents } from "../passages.ts";
import type { Task } from "../tasks.ts";
import { ENDS_IN_FOOTER, hostShows } from "../tool-results/digest-of.ts";
import { digestOfTask, outputsIn } from "./outputs.ts";
import { isPreview, savedOutput } from "./sources.ts";
import { type ResultText, tokensReceived } from "./thread.ts";

export interface CommandTotal {
  name: string;
  outputs: number;
  /** Tokens that the model received. */
  received: number;
  /** Negative if the digests are longer than the client's own cut. */
  saved: number;
}

/** Where a result was recorded, and the context memory of the agent that got it. */
export interface Place {
  transcript: string;
  session: string;
}

/** The tools whose output tc's hook for Claude Code digests. */
const HOOKED_IN_CLAUDE = /^(?:Bash|Grep|Glob|WebFetch|mcp__.*)$/;
/** What these print depends on the file, so no filter for the command would fit. */
const PRINTS_ANYTHING = /^(?:z?cat|head|tail|sed|awk|less|echo|printf|for|while|if)$/;
const LONGEST_NAME = 60;
/** How Claude Code numbers the lines of a Read. */
const LINE_NUMBER = /^ *\d+[\t→]/gm;

/** Only the program and its subcommand are shown, never an argument or a variable's value. */
function nameOf({ command }: Task, { caller }: ResultText): string {
  const name = command ? commandName(maskSecrets(command)).replace(/[=?].*/s, "") : `(${caller?.tool})`;
  return oneLine(maskSecrets(name), LONGEST_NAME);
}

function addTo(totals: Map<string, CommandTotal>, name: string, received: number, saved: number): void {
  const total = totals.get(name) ?? { name, outputs: 0, received: 0, saved: 0 };
  totals.set(name, {
    name,
    outputs: total.outputs + 1,
    received: total.received + received,
    saved: total.saved + saved,
  });
}

export class Replay {
  readonly totals = { results: 0, received: 0, saved: 0, withTc: 0, withoutTc: 0, savedInCodeMode: 0, remembered: 0 };
  /** Outputs that would have become digests. */
  readonly missed = new Map<string, CommandTotal>();
  /** Outputs of commands that no format knows. */
  readonly unknown = new Map<string, CommandTotal>();

  /** Adds a result's text, and returns the tokens that tc would have saved on it. */
  async add(text: string, result: ResultText, place: Place): Promise<number> {
    const { totals } = this;
    const received = tokensReceived(text, result);
    const isHooked = result.entry.source !== "claude" || HOOKED_IN_CLAUDE.test(result.caller?.tool ?? "");
    const tasks = isHooked ? outputsIn(text, result) : [];
    const receivedShare = received / (estimateTokens(text) || 1);
    let saved =
      result.entry.source === "claude" && result.caller?.tool === "Read" ? await this.addRead(text, result, place) : 0;
    for (const task of tasks) {
      if (ENDS_IN_FOOTER.test(task.output)) totals.withTc++;
      else saved += await this.addOutput(text, task, result, place, receivedShare);
    }
    totals.received += received;
    totals.saved += saved;
    if (result.caller?.origin?.script) totals.savedInCodeMode += saved;
    return saved;
  }

  private count(name: string, { reason }: CompressResult, received: number, saved: number): void {
    this.totals.withoutTc++;
    if (reason === "remembered") this.totals.remembered++;
    addTo(this.missed, name, received, saved);
  }

  /** A Read is never digested, but memory may leave out lines at its ends that the agent already has. */
  private async addRead(text: string, result: ResultText, { session }: Place): Promise<number> {
    const numbered = wholeOf(text);
    const numbers = numbered.output.match(LINE_NUMBER)?.map((number) => Number.parseInt(number, 10));
    if (!numbers || !result.caller?.file) return 0;
    const command = `sed -n '${numbers[0]},${numbers.at(-1)}p' ${shellWord(result.caller.file)}`;
    const task = { ...numbered, output: numbered.output.replace(LINE_NUMBER, ""), command };
    const made = await digestOfTask(task, result, { dryRun: true, session, numberedByHost: true });
    if (made?.reason !== "remembered") return 0;
    const received = estimateTokens(numbered.output);
    const sent = made.content.replace(/^(?=.)/gm, `${numbers[0]}\t`) + (made.note ?? "");
    const saved = received - estimateTokens(sent);
    this.count("(Read)", made, received, saved);
    return saved;
  }

  private async addOutput(
    text: string,
    task: Task,
    result: ResultText,
    { transcript, session }: Place,
    share: number,
  ): Promise<number> {
    const output = isPreview(task.output) ? await savedOutput(transcript, task.output) : task.output;
    // The results of Codex's code mode pass through the gateway, which has no memory.
    const memory = result.caller?.origin?.script
      ? {}
      : { session, hostTokens: hostShows(result.entry.shownChars ?? Infinity) };
    const made = output && (await digestOfTask({ ...task, output }, result, { dryRun: true, ...memory }));
    if (!made) return 0;
    const spelling = text.slice(task.start, task.end);
    const alone: Passage = { ...task, start: 0, end: spelling.length };
    const received = Math.round(estimateTokens(spelling) * share);
    const saved = made.compressed
      ? received - tokensReceived(withContents(spelling, [[alone, made.content]]), result)
      : 0;
    const name = nameOf(task, result);
    if (made.compressed) this.count(name, made, received, saved);
    const wasWeighed = made.reason === "digested" || made.reason === "little-saving" || made.reason === "cleaned";
    if (task.command && made.format === GENERIC && wasWeighed && !PRINTS_ANYTHING.test(name))
      addTo(this.unknown, name, received, saved);
    return saved;
  }
}
