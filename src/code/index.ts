/**
 * Helps an agent read less source without altering any: `outline` lists what a file defines, `read`
 * gives exact numbered lines, `findSymbol` finds a definition in a folder, and `repositoryMap` ranks a
 * folder's files. Each returns `content`, the text to show, beside the data it was made from. All rest
 * on one `Structure` per file, which a language's `Reader` finds (see languages/).
 */
export { type MapOptions, type MapResult, repositoryMap } from "./map.ts";
export { type OutlineOptions, type OutlineResult, outline } from "./outline.ts";
export { type ReadLevel, type ReadOptions, type ReadResult, read } from "./read.ts";

export { findSymbol, type SymbolOptions, type SymbolResult } from "./symbol.ts";
export type { Definition } from "./types.ts";
export { walkFiles } from "./walk.ts";
