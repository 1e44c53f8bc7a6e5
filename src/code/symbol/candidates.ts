// The files that may define a name, and what could not be looked into.
import { statSync } from "node:fs";
import { basename, extname, resolve } from "node:path";
import { identifiersIn } from "../../kernel/search.ts";
import { Catalog } from "../catalog.ts";
import { ROLES } from "../index/files.ts";
import { isInName } from "../index/segment.ts";
import { type IndexOptions, type WordIndex, withIndex } from "../index/word-index.ts";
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
const MOST_SIMILAR_FILES = 12;
const COMMENT_LINE = /^\s*(?:\/\/|# |\* )/;
/** Before `a.name(`, these make a definition or a test's title of what looks like a call. */
const DEFINING = /\b(?:function|fun|def\w*|describe|context|it|test)\b/;
/** Nobody looks for a definition in these, or in a dotfile. */
const NOT_SOURCE =
  /^\.|^(?:licen[cs]e|copying|notice|authors|readme)$|\.(?:png|jpe?g|gif|ico|svg|webp|pdf|woff2?|ttf|eot|zip|gz|jar|wasm|mp[34]|lock|sum|map)$/;

export async function candidatesFor(words: string[], where: string, options: IndexOptions): Promise<Candidates> {
  if (!onPath(where, () => statSync(resolve(options.cwd ?? ".", where))).isDirectory()) {
    const text = loadText(where, options.cwd);
    const { definitions } = await structureOf(text, languageAskedFor({}, where, text));
    return { files: [{ path: where, definitions }], paths: () => [], notes: [] };
  }
  const { index, holders } = await withIndex(where, options, (index) => ({
    index,
    holders: words.flatMap((word) => filesHolding(word, index)),
  }));
  const name = new RegExp(words.map(RegExp.escape).join("|") || "(?!)", "i");
  const catalog = new Catalog(index);
  const parse = (files: number[]) =>
    catalog.parse(inOrder(files, index), options.onProgress, { name, mayDefine: (text) => mayDefine(text, name) });

  const parsed = await parse(holders);
  const defined = new Set(parsed.flatMap(({ definitions }) => definitions.map((item) => item.name.toLowerCase())));
  // For a name that nothing defines, the answer offers similar ones.
  const similar = words.filter((word) => !defined.has(word.toLowerCase())).flatMap((word) => filesNaming(word, index));
  const others = await parse(similar.filter((file) => !holders.includes(file)));
  const files = [...parsed, ...others].map(({ file, definitions }) => ({ path: index.path(file), definitions }));
  return { files, paths: () => index.allPaths(), notes: index.unreadNote("parsed", catalog.failed) };
}

/** The project's own files first. */
function inOrder(files: number[], index: WordIndex): number[] {
  const rankOf = (file: number): number => ROLES.indexOf(index.role(file));
  return [...new Set(files)].sort((a, b) => rankOf(a) - rankOf(b) || a - b);
}

/** The files that hold all the keys, each in a way that `accepts`. */
function holdersOfAll(keys: number[], index: WordIndex, accepts = (_posting: number): boolean => true): number[] {
  const [first = [], ...others] = index
    .holdersOf(keys)
    .map(({ files, postings }) => new Set(files.filter((_, at) => accepts(postings[at]))));
  return [...first].filter((file) => others.every((files) => files.has(file)));
}

/** An operator, such as `<=>`, has no word in the index, so any file may hold it. */
function filesHolding(word: string, index: WordIndex): number[] {
  const keys = identifiersIn(word).map(({ key }) => key);
  return keys.length ? holdersOfAll(keys, index) : Array.from({ length: index.count }, (_, file) => file);
}

/** A few files with the word's terms in the names of their definitions. */
function filesNaming(word: string, index: WordIndex): number[] {
  const keys = identifiersIn(word).flatMap(({ terms }) => terms);
  return inOrder(holdersOfAll(keys, index, isInName), index).slice(0, MOST_SIMILAR_FILES);
}

/** Most files that hold a common name only call it as a method, or speak of it in a comment. */
function mayDefine(text: string, name: RegExp): boolean {
  for (const { 0: found, index } of text.matchAll(new RegExp(name, "gi"))) {
    const before = text.slice(Math.max(text.lastIndexOf("\n", index) + 1, index - 200), index);
    const isCall = /[\w)\]]\.\w*$/.test(before) && /^\w*\(/.test(text.substr(index + found.length, 80));
    if (!COMMENT_LINE.test(before) && (!isCall || DEFINING.test(before))) return true;
  }
  return false;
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
