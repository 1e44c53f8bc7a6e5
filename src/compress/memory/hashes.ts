// Memory keeps hashes in place of the text that an agent was shown.

/** Never returns 0, which stands for a line that the agent does not have. */
export type Hasher = (text: string) => number;

/** Salted with the session's id, which is written nowhere, so that a short secret cannot be guessed from its hash. */
export function hasherFor(session: string): Hasher {
  const seed = Bun.hash.xxHash3(`lines of ${session}`);
  return (text) => Number(Bun.hash.wyhash(text, seed) >> 11n) + 1;
}

export const encodeHashes = (hashes: Float64Array): string =>
  new Uint8Array(hashes.buffer, hashes.byteOffset, hashes.byteLength).toBase64();

export const decodeHashes = (encoded: string): Float64Array => new Float64Array(Uint8Array.fromBase64(encoded).buffer);
