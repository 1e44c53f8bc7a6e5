/** Turns successive chunks of one stream into UTF-8. */
export type Transcoder = (chunk: Uint8Array) => Uint8Array;

/** For a stream that opens with a UTF-16 byte order mark, as PowerShell writes; nothing for any other. */
export function utf16Transcoder(start: Uint8Array): Transcoder | undefined {
  const mark = (start[0] << 8) | start[1];
  if (mark !== 0xfffe && mark !== 0xfeff) return undefined;
  const decoder = new TextDecoder(mark === 0xfffe ? "utf-16le" : "utf-16be");
  return (chunk) => Buffer.from(decoder.decode(chunk, { stream: true }));
}

/** A whole text as UTF-8. */
export function inUtf8(bytes: Uint8Array): Uint8Array {
  return utf16Transcoder(bytes)?.(bytes) ?? bytes;
}

// Bytes that are not UTF-8 travel through the digest as the lone surrogates U+DC80 to U+DCFF, as in Python's
// "surrogateescape", so that a shown line gets them back whatever its encoding was.
const ESCAPED_BYTES = /([\udc80-\udcff]+)/u;
const ESCAPE_BASE = 0xdc00;

const escaped = (line: string): string =>
  line.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(ESCAPE_BASE + byte.charCodeAt(0)));

/** The lines of the text, or the first `count` of them. */
export function decodeRows(bytes: Uint8Array, count?: number): string[] {
  const text = new TextDecoder().decode(bytes);
  const rows = text.split("\n", count);
  if (!text.includes("\ufffd")) return rows;
  const bytewise = Buffer.from(bytes).toString("latin1").split("\n", count);
  return rows.map((row, index) => (row.includes("\ufffd") ? escaped(bytewise[index]) : row));
}

/** A digest's text as bytes. */
export function encodeDigest(text: string): Buffer {
  if (text.isWellFormed()) return Buffer.from(text);
  const parts = text.split(ESCAPED_BYTES);
  return Buffer.concat(parts.map((part, index) => Buffer.from(part, index % 2 ? "latin1" : "utf8")));
}
