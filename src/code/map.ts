import { counted } from "../digest/lines.ts";
import { contentWords, estimateTokens, rankLines } from "../kernel/index.ts";
import { type CatalogFile, type CatalogOptions, catalog, definitionsOf, isSecondary, skippedNote } from "./catalog.ts";
import { Mentions } from "./mentions.ts";
import { budgetOf } from "./request.ts";
import { qualifiedNames } from "./structure.ts";
import { condensed, rangeText } from "./text.ts";
import type { Definition } from "./types.ts";

export interface MapOptions extends CatalogOptions {
  /** What the reader is looking for. Without it, the most used definitions come first. */
  query?: string;
}

export interface MapResult {
  content: string;
  fileCount: number;
  /** The files shown, best first, each with the definitions shown. */
  files: { path: string; lineCount?: number; definitions: Definition[] }[];
}

/** A row that competes for the budget: a definition under its parents, or a file by itself. */
interface Candidate {
  file: CatalogFile;
  definitions: Definition[];
  score: number;
}

const MAP_BUDGET = 2000;
const LONGEST_SIGNATURE = 160;
const MOST_FOLDERS = 12;
/** Each further definition of a file counts for less, so that the map covers more files. */
const DIMINISHING = 0.85;

/** The files and definitions under `folder` that matter most, within the budget. */
export async function repositoryMap(folder = ".", options: MapOptions = {}): Promise<MapResult> {
  const budget = budgetOf(options, MAP_BUDGET);
  const asked = contentWords(options.query ?? "") && (options.query as string);
  const all = await catalog(folder, options);
  const mentions = new Mentions();
  const names = all.map(({ entry }) => entry?.names.split("\t") ?? []);
  for (const [index, { entry }] of all.entries()) if (entry) mentions.add(entry.mentions, names[index]);

  let relevance = asked ? relevanceOf(all, asked) : undefined;
  const isUnmatched = relevance?.every((score) => score === 0);
  if (isUnmatched) relevance = undefined;
  const ranked = all
    .map((file, index) => {
      const use = Math.log2(2 + Math.hypot(...names[index].slice(0, 5000).map((name) => mentions.weight(name))));
      const score = relevance ? relevance[index] * Math.sqrt(use) : use;
      return { file, score: score * (isSecondary(file) ? 0.4 : 1) };
    })
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, Math.ceil(budget / 5));
  const candidates = candidatesOf(ranked, mentions, relevance ? asked : "");

  const order = relevance ? `best match for "${condensed(asked, 80)}" first` : "most used first";
  const title = `[map of ${folder}: ${counted(all.length, "files")}, ${isUnmatched ? "none matches the query, so " : ""}${order}]`;
  const frame = (rows: string[], left: CatalogFile[]): string =>
    `${[title, ...rows, ...skippedNote(all), ...leftOutNote(left, budget)].join("\n")}\n`;
  const chosen = choose(candidates, budget - estimateTokens(frame([], all)));

  const files = [...chosen].map(([{ path, entry }, definitions]) => ({
    path,
    lineCount: entry?.lineCount,
    definitions: [...definitions].sort((a, b) => a.start - b.start || a.depth - b.depth),
  }));
  const rows = files.flatMap(({ path, definitions }) => [path, ...new Set(definitions.map(rowOf))]);
  const left = all.filter((file) => !chosen.has(file));
  return { content: frame(rows, left), fileCount: all.length, files };
}

/** A match in the path counts by itself, as a long list of names would drown it. */
function relevanceOf(files: CatalogFile[], query: string): Float32Array {
  const paths = files.map(({ inner }) => inner.replaceAll("\n", " "));
  const byPath = rankLines(paths, query);
  const byNames = rankLines(
    files.map(({ entry }, index) => `${paths[index]} ${entry?.names ?? ""}`),
    query,
  );
  return byNames.map((score, index) => score + byPath[index] / 2);
}

function candidatesOf(ranked: { file: CatalogFile; score: number }[], mentions: Mentions, query: string): Candidate[] {
  const parsed = ranked.map(({ file }) => definitionsOf(file));
  const texts = parsed.flatMap((definitions) =>
    qualifiedNames(definitions).map((name, index) => `${name} ${definitions[index].signature}`),
  );
  const relevance = query ? rankLines(texts, query) : undefined;
  const best = relevance?.reduce((most, score) => Math.max(most, score), 1) ?? 1;
  let row = 0;
  return ranked.flatMap(({ file, score }, index) => {
    const parents: Definition[] = [];
    const own = parsed[index].map((definition): Candidate => {
      parents.length = definition.depth;
      parents.push(definition);
      const isMinor = /^(variable|constant|heading|rule|test)$/.test(definition.kind) || definition.name[0] === "_";
      const use = ((1 + mentions.weight(definition.name)) * (isMinor ? 0.4 : 1)) / (1 + definition.depth / 2);
      const worth = relevance ? (0.02 + (relevance[row++] / best) ** 2) * use ** 0.25 : use;
      return { file, definitions: [...parents], score: score * worth };
    });
    own.sort((a, b) => b.score - a.score);
    for (const [rank, candidate] of own.entries()) candidate.score *= DIMINISHING ** rank;
    return [...own, { file, definitions: [], score: score * (relevance ? 0.2 : 0.6) }];
  });
}

/** Takes the best candidates that fit. Files keep the order in which they were first taken. */
function choose(candidates: Candidate[], budget: number): Map<CatalogFile, Set<Definition>> {
  const chosen = new Map<CatalogFile, Set<Definition>>();
  let left = budget;
  for (const { file, definitions } of candidates.sort((a, b) => b.score - a.score)) {
    const shown = chosen.get(file);
    const added = definitions.filter((definition) => !shown?.has(definition));
    const cost = estimateTokens([...(shown ? [] : [file.path]), ...added.map(rowOf), ""].join("\n"));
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
function leftOutNote(left: CatalogFile[], budget: number): string[] {
  const folders = [...Map.groupBy(left, ({ inner }) => inner.slice(0, inner.indexOf("/") + 1) || "./")]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([folder, files]) => `${folder} ${files.length}`);
  const most = Math.min(MOST_FOLDERS, Math.ceil(budget / 100));
  const where = `${folders.slice(0, most).join(", ")}${folders.length > most ? ", …" : ""}`;
  return [
    `[a file may define more than is listed${left.length ? `; ${counted(left.length, "files")} not shown: ${where}` : ""}]`,
  ];
}
