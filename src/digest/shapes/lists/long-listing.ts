// `ls -l` in any locale. Files with the same mode and owner stand under one line that holds all they share.
import type { Item, Sheet } from "../../sheet.ts";
import type { Shape } from "../index.ts";
import {
  commandRunning,
  groupNeighbours,
  isAskedFor,
  isMostly,
  isPlainOutput,
  merge,
  partsOf,
  rowsFrom,
  runsOf,
} from "../runs.ts";

const NAME = "long-listing";
const LS = commandRunning("ls|ll|la");
/** The date is two or three fields that end in a time or a year, or an ISO date and time. */
const ENTRY =
  /^([-dlbcps][-rwxsStT]{9}[.+@]?) +(\d+) +(\S+(?: +\S+)?) +(\d[\d.,]*[BkKMGTP]?) +(\d{4}-\d\d-\d\d [\d:.]+(?: [-+]\d{4})?|(?:\S+ +){2}(?:\d\d?:\d\d(?::\d\d \d{4})?|\d{4})) (.+)$/;
const LIKE_AN_ENTRY = /^[-dl][-r][-w][-xsS][-r]|^\S+:$|^total \d|^$/;
const COLUMNS = ["mode", "links", "owner", "size", "date"];
const [MODE, OWNER, DATE] = [0, 2, 4];
const KEEPS_ORDER = /\bsort|\bl[sla] [^|;&]*-\w*[tS]/;
const FEWEST_ROWS = 3;
const ENTRIES_PER_ITEM = 50;

interface Entry {
  row: number;
  cells: string[];
  name: string;
}

function read(text: string, row: number): Entry | undefined {
  const found = text.length < 1000 ? ENTRY.exec(text) : null;
  return found ? { row, cells: found.slice(1, 6).map((cell) => cell.replace(/ +/g, " ")), name: found[6] } : undefined;
}

/** Such as `-rw-r--r-- 1 dev dev [size] Jan 2 10:27:` above `292 .gitignore`. */
function textOf(entries: readonly Entry[]): string {
  const [{ cells, name }] = entries;
  if (entries.length === 1) return [...cells, name].join(" ");
  const varies = cells.map((cell, column) => entries.some((entry) => entry.cells[column] !== cell));
  const shared = cells.map((cell, column) => (varies[column] ? `[${COLUMNS[column]}]` : cell)).join(" ");
  const lines = entries.map((entry) => [...entry.cells.filter((_, column) => varies[column]), entry.name].join(" "));
  return `${shared}:\n${lines.join("\n")}`;
}

function groupsOf(entries: readonly Entry[], keepsOrder: boolean): Entry[][] {
  const kindOf = ({ cells }: Entry): string => cells[MODE] + cells[OWNER];
  if (keepsOrder) return groupNeighbours(entries, kindOf);
  return [...Map.groupBy(entries, kindOf).values()].flatMap((group) => {
    const sameDate = [...Map.groupBy(group, ({ cells }) => cells[DATE]).values()];
    const others = sameDate.filter((members) => members.length < 4).flat();
    return [...sameDate.filter((members) => members.length >= 4), others.sort((a, b) => a.row - b.row)];
  });
}

export const longListing: Shape = {
  name: NAME,
  mark(sheet: Sheet): void {
    if (!isAskedFor(sheet, LS) && !(isPlainOutput(sheet) && isMostly(sheet, LIKE_AN_ENTRY))) return;
    const keepsOrder = KEEPS_ORDER.test(sheet.options.command ?? "") || !sheet.page.isComplete;
    for (const { first, last, entries } of runsOf(sheet, 1, read)) {
      // The folder's name and its total, where `ls` printed them.
      const hasTotal = /^\S+ [\d.,]+\w?$/.test(sheet.texts[first - 1] ?? "");
      const folder = hasTotal ? /^(.+):$/.exec(sheet.texts[first - 2] ?? "")?.[1] : undefined;
      if (!folder && entries.length < FEWEST_ROWS) continue;
      const path = folder?.replace(/\/?$/, "/");
      const parent: Item | undefined = folder
        ? { rows: rowsFrom(first - (sheet.texts[first - 3] === "" ? 3 : 2), first - 1), path, weight: 0 }
        : undefined;
      if (parent) sheet.items.push(parent);
      sheet.claim(parent?.rows[0] ?? first, last, NAME);
      for (const group of groupsOf(entries, keepsOrder)) {
        for (const part of partsOf(group, ENTRIES_PER_ITEM)) {
          const [row, ...echoes] = part.map((entry) => entry.row);
          merge(sheet, [row, ...echoes], textOf(part));
          sheet.items.push({ rows: [row], echoes, path, parent, unit: "files", count: part.length });
        }
      }
    }
  },
};
