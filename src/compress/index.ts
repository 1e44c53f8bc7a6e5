/**
 * Joins the digest and the store: `planFor` settles the options, a `Compressor` feeds both as bytes come, and
 * `decide` stores the original before anything is hidden. What cannot be digested and stored passes unchanged.
 */
import type { DigestOptions } from "../digest/types.ts";
import { Compressor } from "./compressor.ts";
import { planFor } from "./plan.ts";
import type { CompressOptions, CompressReport, CompressResult } from "./types.ts";

export { otherTc, programName, shellWord } from "./program-name.ts";

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/**
 * Compresses a stream of any size in bounded memory. `write` gets the digest, or the original in pieces.
 * The chunks must not change once they are yielded. `late` is asked after the last one.
 */
export async function compressStream(
  chunks: Chunks,
  write: (bytes: Uint8Array) => void,
  options: CompressOptions = {},
  late?: () => Pick<DigestOptions, "exitCode">,
): Promise<CompressReport> {
  const compressor = new Compressor(await planFor(options), write);
  try {
    for await (const chunk of chunks) await compressor.write(chunk);
    return await compressor.finish(late?.());
  } catch (error) {
    // If the source broke off, what it gave must still arrive.
    compressor.release();
    throw error;
  } finally {
    compressor.close();
  }
}

/** Compresses one whole output. */
export async function compress(input: string | Uint8Array, options: CompressOptions = {}): Promise<CompressResult> {
  const isText = typeof input === "string";
  const pieces: Uint8Array[] = [];
  const report = await compressStream([isText ? Buffer.from(input) : input], (bytes) => pieces.push(bytes), options);
  return { content: isText && !report.compressed ? input : Buffer.concat(pieces).toString(), ...report };
}
