// Reads unified diffs into files and hunks.
import { matchable } from "../../digest/lines.ts";
import type { Sheet } from "../../digest/sheet.ts";
import { isFree } from "./listing.ts";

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
  /** The last row before the hunks. */
  headerEnd: number;
  last: number;
  path: string;
  isGit: boolean;
  hunks: Hunk[];
}

/** A hunk ends where its counts say, or sooner if the output was cut. */
function readHunk(sheet: Sheet, first: number): Hunk | undefined {
  const { texts, page } = sheet;
  const [, marks, oldCount = "1", newCount = "1"] = HUNK.exec(matchable(texts[first] ?? "")) ?? [];
  if (!marks) return undefined;
  // The counts cannot be followed through a merge's columns or a sifted output.
  const isCounted = marks.length === 2 && page.isComplete;
  let [last, oldLeft, newLeft] = [first, Number(oldCount), Number(newCount)];
  for (; isFree(sheet, last + 1); last++) {
    const sign = texts[last + 1][0] ?? " ";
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

function readFile(sheet: Sheet, first: number): FileDiff | undefined {
  const { texts } = sheet;
  const hasSides = (row: number): boolean => texts[row]?.startsWith("--- ") && texts[row + 1]?.startsWith("+++ ");
  let next = first;
  if (OPENING.test(texts[first])) for (next++; HEADER.test(texts[next] ?? ""); ) next++;
  if (hasSides(next)) next += 2;
  if (next === first) return undefined;
  const hunks: Hunk[] = [];
  for (let hunk = readHunk(sheet, next); hunk; hunk = readHunk(sheet, hunk.last + 1)) hunks.push(hunk);
  const isGit = texts[first].startsWith("diff --");
  if (!hunks.length && !(isGit && next > first + 1)) return undefined;
  const path = pathOf(texts.slice(first, next));
  return { first, headerEnd: next - 1, last: hunks.at(-1)?.last ?? next - 1, path, isGit, hunks };
}

export function readDiffs(sheet: Sheet): FileDiff[] {
  const files: FileDiff[] = [];
  for (let row = 0; row < sheet.size; row++) {
    const file = isFree(sheet, row) ? readFile(sheet, row) : undefined;
    if (!file) continue;
    files.push(file);
    row = file.last;
  }
  return files;
}
