// The files that `--stat` lists, without their padding.
import { folderOf } from "../../lines.ts";
import type { Claim, Shape, ShapeInput } from "../index.ts";
import { commandRunning, entryOf, git, groupNeighbours, isAskedFor, isMostly, runsOf } from "../runs.ts";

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

/** The files of each folder, with the one line that names them: `lib/: a.js | 6 +--, b.js | 1 +`. */
export function joinStatLines(lines: readonly StatLine[]): { rows: number[]; text: string; folder: string }[] {
  const folderIn = ({ path }: StatLine): string => (path.includes(" => ") ? "" : folderOf(path));
  const keyOf = (line: StatLine): string =>
    `${folderIn(line)} ${Math.floor((line.row - lines[0].row) / FILES_PER_LINE)}`;
  return groupNeighbours(lines, keyOf).map((part) => {
    const shared = part.length > 1 ? folderIn(part[0]) : "";
    const files = part.map(({ path, change }) => `${path.slice(shared.length)} | ${change}`);
    const text = ` ${shared && `${shared}: `}${files.join(", ")}`;
    return { rows: part.map(({ row }) => row), text, folder: folderOf(part[0].path) || "./" };
  });
}

export const diffstat: Shape = {
  name: NAME,
  read(input: ShapeInput): Claim | undefined {
    if (!isAskedFor(input, PRINTS_A_STAT) && !isMostly(input, /\| +\d+ [+-]+$/)) return undefined;
    const units = runsOf(input, 2, readStatLine)
      .flatMap(({ entries }) => joinStatLines(entries))
      .map(({ rows, text, folder }) =>
        entryOf(NAME, rows, { text, path: folder, counts: "files", count: rows.length, weight: 2 }),
      );
    return { units };
  },
};
