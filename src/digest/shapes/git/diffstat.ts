// The files that `--stat` lists, without their padding.
import { folderOf } from "../../captions.ts";
import type { Sheet } from "../../sheet.ts";
import type { Shape } from "../index.ts";
import { commandRunning, git, groupNeighbours, isAskedFor, isMostly, merge, runsOf } from "../runs.ts";

const NAME = "diffstat";
const PRINTS_A_STAT = commandRunning(`diffstat|${git("diff|show|log|pull|merge|stash|apply")}`);
const FILE = /^ (\S(?:.*\S)?) +\| +(\d+(?: [+-]+)?|Bin(?: \d+ -> \d+ bytes)?|Unmerged) ?$/;
const FILES_PER_LINE = 20;

export interface StatLine {
  row: number;
  path: string;
  /** Such as `6 +-----`. */
  change: string;
}

export function readStatLine(text: string, row: number): StatLine | undefined {
  const found = text.length < 600 ? FILE.exec(text) : null;
  return found ? { row, path: found[1], change: found[2] } : undefined;
}

/** Puts the files of a folder on one line, as `lib/: a.js | 6 +--, b.js | 1 +`, and returns each line's files. */
export function mergeStatLines(sheet: Sheet, lines: readonly StatLine[]): StatLine[][] {
  const folderIn = ({ path }: StatLine): string => (path.includes(" => ") ? "" : folderOf(path));
  const parts = groupNeighbours(
    lines,
    (line) => `${folderIn(line)} ${Math.floor((line.row - lines[0].row) / FILES_PER_LINE)}`,
  );
  for (const part of parts) {
    const folder = part.length > 1 ? folderIn(part[0]) : "";
    const files = part.map(({ path, change }) => `${path.slice(folder.length)} | ${change}`);
    merge(
      sheet,
      part.map(({ row }) => row),
      ` ${folder && `${folder}: `}${files.join(", ")}`,
    );
  }
  return parts;
}

export const diffstat: Shape = {
  name: NAME,
  mark(sheet: Sheet): void {
    if (!isAskedFor(sheet, PRINTS_A_STAT) && !isMostly(sheet, /\| +\d+ [+-]+$/)) return;
    for (const { first, last, entries } of runsOf(sheet, 2, readStatLine)) {
      sheet.claim(first, last, NAME);
      for (const part of mergeStatLines(sheet, entries)) {
        const [rows, path] = [part.map(({ row }) => row), folderOf(part[0].path) || "./"];
        sheet.items.push({ rows, path, unit: "files", count: rows.length, weight: 2 });
      }
    }
  },
};
