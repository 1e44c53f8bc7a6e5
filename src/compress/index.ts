/**
 * Joins the digest and the store: `planFor` settles the options, a `Compressor` feeds both as bytes come, and
 * `decide` stores the original before anything is hidden. What cannot be digested and stored passes unchanged.
 */
import { type Chunks, Compressor, type Late } from "./compressor.ts";
import { planFor } from "./plan.ts";
import type { CompressOptions, CompressReport, CompressResult } from "./types.ts";

/**
 * Compresses a stream of any size in bounded memory. `write` gets the digest, or the original in pieces.
 * The chunks must not change once they are yielded. `late` is asked after the last one.
 */
export async function compressStream(
  chunks: Chunks,
  write: (bytes: Uint8Array) => void,
  options: CompressOptions = {},
  late?: () => Late,
): Promise<CompressReport> {
  return new Compressor(await planFor(options), write).consume(chunks, late);
}

/** Compresses one whole output. */
export async function compress(input: string | Uint8Array, options: CompressOptions = {}): Promise<CompressResult> {
  const isText = typeof input === "string";
  const pieces: Uint8Array[] = [];
  const report = await compressStream([isText ? Buffer.from(input) : input], (bytes) => pieces.push(bytes), options);
  return { content: isText && !report.compressed ? input : Buffer.concat(pieces).toString(), ...report };
}

/** The `retrieval` option for a text in which `{id}` stands for the stored original, if there is such a text. */
export function retrievalFrom(template: string | undefined): CompressOptions["retrieval"] {
  return template ? (id) => template.replaceAll("{id}", id) : undefined;
}
