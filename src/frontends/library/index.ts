/**
 * What the package exports: `compress`, `show` and `outline`. Under Bun they run in the caller's process, from
 * this file. Node lacks Bun's APIs, so node.ts has the package's executable run these same functions. Their
 * options are therefore plain data.
 */

import { outline as outlineFile } from "../../code/outline.ts";
import { compress as compressOutput, retrievalFrom } from "../../compress/index.ts";
import { show as showOriginal } from "../../store/show.ts";
import type { CompressOptions, CompressResult, OutlineOptions, OutlineResult, ShowOptions } from "./types.ts";

export { UserError } from "../../system/errors.ts";
export type {
  CompressOptions,
  CompressReason,
  CompressResult,
  Definition,
  LineRange,
  OutlineOptions,
  OutlineResult,
  ShowOptions,
  Stage,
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
