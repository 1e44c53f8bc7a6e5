// The files that may define a name, and what could not be looked into.
import { statSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import { type CatalogOptions, catalog, definitionsOf, isSecondary, skippedNote } from "../catalog.ts";
import { isIndexed, languageOf } from "../languages/index.ts";
import { languageAskedFor } from "../request.ts";
import { loadText, onPath } from "../source.ts";
import { structureOf } from "../structure.ts";
import type { Definition } from "../types.ts";

export interface Candidates {
  /** The files with a definition whose name holds one of the words, the project's own first. */
  files: { path: string; definitions: Definition[] }[];
  /** Every file in the folder. None if a file was named in place of a folder. */
  paths(): string[];
  notes: string[];
}

const MOST_KINDS = 6;
/** Nobody looks for a definition in these, or in a dotfile. */
const NOT_SOURCE =
  /^\.|^(?:licen[cs]e|copying|notice|authors|readme)$|\.(?:png|jpe?g|gif|ico|svg|webp|pdf|woff2?|ttf|eot|zip|gz|jar|wasm|mp[34]|lock|sum|map)$/;

export async function candidatesFor(words: string[], where: string, options: CatalogOptions): Promise<Candidates> {
  if (!onPath(where, () => statSync(resolve(options.cwd ?? ".", where))).isDirectory()) {
    const text = loadText(where, options.cwd);
    const { definitions } = await structureOf(text, languageAskedFor({}, where, text));
    return { files: [{ path: where, definitions }], paths: () => [], notes: [] };
  }
  const needle = new RegExp(words.map(RegExp.escape).join("|") || "(?!)", "i");
  const all = await catalog(where, options, needle);
  const files = all
    .filter(({ entry }) => entry && needle.test(entry.names))
    .sort((a, b) => Number(isSecondary(a)) - Number(isSecondary(b)))
    .map((file) => ({ path: file.path, definitions: definitionsOf(file) }));
  return { files, paths: () => all.map(({ path }) => path), notes: skippedNote(all) };
}

/** Names the kinds of file whose definitions are not known, so that "not found" is not taken for "not there". */
export function unsearchedNote(paths: readonly string[]): string[] {
  const names = paths.filter((path) => !isIndexed(languageOf(path))).map((path) => basename(path).toLowerCase());
  const byKind = Map.groupBy(
    names.filter((name) => !NOT_SOURCE.test(name)),
    (name) => extname(name) || "without an extension",
  );
  // An unknown language is likelier to hold the definition than data is.
  const isData = (kind: string): number => Number(kind === ".txt" || languageOf(kind) !== undefined);
  const kinds = [...byKind].sort(([a, as], [b, bs]) => isData(a) - isData(b) || bs.length - as.length);
  const listed = kinds.slice(0, MOST_KINDS).map(([kind, files]) => `${files.length} ${kind}`);
  const others = kinds.slice(MOST_KINDS).reduce((sum, [, files]) => sum + files.length, 0);
  return kinds.length
    ? [`[files not searched: ${listed.join(", ")}${others ? `, ${others} of other kinds` : ""}]`]
    : [];
}
