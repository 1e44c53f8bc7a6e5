// `ls -l` in any locale. Files with the same mode and owner stand under one line that holds all they share.

import { rowsFrom } from "../../lines.ts";
import { remark } from "../../render/markers.ts";
import type { Unit } from "../../unit.ts";
import type { Claim, Shape, ShapeInput } from "../index.ts";
import {
  commandRunning,
  entryOf,
  groupNeighbours,
  isAskedFor,
  isMostly,
  isPlainOutput,
  partsOf,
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
  const shared = cells.map((cell, column) => (varies[column] ? remark(COLUMNS[column]) : cell)).join(" ");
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
  read(input: ShapeInput): Claim | undefined {
    if (!isAskedFor(input, LS) && !(isPlainOutput(input) && isMostly(input, LIKE_AN_ENTRY))) return undefined;
    const keepsOrder = KEEPS_ORDER.test(input.options.command ?? "") || !input.lines.isComplete;
    const { texts } = input;
    const units: Unit[] = [];
    for (const { first, entries } of runsOf(input, 1, read)) {
      // The folder's name and its total, where `ls` printed them.
      const hasTotal = /^\S+ [\d.,]+\w?$/.test(texts[first - 1] ?? "") && input.isFree(first - 2);
      // A file's name may end in a colon too.
      const folder = hasTotal && !read(texts[first - 2], 0) ? /^(.+):$/.exec(texts[first - 2])?.[1] : undefined;
      if (!folder && entries.length < FEWEST_ROWS) continue;
      const path = folder?.replace(/\/?$/, "/");
      const title = rowsFrom(first - (texts[first - 3] === "" ? 3 : 2), first - 1);
      const parent = folder ? entryOf(NAME, title, { path, weight: 0 }) : undefined;
      if (parent) units.push(parent);
      for (const part of groupsOf(entries, keepsOrder).flatMap((group) => partsOf(group, ENTRIES_PER_ITEM))) {
        const rows = part.map((entry) => entry.row);
        units.push(entryOf(NAME, rows, { text: textOf(part), path, parent, counts: "files", count: part.length }));
      }
    }
    return { units };
  },
};
