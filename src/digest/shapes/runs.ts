// What the shapes of lists, logs and diffs share: when to look for them, finding their runs, and merging rows.
import { folderOf } from "../captions.ts";
import { matchable } from "../lines.ts";
import { Role, type Sheet } from "../sheet.ts";

const SAMPLED_ROWS = 12;
const SHORTEST_ROOT = 20;
/** Stands for the folder that all the paths of a list begin with. */
const ROOT_MARK = "…/";

/** Consecutive rows, each as its shape read it. */
export interface Run<Entry> {
  first: number;
  last: number;
  entries: Entry[];
}

/** A pattern for a command that runs one of `programs` on files, and not as a filter of another program's output. */
export function commandRunning(programs: string): RegExp {
  const start = String.raw`(?:^|[;&({\n]|\|\||-l?c ['"]|\b(?:do|then|sudo|time|xargs(?: -\S+)*|exec|timeout \S+) )`;
  return new RegExp(String.raw`${start}\s*(?:\w+=\S* +)*(?:[\w./-]*/)?(?:${programs})(?![\w.-])`, "i");
}

/** `git`, its own options, and one of `subcommands`. */
export const git = (subcommands: string): string => String.raw`git(?: -[Cc] \S+| --\S+)* (?:${subcommands})`;

export function isAskedFor({ options }: Sheet, command: RegExp): boolean {
  return command.test(options.command?.slice(0, 2000) ?? "") || command.test(options.tool ?? "");
}

/** Whether some tool other than git was recognised. */
export function hasRunTools({ formats }: Sheet): boolean {
  return formats.some(({ name }) => name !== "git");
}

/** Whether nothing says that this is the log of a build or a test run, in which a list is only chatter. */
export function isPlainOutput(sheet: Sheet): boolean {
  return !sheet.options.exitCode && !hasRunTools(sheet);
}

/** Whether most of the output looks like `row`, judged by a sample. */
export function isMostly({ texts, size }: Sheet, row: RegExp): boolean {
  let misses = 0;
  for (let sample = 0; sample < SAMPLED_ROWS && misses * 3 <= SAMPLED_ROWS; sample++) {
    if (!row.test(matchable(texts[Math.floor(((sample + 0.5) * size) / SAMPLED_ROWS)] ?? ""))) misses++;
  }
  return misses * 3 <= SAMPLED_ROWS;
}

export function isFree({ roles, page }: Sheet, row: number): boolean {
  return roles[row] === Role.Unknown && !page.pieces[row];
}

/** The runs of at least `fewest` unclaimed rows that `read` accepts. */
export function runsOf<Entry>(
  sheet: Sheet,
  fewest: number,
  read: (text: string, row: number) => Entry | undefined,
): Run<Entry>[] {
  const runs: Run<Entry>[] = [];
  let entries: Entry[] = [];
  for (let row = 0; row <= sheet.size; row++) {
    const entry = isFree(sheet, row) ? read(sheet.texts[row], row) : undefined;
    if (entry !== undefined) entries.push(entry);
    else if (entries.length) {
      if (entries.length >= fewest) runs.push({ first: row - entries.length, last: row - 1, entries });
      entries = [];
    }
  }
  return runs;
}

/** The rows from `first` to `last`. */
export function rowsFrom(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** Prints `text` in place of the first of the rows, and nothing for the others. */
export function merge(sheet: Sheet, rows: readonly number[], text: string): void {
  if (rows[rows.length - 1] - rows[0] >= rows.length)
    sheet.sources.set(rows[0], rows.map((row) => sheet.texts[row]).join("\n"));
  for (const row of rows) {
    sheet.forms.set(row, row === rows[0] ? text : "");
    if (row !== rows[0]) sheet.need(row, rows[0]);
  }
}

/** Groups neighbours that have the same key. */
export function groupNeighbours<Entry>(entries: readonly Entry[], keyOf: (entry: Entry) => unknown): Entry[][] {
  const groups: Entry[][] = [];
  entries.forEach((entry, index) => {
    if (!index || keyOf(entry) !== keyOf(entries[index - 1])) groups.push([]);
    groups[groups.length - 1].push(entry);
  });
  return groups;
}

/** The entries in parts of at most `size`, so that a long group can be shown in part. */
export function partsOf<Entry>(entries: readonly Entry[], size: number): Entry[][] {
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
  return { legend: `[${ROOT_MARK} = ${root}]`, shorten: (path) => ROOT_MARK + path.slice(root.length) };
}
