// Apart from digest-of.ts, so that a call which changes nothing does not load the digest.

import { compressStream } from "../../compress/index.ts";
import type { CompressOptions, CompressResult } from "../../compress/types.ts";
import type { Output } from "./digest-of.ts";

/** No agent would show more, and an original that passes may be far too large to hold. */
const LARGEST_BYTES = 16 << 20;

export async function replacement(output: Output, options: CompressOptions): Promise<CompressResult | undefined> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const collect = (bytes: Uint8Array): void => {
    size += bytes.length;
    if (size <= LARGEST_BYTES) pieces.push(bytes);
  };
  const chunks = "text" in output ? [Buffer.from(output.text)] : Bun.file(output.file).stream();
  const report = await compressStream(chunks, collect, options);
  if (!report.compressed || size > LARGEST_BYTES) return undefined;
  return { ...report, content: Buffer.concat(pieces).toString() };
}
