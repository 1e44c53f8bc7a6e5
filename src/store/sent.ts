// What a reader got in place of an output, for the dashboard. It lies beside its original, as
// outputs/7f/7f3a91c2.HASH.sent, so the same limits of age and size prune both.
import { readFileSync } from "node:fs";
import type { LineRange } from "../digest/types.ts";
import { orNothing } from "../system/errors.ts";
import { inWritableFolder, storeFolders, writePrivate } from "../system/files.ts";
import { pathOf, touch } from "./originals.ts";

export interface SentDigest {
  /** With its secrets masked. */
  text: string;
  /** All lines of the original that it did not show in full. */
  gaps: readonly LineRange[];
}

const checksumOf = (bytes: Uint8Array): string => Bun.hash.xxHash32(bytes).toString(16);

/** Stores a digest of the original `id`, and returns the hash that names it. */
export function keepSent(id: string, digest: SentDigest): string {
  const bytes = Buffer.from(JSON.stringify(digest));
  const hash = checksumOf(bytes);
  inWritableFolder((folder) => {
    const path = pathOf(folder, id, `${hash}.sent`);
    if (!touch(path)) writePrivate(path, Bun.zstdCompressSync(bytes, { level: 1 }));
  });
  return hash;
}

/** Nothing if it has expired or is damaged. */
export function readSent(id: string, hash: string): SentDigest | undefined {
  for (const folder of storeFolders()) {
    const bytes = orNothing(() => Bun.zstdDecompressSync(readFileSync(pathOf(folder, id, `${hash}.sent`))));
    if (bytes && checksumOf(bytes) === hash) return JSON.parse(bytes.toString());
  }
  return undefined;
}
