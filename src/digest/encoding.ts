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
