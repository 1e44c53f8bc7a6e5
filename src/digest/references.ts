// How a digest says that its reader already has some text, and what has changed. src/compress/memory decides which.
import { estimateTokens } from "../kernel/index.ts";
import { textOf } from "./render/index.ts";
import { remark } from "./render/markers.ts";
import { withCasesJoined } from "./render/names.ts";
import type { Digest, Failure, LineRange, PrintedLine } from "./types.ts";

/** Room for the names in one list of failures that are gone. */
const NAMES_CHARS = 200;
const LONGEST_NAME = 160;
const SIGNS: Record<string, string> = { "+": "added", "-": "removed", " ": "context" };

/** tc's words in place of the printed lines from index `from` up to, and without, `to`. */
export interface Reference {
  from: number;
  to: number;
  words: string;
}

/** Hidden lines that are shown after all, below the marker of their gap. */
export interface Addition {
  lines: LineRange;
  text: string;
}

export interface Edits {
  /** In order, and not overlapping. */
  references?: readonly Reference[];
  /** New text for single printed lines. */
  lines?: readonly { index: number; text: string }[];
  additions?: readonly Addition[];
  /** tc's words for the end of the digest. */
  remarks?: readonly string[];
}

export interface SameLines {
  lines: LineRange;
  /** What `lines` count: a file's lines, those of a read whose place in its file is unknown, or any other output's. */
  numbering: "file" | "read" | "output";
  /** How many printed lines these are, if they are only a part of `lines`. */
  count?: number;
  /** The file, where the output holds several. */
  path?: string;
  /** Such as "your earlier read of a.ts", and the numbers of the lines there. */
  origin: string;
  originLines?: LineRange;
  apartFrom?: "times" | "prefixes";
  /** The sign that all the lines have in a diff. */
  sign?: string;
  isAll: boolean;
}

const numbers = ([first, last]: LineRange): string => (first === last ? `${first}` : `${first}-${last}`);
const span = (range: LineRange): string => `${range[0] === range[1] ? "line" : "lines"} ${numbers(range)}`;

export function sameLinesWords(same: SameLines): string {
  const { lines, count, numbering, path, origin, originLines, apartFrom, sign, isAll } = same;
  const these = {
    file: `${span(lines)}${path ? ` of ${path}` : ""}:`,
    read: `${span(lines)} of this output:`,
    output: `${count ? `${count} lines here` : numbers(lines)}:${sign ? ` ${SIGNS[sign]} lines,` : ""}`,
  }[numbering];
  const isMoved = originLines && (numbering !== "file" || originLines[0] !== lines[0]);
  const likeness = `${isAll ? "all the " : ""}same ${apartFrom === "prefixes" ? "text " : ""}as`;
  return `${these} ${likeness}${isMoved ? ` ${span(originLines)}` : ""} in ${origin}${apartFrom === "times" ? ", apart from times" : ""}`;
}

/** A JSON string that stands for a longer one with these opening words. */
export function sameValueText(opening: string, origin: string): string {
  return JSON.stringify(`${opening}[… the rest as in ${origin}]`);
}

/** A diagnostic has no name but its whole line, for which its place is enough. A trace has only its opening words. */
function titleOf({ name, message, place }: Failure): string {
  if (place && name.includes(place)) return place;
  return ((name.endsWith(":") && message.split("\n").at(-1)) || name).slice(0, LONGEST_NAME);
}

function named(failures: readonly Failure[], withPlaces: boolean, chars = Number.POSITIVE_INFINITY): string {
  const byPlace = Map.groupBy(failures, ({ place }) => (withPlaces ? place : undefined));
  const labels = [...byPlace].flatMap(([place, there]) =>
    withCasesJoined([...new Set(there.map(titleOf))]).map((title) =>
      place && place !== title ? `${title} (${place})` : title,
    ),
  );
  let room = chars;
  const listed = labels.filter((label) => {
    room -= label.length + 2;
    return room >= 0;
  });
  return [...listed, ...(listed.length < labels.length ? ["…"] : [])].join("; ");
}

export function sameFailuresWords(lines: LineRange, failures: readonly Failure[], origin: string): string {
  return `${numbers(lines)}: same failure${failures.length > 1 ? "s" : ""} as in ${origin}: ${named(failures, true)}`;
}

/** For lines that were handed over while the command ran. `last` is the failure that they end with. */
export function shownAboveWords(lines: LineRange, last?: Failure): string {
  return `${numbers(lines)}: see above${last ? `, ending with ${last.name.slice(0, LONGEST_NAME)}` : ""}`;
}

/** What became of the last run's failures, and how many of this run's are new. */
export interface Progress {
  passing: readonly Failure[];
  /** Skipped, or marked as expected to fail. */
  skipped: readonly Failure[];
  /** Not mentioned in this run: they may have been fixed, renamed or removed. */
  unreported: readonly Failure[];
  remaining: readonly Failure[];
  /** By how much the tool's own count of passing tests has grown. */
  morePassing: number;
  added: number;
  /** False if the numbers of remaining and new failures may differ from the tool's own. */
  isCountable: boolean;
}

/** The cause in words, if all these failures have the same. */
function sharedCause(failures: readonly Failure[]): string | undefined {
  const [cause, ...others] = new Set(failures.map(({ rootCause, message }) => rootCause ?? message));
  return others.length || cause.length > LONGEST_NAME ? undefined : cause.replaceAll("\n", " ");
}

function remainingWords({ remaining, isCountable }: Progress): string {
  const cause = sharedCause(remaining);
  if (isCountable && remaining.length === 1) return `1 remains${cause ? `: ${cause}` : ""}`;
  return `${isCountable ? remaining.length : "others"} remain${cause ? `, all with: ${cause}` : ""}`;
}

export function progressWords(progress: Progress, run: string): string {
  const { passing, skipped, unreported, morePassing, remaining, added, isCountable } = progress;
  const listed = (failures: readonly Failure[], outcome: string): string | 0 =>
    failures.length && `${failures.length} ${outcome} (${named(failures, false, NAMES_CHARS)})`;
  const clauses = [
    listed(passing, passing.length > 1 ? "now pass" : "now passes"),
    listed(skipped, "now skipped or expected to fail"),
    listed(unreported, "no longer reported"),
    unreported.length && morePassing > 0 && `the count of passing tests is up by ${morePassing}`,
    added && `${isCountable ? added : "some"} new`,
    remaining.length && remainingWords(progress),
  ];
  return `failures since ${run}: ${clauses.filter(Boolean).join("; ")}`;
}

/** A line that the last run lacked. A long one has only the text around its change, or none. */
export interface ChangedLine {
  line: number;
  text?: string;
}

export function changedLineAddition({ line, text }: ChangedLine, run: string): Addition {
  return { lines: [line, line], text: `[line ${line} differs from ${run}:] ${text}` };
}

export function fetchedAddition(lines: LineRange, texts: readonly string[]): Addition {
  return { lines, text: [`[of these, ${span(lines)}, like what you fetched before:]`, ...texts].join("\n") };
}

/** The whole of a rerun that printed nothing new but `changed`: one line, those lines, and the tool's own summary. */
export function sameRun(digest: Digest, like: { run: string; isExact: boolean; changed: ChangedLine[] }): Digest {
  const { failures, summary, lineCount } = digest;
  const { run, isExact, changed } = like;
  const apart = isExact ? "" : `, apart from times${changed.length ? " and the numbered lines below" : ""}`;
  const failing = failures.length ? `; unchanged failures: ${named(failures, true)}` : "";
  const lines = [
    `[the same output as ${run}${apart}${failing}]`,
    ...changed.map(({ line, text }) => `[line ${line}:] ${text}`),
    ...summary,
  ];
  return withBody(digest, `${lines.join("\n")}\n`, [[1, lineCount]]);
}

function withBody(digest: Digest, body: string, gaps: LineRange[]): Digest {
  const hidesText = digest.hidesText || gaps.length > 0;
  return { ...digest, body, hidesText, tokensAfter: estimateTokens(body), gaps, printed: undefined };
}

/** What the reader is about to get, line by line, or nothing if that is unknown. `text` is the original. */
export function printedLinesOf({ body, printed, hidesText }: Digest, text?: string): readonly PrintedLine[] {
  if (body !== undefined && (printed || hidesText)) return printed ?? [];
  const lines = (body ?? text)?.replace(/\n$/, "").split("\n") ?? [];
  return lines.map((line, index) => ({ text: line, source: line, first: index + 1, last: index + 1 }));
}

/** The lines of the original that the printed lines from `from` up to `to` stand for. */
export function rangeOf(printed: readonly PrintedLine[], { from, to }: Pick<Reference, "from" | "to">): LineRange {
  return [printed[from].first, printed[to - 1].last];
}

function gapsWith(gaps: readonly LineRange[], added: readonly LineRange[]): LineRange[] {
  const merged: LineRange[] = [];
  for (const gap of [...gaps, ...added].sort((a, b) => a[0] - b[0] || b[1] - a[1])) {
    if (gap[1] > (merged.at(-1)?.[1] ?? 0)) merged.push(gap);
  }
  return merged;
}

/** The digest whose lines are `printed`, with these edits. */
export function edited(digest: Digest, printed: readonly PrintedLine[], edits: Edits): Digest {
  const { references = [], lines = [], additions = [], remarks = [] } = edits;
  const rewritten = [...printed];
  for (const { index, text } of lines) rewritten[index] = { ...printed[index], text };
  const ranges = references.map((reference) => rangeOf(printed, reference));
  const parts = references.flatMap(({ from, words }, index) => [
    ...rewritten.slice(references[index - 1]?.to, from),
    { text: remark(words), first: ranges[index][0], last: ranges[index][1], isGap: true },
  ]);
  const end = { first: digest.lineCount, last: digest.lineCount, isNote: true };
  const ending = remarks.map((words) => ({ ...end, text: remark(words) }));
  const all = [...parts, ...rewritten.slice(references.at(-1)?.to), ...ending];
  for (const addition of additions) {
    const index = Math.max(
      all.findLastIndex(({ first, isNote }) => !isNote && first <= addition.lines[0]),
      0,
    );
    all[index] = { ...all[index], text: `${all[index].text}\n${addition.text}` };
  }
  const cut = lines.map(({ index }) => rangeOf(printed, { from: index, to: index + 1 }));
  return { ...withBody(digest, textOf(all), gapsWith(digest.gaps, [...ranges, ...cut])), printed: all };
}
