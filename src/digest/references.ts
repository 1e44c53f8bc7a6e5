// How a digest says that the reader already has some lines. src/compress/memory decides which.
import { estimateTokens } from "../kernel/index.ts";
import { textOf } from "./render.ts";
import type { Digest, Failure, LineRange, PrintedLine } from "./types.ts";

const NAMES_CHARS = 1500;
const LONGEST_NAME = 160;
const LONGEST_PATH = 40;

/** tc's words in place of the printed lines from index `from` up to, and without, `to`. */
export interface Reference {
  from: number;
  to: number;
  words: string;
}

export interface SameLines {
  lines: LineRange;
  /** Whether `lines` are a file's own numbers, or else count this output. */
  inFile: boolean;
  /** What showed them: a read of this file, this command, or something else. */
  source: { file: string; lines?: LineRange } | "command" | "other";
  isAll: boolean;
}

const span = ([first, last]: LineRange): string => (first === last ? `line ${first}` : `lines ${first}-${last}`);

export function sameLinesWords({ lines, inFile, source, isAll }: SameLines): string {
  const these = `${span(lines)}${inFile ? "" : " of this output"} are ${isAll ? "all " : ""}the same as`;
  if (source === "command") return `${these} in the last run of this command`;
  if (source === "other") return `${these} in an earlier output above`;
  const moved = source.lines && source.lines[0] !== lines[0] ? ` ${span(source.lines)}` : "";
  return `${these}${moved} in your earlier read of ${source.file.length > LONGEST_PATH ? "this file" : source.file}`;
}

/** A diagnostic has no name but its whole line, for which its place is enough. A trace has only its opening words. */
function labelOf({ name, message, place }: Failure, withPlace: boolean): string {
  if (place && name.includes(place)) return place;
  const title = (name.endsWith(":") && message.split("\n").at(-1)) || name;
  return title.slice(0, LONGEST_NAME) + (place && withPlace ? ` (${place})` : "");
}

function named(failures: readonly Failure[], withPlaces: boolean, chars = Number.POSITIVE_INFINITY): string {
  const labels = [...new Set(failures.map((failure) => labelOf(failure, withPlaces)))];
  let room = chars;
  const listed = labels.filter((label) => {
    room -= label.length + 2;
    return room >= 0;
  });
  return [...listed, ...(listed.length < labels.length ? [`${labels.length - listed.length} more`] : [])].join("; ");
}

export function sameFailuresWords(lines: LineRange, failures: readonly Failure[], isRerun: boolean): string {
  const source = isRerun ? "the last run" : "an earlier output";
  return `${span(lines)}, the same failure${failures.length > 1 ? "s" : ""} as in ${source}: ${named(failures, true)}`;
}

export function fixedWords(failures: readonly Failure[]): string {
  return `fixed since the last run: ${named(failures, false, NAMES_CHARS)}`;
}

/** The whole of a rerun that printed nothing new: one line, and the tool's own summary. */
export function sameRun(digest: Digest, isExact: boolean): Digest {
  const { failures, summary, lineCount } = digest;
  const failing = failures.length ? `; unchanged failures: ${named(failures, true)}` : "";
  const words = `the same output as the last run${isExact ? "" : ", apart from times"}${failing}`;
  return remembered(digest, `${[`[${words}]`, ...summary].join("\n")}\n`, [[1, lineCount]]);
}

function remembered(digest: Digest, body: string, gaps: LineRange[]): Digest {
  return { ...digest, body, hidesText: gaps.length > 0, tokensAfter: estimateTokens(body), gaps, printed: undefined };
}

function gapsWith(gaps: readonly LineRange[], added: LineRange[]): LineRange[] {
  const isInside = ([first, last]: LineRange): boolean => added.some(([from, to]) => from <= first && last <= to);
  return [...gaps.filter((gap) => !isInside(gap)), ...added].sort((a, b) => a[0] - b[0]);
}

/** The lines of the original that the printed lines from `from` up to `to` stand for. */
export function rangeOf(printed: readonly PrintedLine[], { from, to }: Pick<Reference, "from" | "to">): LineRange {
  return [printed[from].first, printed[to - 1].last];
}

/** The digest with these references, which are in order, in place of their lines, and `remarks` at its end. */
export function withReferences(
  digest: Digest,
  printed: readonly PrintedLine[],
  references: readonly Reference[],
  remarks: readonly string[] = [],
): Digest {
  const added = references.map((reference) => rangeOf(printed, reference));
  const parts = references.flatMap(({ from, words }, index) => [
    ...printed.slice(references[index - 1]?.to, from),
    { text: `[${words}]`, first: added[index][0], last: added[index][1], isGap: true },
  ]);
  const ending = remarks.map((words) => `[${words}]\n`).join("");
  const body = textOf([...parts, ...printed.slice(references.at(-1)?.to)]) + ending;
  return remembered(digest, body, gapsWith(digest.gaps, added));
}
