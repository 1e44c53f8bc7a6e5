// Compares a run with the last run of the same command: which failures stayed, and which are gone.
import { digest as digestOf } from "../../digest/index.ts";
import { withoutVolatile } from "../../digest/lines.ts";
import { rangeOf, sameFailuresWords } from "../../digest/references.ts";
import type { DigestOptions, Failure } from "../../digest/types.ts";
import { estimateTokens } from "../../kernel/index.ts";
import { openOriginal } from "../../store/originals.ts";
import type { RunRecord, Shown } from "./history.ts";
import type { Recollection } from "./runs.ts";
import type { View } from "./view.ts";

const DURATION = /\b\d+(?:[.,]\d+)? ?(?:[mµun]?s|secs?|seconds?)\b/g;
const ADDRESS = /\b0x[\da-f]{5,}/gi;
const LINE_OF_PLACE = /(?<=\.\w{1,8}(?::|\(|", line |:line ))\d+(?:[:,]\d+)?/g;
/** Where times are what was asked for. */
const ASKS_FOR_TIMES =
  /bench|hyperfine|perf|profil|durations|\b(?:time|date|stat|ls|ps|ping|curl|wrk|ab|git|psql|mysql|sqlite3)\b/i;
const TESTS_RUN = /\b(\d+) (?:tests? )?(?:pass|fail)|\b(?:pass(?:ed)?|fail(?:ed)?):? +(\d+)/gi;
const TESTS_IN_ALL = /(?:\bRan |Tests run: )(\d+)|\b(\d+) (?:examples?|runs?|tests?),/g;
const STOPPED_EARLY =
  /\bpanic:|fatal|segmentation|abort|interrupt|stopping after|\bbail|timed? ?out|killed|out of memory|(?:build|setup) failed|could not compile|compilation (?:error|fail)|during collection|failed to (?:run|load)|no tests|too many errors|\bsyntax ?error/i;
/** An agent's own mark where it cut the output. */
const WAS_CUT = /\d (?:\w+ ){1,2}truncated|output (?:was )?truncated/i;
const CUTS_OUTPUT = /\|\s*(?:head|tail|[ef]?grep|rg|sed|awk|cut)\b/;
/** From here up, an exit status means a time limit, a missing program or a signal. */
const KILLED = 124;
/** Another command that shows fewer known failures was probably run to look at just those. */
const MANY_FAILURES = 3;

const steady = (line: string): string => /^\s*/.exec(line)?.[0] + withoutVolatile(line.replace(DURATION, ""));

/** A hash that two runs share if only their times differ. */
export function steadyHash({ text, digest, exitCode, isRead, commandLine, hash }: View): number | undefined {
  if (!text || isRead) return undefined;
  const isReport = digest.summary.length > 0 || digest.format === "generic";
  const ignoresTimes = isReport && !ASKS_FOR_TIMES.test(commandLine);
  const lines = ignoresTimes ? Bun.stripANSI(text).split("\n").map(steady) : [text];
  const messages = digest.failures.map(({ message }) => message.replace(ADDRESS, ""));
  return hash([exitCode, ...messages, ...lines].join("\n"));
}

/** A failure with the printed lines that belong to it. */
export interface Block {
  failure: Failure;
  from: number;
  to: number;
  /** Nothing if none of its lines is shown, or if it shares them with another. */
  key?: number;
}

export function blocksOf({ digest, printed, hash }: View): Block[] {
  const blocks: Block[] = [];
  let from = 0;
  for (const failure of digest.failures.toSorted((a, b) => a.lines[0] - b.lines[0])) {
    const [first, last] = failure.lines;
    while (from < printed.length && printed[from].first < first) from++;
    let to = from;
    while (to < printed.length && printed[to].last <= last) to++;
    // Notes name other failures, so a block ends before its first.
    const note = printed.slice(from, to).findIndex((line) => line.isNote);
    const end = note < 0 ? to : from + note;
    const sources = printed.slice(from, end).flatMap(({ source, text, isGap }) => (isGap ? [] : [source ?? text]));
    const parts = [failure.name, failure.message, ...sources.map(steady)];
    const text = parts.join("\n").replace(ADDRESS, "").replace(LINE_OF_PLACE, "");
    blocks.push({ failure, from, to: end, key: sources.length ? hash(text) : undefined });
    from = to;
  }
  return blocks;
}

function testsRun(summary: readonly string[]): number | undefined {
  const text = summary.join("\n");
  const counts = [TESTS_RUN, TESTS_IN_ALL].map((pattern) => [...text.matchAll(pattern)]).find(({ length }) => length);
  return counts?.reduce((sum, [, before, after]) => sum + Number(before ?? after), 0);
}

export function runRecordOf(view: View): RunRecord | undefined {
  const { digest } = view;
  if (!digest.failures.length) return undefined;
  const failures = blocksOf(view).flatMap(({ key }) => key ?? []);
  return { failures, failureCount: digest.failures.length, ran: testsRun(digest.summary) };
}

/** The last run of the command, or else an output that shared many failures with it, as a commit hook's do. */
function sourceOfFailures(view: View, blocks: readonly Block[], shown: readonly Shown[]): Shown | undefined {
  const runs = shown.filter(({ run }) => run);
  const keys = new Set(blocks.map(({ key }) => key));
  const sharesMany = ({ run }: Shown): boolean => keys.intersection(new Set(run?.failures)).size >= MANY_FAILURES;
  return runs.find(({ command }) => command === view.command) ?? runs.find(sharesMany);
}

/** Names, in place of their lines, the failures that the agent was shown just so. Neighbours share one reference. */
export function recollectFailures(view: View, blocks: readonly Block[], shown: readonly Shown[]): Recollection[] {
  const source = sourceOfFailures(view, blocks, shown);
  if (!source) return [];
  const known = new Set<number | undefined>(source.run?.failures);
  const groups: Block[][] = [];
  for (const block of blocks.filter(({ key }) => known.has(key))) {
    const group = groups.at(-1);
    const between = group && view.printed.slice(group[group.length - 1].to, block.from);
    if (between?.every(({ text }) => !text.trim())) group?.push(block);
    else groups.push([block]);
  }
  return groups.flatMap((group) => {
    const place = { from: group[0].from, to: group[group.length - 1].to };
    const failures = group.map(({ failure }) => failure);
    const words = sameFailuresWords(rangeOf(view.printed, place), failures, source.command === view.command);
    const replaced = view.printed.slice(place.from, place.to).map(({ text }) => text);
    return estimateTokens(words) * 1.5 < estimateTokens(replaced.join("\n")) ? [{ ...place, words, source }] : [];
  });
}

/** Whether the run came to its own end, so that a failure which it does not name did not happen. */
function ranToItsEnd({ digest, exitCode = 0, commandLine, text }: View): boolean {
  const { summary, failures } = digest;
  if (!text || !summary.length || exitCode < 0 || exitCode >= KILLED || CUTS_OUTPUT.test(commandLine)) return false;
  if (exitCode && !failures.length) return false;
  // A count of tests is checked against the last run's. Without one, any hint of an early end has to do.
  const hints = testsRun(summary) === undefined ? (digest.body ?? text) : summary.join("\n");
  return !STOPPED_EARLY.test(hints) && !WAS_CUT.test(text);
}

/** The last run's failures that are surely fixed. Their names come from its stored original. */
export function fixedSince(view: View, shown: readonly Shown[], options: DigestOptions): Failure[] {
  const last = shown.find(({ command }) => command !== undefined && command === view.command);
  const { failures, summary, format } = view.digest;
  if (!last?.run || !last.id || last.format !== format || !ranToItsEnd(view)) return [];
  const [ran, ranBefore] = [testsRun(summary), last.run.ran];
  if (ranBefore !== undefined && (ran ?? 0) < ranBefore) return [];

  const before = digestOf(Buffer.concat([...openOriginal(last.id).parts()]), options).failures;
  // Masking may have changed what the stored copy says.
  if (before.length !== last.run.failureCount) return [];
  const nameOf = ({ name }: Failure): string =>
    steady(name)
      .replace(LINE_OF_PLACE, "")
      .replace(/^\s*\d+(?::\d+)?/, "");
  const [now, then] = [failures, before].map((list) => new Set(list.map(nameOf)));
  // With no count to go by, a new failure may have kept the old ones from being reached.
  if (ranBefore === undefined && !now.isSubsetOf(then)) return [];
  return before.filter((failure) => !now.has(nameOf(failure)) && !failure.name.includes("[masked]"));
}
