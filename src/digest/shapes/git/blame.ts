// `git blame`. A commit is printed above each run of its lines, with its author and date the first time only.
import type { Item, Sheet } from "../../sheet.ts";
import type { Shape } from "../index.ts";
import { commandRunning, git, groupNeighbours, isAskedFor, isMostly, partsOf, runsOf } from "../runs.ts";

const NAME = "blame";
const BLAME = commandRunning(git("blame"));
const LINE = /^(\^?[0-9a-f]{7,64})((?: [^\s(]+ *)? \(.{1,120}? \d{4}-\d\d-\d\d(?: [\d:]{8} [-+]\d{4})?) +(\d+\))/;
const FEWEST_ROWS = 3;
const LINES_PER_ITEM = 20;

interface Line {
  row: number;
  hash: string;
  /** The file's earlier name if any, the author and the date. */
  origin: string;
  numberedText: string;
}

function read(text: string, row: number): Line | undefined {
  const [prefix, hash, origin, number] = LINE.exec(text) ?? [];
  return prefix
    ? { row, hash, origin: `${origin.replace(/ +/g, " ")})`, numberedText: number + text.slice(prefix.length) }
    : undefined;
}

export const blame: Shape = {
  name: NAME,
  mark(sheet: Sheet): void {
    if (!isAskedFor(sheet, BLAME) && !isMostly(sheet, LINE)) return;
    const runs = runsOf(sheet, FEWEST_ROWS, read);
    const firstMentions = new Map<string, Item>();
    for (const { first, last, entries } of runs) {
      sheet.claim(first, last, NAME);
      for (const lines of groupNeighbours(entries, ({ hash, origin }) => hash + origin)) {
        const [{ hash, origin }] = lines;
        const heading = firstMentions.has(hash + origin) ? hash : hash + origin;
        for (const part of partsOf(lines, LINES_PER_ITEM)) {
          // The first mention says who and when, so it is shown with any later one.
          const parent = firstMentions.get(hash + origin);
          const item = { rows: part.map(({ row }) => row), parent };
          for (const { row, numberedText } of part) {
            sheet.forms.set(row, numberedText);
            sheet.headings.set(row, heading);
          }
          if (!parent) firstMentions.set(hash + origin, item);
          sheet.items.push(item);
        }
      }
    }
  },
};
