// Reads unified diffs into files and hunks.
import { matchable } from "../../lines.ts";
import type { ShapeInput } from "../index.ts";
import { isFree } from "../runs.ts";

const OPENING = /^diff (?:--git|--cc|--combined|-\w+) /;
const HEADER =
  /^(?:index [0-9a-f]|(?:old|new|new file|deleted file) mode |mode \d|(?:dis)?similarity index |(?:rename|copy) (?:from|to) |Binary files )/;
const HUNK = /^(@@+) (?:-\d+(?:,(\d+))? )+\+\d+(?:,(\d+))? @@/;

export interface Hunk {
  /** The `@@` row. */
  first: number;
  last: number;
}

export interface FileDiff {
  first: number;
  /** The last row before the hunks. It is before `first` where the header was cut off. */
  headerEnd: number;
  last: number;
  path: string;
  isGit: boolean;
  hunks: Hunk[];
}

/** Whether the row is unclaimed, and no line before it was left out of a sample. */
const follows = (input: ShapeInput, row: number): boolean =>
  isFree(input, row) && input.lines.numbers[row] - (input.lines.numbers[row - 1] ?? 0) === 1;

/** A carriage return inside a line takes its sign away, so a row between two with one sign has that sign too. */
function signOf(texts: readonly string[], row: number): string {
  const [own = " ", above, below] = [texts[row][0], texts[row - 1][0], texts[row + 1]?.[0]];
  return !"+- \\".includes(own) && above === below && "+-".includes(above) && !/^(?:@@|diff )/.test(texts[row])
    ? above
    : own;
}

/** A hunk ends where its counts say, or sooner if the output was cut. */
export function readHunk(texts: readonly string[], first: number, mayHold: (row: number) => boolean): Hunk | undefined {
  const [, marks, oldCount = "1", newCount = "1"] = HUNK.exec(matchable(texts[first] ?? "")) ?? [];
  if (!marks || !mayHold(first)) return undefined;
  // The counts cannot be followed through a merge's columns.
  const isCounted = marks.length === 2;
  let [last, oldLeft, newLeft] = [first, Number(oldCount), Number(newCount)];
  for (; mayHold(last + 1); last++) {
    const sign = signOf(texts, last + 1);
    if (sign === "\\") continue;
    if (!"+- ".includes(sign) || (isCounted ? oldLeft <= 0 && newLeft <= 0 : !texts[last + 1])) break;
    if (sign !== "+") oldLeft--;
    if (sign !== "-") newLeft--;
  }
  return { first, last };
}

/** The path on a `---` or `+++` row. */
export function sideOf(text: string): string {
  return text.slice(4).split("\t")[0];
}

function pathOf(header: readonly string[]): string {
  const sides = header.filter((text) => /^(?:---|\+\+\+) /.test(text)).map(sideOf);
  const side = sides.findLast((path) => path !== "/dev/null");
  const renamed = header.find((text) => /^(?:rename|copy) to /.test(text))?.replace(/^\w+ to /, "");
  if (!header[0].startsWith("diff --")) return side ?? header[0].slice(header[0].lastIndexOf(" ") + 1);
  if (renamed) return renamed;
  const paths = header[0].replace(OPENING, "");
  if (!header[0].startsWith("diff --git ")) return paths;
  const [before, after] = [paths.slice(0, paths.length >> 1), paths.slice((paths.length >> 1) + 1)];
  if (before === after) return after;
  return before.slice(2) === after.slice(2) && after[1] === "/" ? after.slice(2) : paths;
}

function readFile(input: ShapeInput, first: number): FileDiff | undefined {
  const { texts } = input;
  const hasSides = (row: number): boolean =>
    texts[row]?.startsWith("--- ") && texts[row + 1]?.startsWith("+++ ") && (row === first || follows(input, row));
  let next = first;
  if (OPENING.test(texts[first])) for (next++; follows(input, next) && HEADER.test(texts[next]); ) next++;
  if (hasSides(next)) next += 2;
  if (next === first && !texts[first].startsWith("@@")) return undefined;
  const hunks: Hunk[] = [];
  const mayHold = (row: number): boolean => follows(input, row);
  for (let hunk = readHunk(texts, next, mayHold); hunk; hunk = readHunk(texts, hunk.last + 1, mayHold))
    hunks.push(hunk);
  const isGit = texts[first].startsWith("diff --");
  if (!hunks.length && !(isGit && (next > first + 1 || !input.lines.isComplete))) return undefined;
  const path = next > first ? pathOf(texts.slice(first, next)) : "";
  return { first, headerEnd: next - 1, last: hunks.at(-1)?.last ?? next - 1, path, isGit, hunks };
}

export function readDiffs(input: ShapeInput): FileDiff[] {
  const files: FileDiff[] = [];
  for (let row = 0; row < input.texts.length; row++) {
    const file = isFree(input, row) ? readFile(input, row) : undefined;
    if (!file) continue;
    files.push(file);
    row = file.last;
  }
  return files;
}
