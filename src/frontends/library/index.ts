/**
 * What the package exports: `compress`, `show`, and the readers of code. Under Bun they run in the caller's process, from
 * this file. Node lacks Bun's APIs, so node.ts has the package's executable run these same functions. Their
 * options are therefore plain data.
 */

import { outline as outlineFile } from "../../code/outline.ts";
import { compress as compressOutput, retrievalFrom } from "../../compress/index.ts";
import { show as showOriginal } from "../../store/show.ts";
import type {
  CompressOptions,
  CompressResult,
  OutlineOptions,
  OutlineResult,
  ReadOptions,
  ReadResult,
  ReferencesResult,
  SearchOptions,
  SearchResult,
  ShowOptions,
  SymbolOptions,
  SymbolResult,
} from "./types.ts";

export { UserError } from "../../system/errors.ts";
export type {
  CompressOptions,
  CompressReason,
  CompressResult,
  Definition,
  LineRange,
  OutlineOptions,
  OutlineResult,
  ReadOptions,
  ReadResult,
  ReferencesResult,
  SearchOptions,
  SearchResult,
  ShowOptions,
  Stage,
  SymbolOptions,
  SymbolResult,
} from "./types.ts";

/** Digests one whole output. If the digest hides anything, the original is stored and the result has its `id`. */
export async function compress(input: string | Uint8Array, options: CompressOptions = {}): Promise<CompressResult> {
  return compressOutput(input, { ...options, retrieval: retrievalFrom(options.retrieval) });
}

/** A stored original, or the part of it that is asked for. Throws a `UserError` for an unknown or expired id. */
export function show(id: string, options: ShowOptions = {}): Promise<string> {
  return showOriginal(id, options);
}

/** What a source file defines, with signatures and line ranges. */
export function outline(path: string, options: OutlineOptions = {}): Promise<OutlineResult> {
  return outlineFile(path, options);
}

/** The source of the definitions that best match some words, a name, an error, a stack trace or an issue. */
export async function search(query: string, options: SearchOptions = {}): Promise<SearchResult> {
  return (await import("../../code/search/search.ts")).search(query, options);
}

/** The lines that use a name, under the definitions that hold them. */
export async function refs(name: string, options: SearchOptions = {}): Promise<ReferencesResult> {
  return (await import("../../code/refs.ts")).findReferences(name, options);
}

/** The source of the definitions with these names, or at these places, such as `server.go:85`. */
export async function symbol(names: string[], options: SymbolOptions = {}): Promise<SymbolResult> {
  return (await import("../../code/symbol/index.ts")).findSymbols(names, [options.in || "."], options);
}

/** Exact, numbered lines of files, each given as `PATH` or as `PATH:10-20,80-95`. */
export async function read(files: string[], options: ReadOptions = {}): Promise<ReadResult> {
  const [{ readFiles }, { fileTargets }] = await Promise.all([
    import("../../code/read.ts"),
    import("../../code/targets.ts"),
  ]);
  return { errors: [], ...(await readFiles(fileTargets(files, options.cwd), options)) };
}
