import * as zlib from "node:zlib";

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

/**
 * Lets `change` work on a body's plain bytes, and gives its answer the same encoding. There is none for an
 * unknown encoding. It throws if the body is damaged, or larger than `maxBytes` once decoded.
 */
export async function withDecoded(
  body: Buffer,
  encoding: string | null,
  maxBytes: number,
  change: (plain: Buffer) => Promise<Buffer | undefined>,
): Promise<Buffer | undefined> {
  const codec = CODECS.get(encoding?.toLowerCase() || "identity");
  if (!codec) return undefined;
  const [decode, encode] = codec;
  const changed = await change(decode(body, { maxOutputLength: maxBytes }));
  return changed && encode(changed);
}
