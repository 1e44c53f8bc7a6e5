// What the shapes of lists, logs and diffs share: when to look for them, finding their runs, and making entries.
import { Flag } from "../../kernel/scanner.ts";
import { folderOf, matchable } from "../lines.ts";
import { remark } from "../render/markers.ts";
import { type Entry, type Unit, unitOf } from "../unit.ts";
import type { ShapeInput } from "./index.ts";

const SAMPLED_ROWS = 12;
const SHORTEST_ROOT = 20;
/** Stands for the folder that all the paths of a list begin with. */
const ROOT_MARK = "…/";

/** Consecutive rows, each as its shape read it. */
export interface Run<Item> {
  first: number;
  last: number;
  entries: Item[];
}

/** A pattern for a command that runs one of `programs` on files, and not as a filter of another program's output. */
export function commandRunning(programs: string): RegExp {
  const start = String.raw`(?:^|[;&({\n]|\|\||-l?c ['"]|\b(?:do|then|sudo|time|xargs(?: -\S+)*|exec|timeout \S+) )`;
  return new RegExp(String.raw`${start}\s*(?:\w+=\S* +)*(?:[\w./-]*/)?(?:${programs})(?![\w.-])`, "i");
}

/** `git`, its own options, and one of `subcommands`. */
export const git = (subcommands: string): string => String.raw`git(?: -[Cc] \S+| --\S+)* (?:${subcommands})`;

export function isAskedFor({ options }: ShapeInput, command: RegExp): boolean {
  return command.test(options.command?.slice(0, 2000) ?? "") || command.test(options.tool ?? "");
}

/** Whether some tool other than git was recognised. */
export function hasRunTools({ formats }: ShapeInput): boolean {
  return formats.some(({ name }) => name !== "git");
}

/** Whether nothing says that this is the log of a build or a test run, in which a list is only chatter. */
export function isPlainOutput(input: ShapeInput): boolean {
  return !input.options.exitCode && !hasRunTools(input);
}

/** Whether most of the output looks like `row`, judged by a sample. */
export function isMostly({ texts }: ShapeInput, row: RegExp): boolean {
  const size = texts.length;
  let misses = 0;
  for (let sample = 0; sample < SAMPLED_ROWS && misses * 3 <= SAMPLED_ROWS; sample++) {
    if (!row.test(matchable(texts[Math.floor(((sample + 0.5) * size) / SAMPLED_ROWS)] ?? ""))) misses++;
  }
  return misses * 3 <= SAMPLED_ROWS;
}

export function isFree(input: ShapeInput, row: number): boolean {
  return input.isFree(row) && !(input.lines.flags[row] & Flag.Piece);
}

/** The runs of at least `fewest` unclaimed rows that `read` accepts. */
export function runsOf<Item>(
  input: ShapeInput,
  fewest: number,
  read: (text: string, row: number) => Item | undefined,
): Run<Item>[] {
  const runs: Run<Item>[] = [];
  let entries: Item[] = [];
  for (let row = 0; row <= input.texts.length; row++) {
    const entry = isFree(input, row) ? read(input.texts[row], row) : undefined;
    if (entry !== undefined) entries.push(entry);
    else if (entries.length) {
      if (entries.length >= fewest) runs.push({ first: row - entries.length, last: row - 1, entries });
      entries = [];
    }
  }
  return runs;
}

interface EntryFields extends Entry, Pick<Unit, "forms" | "heading" | "width" | "isShortened"> {
  /** What is printed for all of the rows together. */
  text?: string;
  /** The entry that it cannot be read without. */
  parent?: Unit;
  /** How likely the reader is to want it. At 0 it is shown only with an entry that requires it. */
  weight?: number;
}

/** A part of a list or a diff. */
export function entryOf(owner: string, rows: readonly number[], fields: EntryFields = {}): Unit {
  const { text, parent, weight = 1, path, counts, count, foldedAs, heading, width, isShortened } = fields;
  return unitOf(rows, "entry", weight && foldedAs === undefined ? "complete" : "hidden", {
    owner,
    prior: Math.log(weight || 1),
    requires: parent && [parent.id],
    forms: text === undefined ? fields.forms : rows.map((_, index) => (index ? "" : text)),
    heading,
    width,
    isShortened,
    entry: { path, counts, count, foldedAs },
  });
}

/** Groups neighbours that have the same key. */
export function groupNeighbours<Item>(entries: readonly Item[], keyOf: (entry: Item) => unknown): Item[][] {
  const groups: Item[][] = [];
  entries.forEach((entry, index) => {
    if (!index || keyOf(entry) !== keyOf(entries[index - 1])) groups.push([]);
    groups[groups.length - 1].push(entry);
  });
  return groups;
}

/** The entries in parts of at most `size`, so that a long group can be shown in part. */
export function partsOf<Item>(entries: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(entries.length / size) }, (_, part) =>
    entries.slice(part * size, (part + 1) * size),
  );
}

/** Names on one line, with a separator that none of them holds. */
export function joinNames(names: readonly string[]): string {
  if (!names.some((name) => name.includes(" "))) return names.join(" ");
  return names.join(names.some((name) => name.includes(", ")) ? " ¦ " : ", ");
}

export interface Root {
  /** Says what the mark stands for. */
  legend?: string;
  shorten(path: string): string;
}

/** Factors out the folder that the paths begin with, if it is long. Windows paths stay whole: the mark has a slash. */
export function rootOf(paths: readonly string[]): Root {
  let root = folderOf(paths[0] ?? "");
  for (const path of paths) while (!path.startsWith(root)) root = folderOf(root.slice(0, -1));
  if (root.length < SHORTEST_ROOT || root.includes("\\") || new Set(paths).size < 4) return { shorten: (path) => path };
  return { legend: remark(`${ROOT_MARK} = ${root}`), shorten: (path) => ROOT_MARK + path.slice(root.length) };
}
