// `tc map`: a folder's main files and definitions, or those that match a query, as signatures with their ranges.
import { counted } from "../../digest/lines.ts";
import { estimateTokens } from "../../kernel/index.ts";
import { readCache, writeCache } from "../cache.ts";
import { printable } from "../grep/page.ts";
import { type IndexOptions, type WordIndex, withIndex } from "../index/word-index.ts";
import { budgetOf } from "../request.ts";
import { condensed, rangeText } from "../text.ts";
import type { Definition } from "../types.ts";
import type { MapFile, MapRow } from "./rows.ts";

export interface MapOptions extends IndexOptions {
  /** What the reader is looking for. Without it, entry points and the public API come first. */
  query?: string;
}

export interface MapResult {
  content: string;
  fileCount: number;
  /** The files shown, best first, each with the definitions shown. */
  files: { path: string; lineCount?: number; definitions: Definition[] }[];
}

const MAP_BUDGET = 2000;
const LONGEST_SIGNATURE = 160;
const MOST_FOLDERS = 12;

/** The files and definitions under `folder` that matter most, within the budget. */
export async function repositoryMap(folder = ".", options: MapOptions = {}): Promise<MapResult> {
  const budget = budgetOf(options, MAP_BUDGET);
  const query = options.query?.trim();
  const { rowsByQuery } = query ? await import("./by-query.ts") : { rowsByQuery: () => [] };
  const { index, matched } = await withIndex(folder, options, (index) => {
    const rows = rowsByQuery(query ?? "", index, budget);
    const order = `best match for "${condensed(query ?? "", 80)}" first`;
    return { index, matched: rows.length ? mapOf(rows, index, folder, order, budget) : undefined };
  });
  if (matched) return matched;

  // This map changes only with the files, and takes many of them to make.
  const order = `${query ? "none matches the query, so " : ""}entry points and public API first`;
  const key = ["map", index.version(), index.prefix, folder, order, budget].join("\n");
  const cached = readCache<MapResult>("outlines", key);
  if (cached) return cached;
  const rows = await (await import("./by-use.ts")).rowsByUse(index, budget, options.onProgress);
  const map = mapOf(rows, index, folder, order, budget);
  if (index.version()) writeCache("outlines", key, map);
  return map;
}

function mapOf(rows: MapRow[], index: WordIndex, folder: string, order: string, budget: number): MapResult {
  const all = index.allInnerPaths();
  const left = new Map<string, number>();
  const count = (path: string, change: number): void => {
    const top = path.slice(0, path.indexOf("/") + 1) || "./";
    left.set(top, (left.get(top) ?? 0) + change);
  };
  for (const path of all) count(path, 1);
  const title = `[map of ${folder}: ${counted(all.length, "files")}, ${order}]`;
  const frame = (lines: string[]): string => `${[title, ...lines, leftOutNote(left, budget)].join("\n")}\n`;
  const headingOf = ({ file, isEntryPoint }: MapFile): string =>
    `${printable(index.path(file))}${isEntryPoint ? " [entry point]" : ""}`;

  const chosen = [...choose(rows, headingOf, budget - estimateTokens(frame([])))];
  const files = chosen.map(([{ file, lineCount }, definitions]) => ({
    path: index.path(file),
    lineCount,
    definitions: [...definitions].sort((a, b) => a.start - b.start || a.depth - b.depth),
  }));
  for (const [{ file }] of chosen) count(index.innerPath(file), -1);
  const lines = chosen.flatMap(([file], place) => [headingOf(file), ...new Set(files[place].definitions.map(rowOf))]);
  return { content: frame(lines), fileCount: all.length, files };
}

/** Takes the best rows that fit. Files keep the order in which they were first taken. */
function choose(rows: MapRow[], headingOf: (file: MapFile) => string, budget: number): Map<MapFile, Set<Definition>> {
  const chosen = new Map<MapFile, Set<Definition>>();
  const byNumber = new Map<number, MapFile>();
  let left = budget;
  for (const row of rows.sort((a, b) => b.score - a.score)) {
    const file = byNumber.getOrInsert(row.file.file, row.file);
    const shown = chosen.get(file);
    const added = row.definitions.filter((definition) => !shown?.has(definition));
    const cost = estimateTokens([...(shown ? [] : [headingOf(file)]), ...added.map(rowOf), ""].join("\n"));
    if (cost > left) break;
    left -= cost;
    chosen.set(file, new Set([...(shown ?? []), ...added]));
  }
  return chosen;
}

function rowOf({ start, end, depth, signature }: Definition): string {
  return `${rangeText([start, end])} ${"  ".repeat(depth)}${condensed(signature, LONGEST_SIGNATURE)}`;
}

/** Counts what is not shown by top folder, so that absence is not taken for proof. */
function leftOutNote(left: Map<string, number>, budget: number): string {
  const folders = [...left].filter(([, count]) => count).sort((a, b) => b[1] - a[1]);
  const total = folders.reduce((sum, [, count]) => sum + count, 0);
  const most = Math.min(MOST_FOLDERS, Math.ceil(budget / 100));
  const named = folders.slice(0, most).map(([folder, count]) => `${printable(folder)} ${count}`);
  const where = `${named.join(", ")}${folders.length > most ? ", …" : ""}`;
  return `[a file may define more than is listed${total ? `; ${counted(total, "files")} not shown: ${where}` : ""}]`;
}
