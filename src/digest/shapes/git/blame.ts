// `git blame`. A commit is printed above each run of its lines, with its author and date the first time only.
import type { Unit } from "../../unit.ts";
import type { Claim, Shape, ShapeInput } from "../index.ts";
import { commandRunning, entryOf, git, groupNeighbours, isAskedFor, isMostly, partsOf, runsOf } from "../runs.ts";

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
  read(input: ShapeInput): Claim | undefined {
    if (!isAskedFor(input, BLAME) && !isMostly(input, LINE)) return undefined;
    const firstMentions = new Map<string, Unit>();
    const units: Unit[] = [];
    for (const { entries } of runsOf(input, FEWEST_ROWS, read)) {
      for (const lines of groupNeighbours(entries, ({ hash, origin }) => hash + origin)) {
        const [{ hash, origin }] = lines;
        const heading = firstMentions.has(hash + origin) ? hash : hash + origin;
        for (const part of partsOf(lines, LINES_PER_ITEM)) {
          // The first mention says who and when, so it is shown with any later one.
          const parent = firstMentions.get(hash + origin);
          const [rows, forms] = [part.map(({ row }) => row), part.map(({ numberedText }) => numberedText)];
          units.push(entryOf(NAME, rows, { forms, heading, parent }));
          firstMentions.getOrInsert(hash + origin, units[units.length - 1]);
        }
      }
    }
    return { units };
  },
};
