// The parts of a diff that nobody wrote by hand: generated files, and one edit made in many places.
import type { ShapeInput } from "../index.ts";
import type { FileDiff, Hunk } from "./diff-reader.ts";

const LOCK_FILE =
  /(?:\.lock|\.lockb|\.lockfile|[-.]lock\.(?:json|ya?ml|hcl)|npm-shrinkwrap\.json|(?:^|\/)go\.(?:work\.)?sum|Package\.resolved)$/;
const GENERATED_FILE =
  /\.min\.(?:m?js|css)$|\.(?:m?js|css)\.map$|\.pb\.(?:go|cc|h)$|_pb2(?:_grpc)?\.pyi?$|[._]generated\.\w+$|\.(?:g|freezed)\.dart$/;
const GENERATED_NOTICE = /^[ +]\s*(?:\/\/|#|\/?\*)\s*(?:Code generated .*DO NOT EDIT|@generated\b)/;
const FEWEST_FOLDED_TOKENS = 250;
const MINIFIED_LINE_TOKENS = 1000;
const FEWEST_SAME_EDITS = 5;
const SAME_EDITS_SHOWN = 2;
const LONGEST_QUOTED_EDIT = 60;

/** Such as "lock file, +120 -80 lines", unless the change is small or the reader asked about that file. */
export function generatedKind(input: ShapeInput, { path, headerEnd, last }: FileDiff): string | undefined {
  const { texts, lines, options } = input;
  const body = texts.slice(headerEnd + 1, last + 1);
  const tokens = lines.tokens.subarray(headerEnd + 1, last + 1);
  const total = tokens.reduce((sum, count) => sum + count, 0);
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (total < FEWEST_FOLDED_TOKENS || `${options.command} ${options.query}`.includes(name)) return undefined;
  const inHugeLines = tokens.reduce((sum, count) => sum + (count > MINIFIED_LINE_TOKENS ? count : 0), 0);
  const isMinified = inHugeLines > total * 0.8 && /\.(?:[cm]?js|css|svg)$/.test(path);
  const isGenerated = GENERATED_FILE.test(path) || body.slice(0, 6).some((text) => GENERATED_NOTICE.test(text));
  const kind = LOCK_FILE.test(path) ? "lock file" : isGenerated || isMinified ? "generated file" : undefined;
  if (!kind || !lines.isComplete) return kind;
  const count = (sign: string): number => body.filter((text) => text[0] === sign).length;
  return `${kind}, +${count("+")} -${count("-")} lines`;
}

export function changesOnlyBlankLines({ texts }: ShapeInput, { first, last }: Hunk): boolean {
  return !texts.slice(first + 1, last + 1).some((text) => /^[-+]\s*\S/.test(text));
}

/** The whole words in which two lines differ, as `old → new`. */
function replacement(before: string, after: string): string {
  const [olds, news] = [before, after].map((text) => text.slice(1).match(/[\p{L}\d_]+|./gsu) ?? []);
  let [start, end] = [0, 0];
  while (start < olds.length && olds[start] === news[start]) start++;
  while (start + end < Math.min(olds.length, news.length) && olds.at(-1 - end) === news.at(-1 - end)) end++;
  return [olds, news].map((words) => `"${words.slice(start, words.length - end).join("")}"`).join(" → ");
}

/** The one replacement that a hunk makes, if that is all it does. */
function editOf({ texts }: ShapeInput, { first, last }: Hunk): string | undefined {
  const body = texts.slice(first + 1, last + 1);
  const [removed, added] = ["-", "+"].map((sign) => body.filter((text) => text[0] === sign));
  if (!added.length || removed.length !== added.length || body.some((text) => text.length > 1000)) return undefined;
  const edit = replacement(removed[0], added[0]);
  const isOnlyEdit = added.every((text, index) => replacement(removed[index], text) === edit);
  return isOnlyEdit && removed[0].slice(1) !== added[0].slice(1) && edit.length <= LONGEST_QUOTED_EDIT
    ? edit
    : undefined;
}

/** The hunks that only repeat an edit that was shown before, each with what to say of it. */
export function repeatedEdits(input: ShapeInput, hunks: readonly Hunk[]): Map<Hunk, string> {
  const repeats = new Map<Hunk, string>();
  if (hunks.length < FEWEST_SAME_EDITS || !input.lines.isComplete) return repeats;
  for (const [edit, same] of Map.groupBy(hunks, (hunk) => editOf(input, hunk))) {
    if (edit === undefined || same.length < FEWEST_SAME_EDITS) continue;
    for (const hunk of same.slice(SAME_EDITS_SHOWN)) repeats.set(hunk, `only the edit ${edit}`);
  }
  return repeats;
}
