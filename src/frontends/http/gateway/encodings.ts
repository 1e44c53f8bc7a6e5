import * as zlib from "node:zlib";
import { orNothing } from "../../../system/errors.ts";

type Codec = [decode: (bytes: Buffer, limit: { maxOutputLength: number }) => Buffer, encode: (bytes: Buffer) => Buffer];

const QUICK = { level: 1 };
const QUICK_BROTLI = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 1 } };
const same = (bytes: Buffer): Buffer => bytes;

const CODECS = new Map<string, Codec>([
  ["identity", [same, same]],
  ["gzip", [zlib.gunzipSync, (bytes) => zlib.gzipSync(bytes, QUICK)]],
  ["deflate", [zlib.inflateSync, (bytes) => zlib.deflateSync(bytes, QUICK)]],
  ["br", [zlib.brotliDecompressSync, (bytes) => zlib.brotliCompressSync(bytes, QUICK_BROTLI)]],
  ["zstd", [zlib.zstdDecompressSync, (bytes) => Bun.zstdCompressSync(bytes, QUICK)]],
]);

export interface Decoded {
  plain: Buffer;
  /** Gives other bytes the same encoding. */
  encode(bytes: Buffer): Buffer;
}

/** Nothing if the encoding is unknown, or if the body is damaged or larger than `maxBytes` once decoded. */
export function decoded(body: Buffer, headers: Headers, maxBytes: number): Decoded | undefined {
  const codec = CODECS.get(headers.get("content-encoding")?.toLowerCase() || "identity");
  return codec && orNothing(() => ({ plain: codec[0](body, { maxOutputLength: maxBytes }), encode: codec[1] }));
}
