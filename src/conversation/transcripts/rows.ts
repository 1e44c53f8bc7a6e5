// Streams a JSON Lines file of any size.
import { closeSync, openSync, readSync } from "node:fs";
import { type JsonDatum, JsonReader } from "../../digest/shapes/data/json-reader.ts";
import { wholeLines } from "../../store/lines.ts";
import { Body } from "../body.ts";

const CHUNK_BYTES = 1 << 20;
const LONGEST_ROW = 128 << 20;
const NEWLINE = 10;
const BYTE_ORDER_MARK = Buffer.from("\ufeff");

/** Where the text starts. */
export const afterMark = (bytes: Buffer): number => (BYTE_ORDER_MARK.equals(bytes.subarray(0, 3)) ? 3 : 0);

/** The file's bytes, less most of any row that is too long to hold. What is left of that one is not JSON. */
function* chunksOf(path: string): Generator<Uint8Array> {
  const fd = openSync(path, "r");
  try {
    for (let rowBytes = 0; ; ) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      const chunk = buffer.subarray(0, readSync(fd, buffer));
      if (!chunk.length) return;
      const rowEnd = chunk.indexOf(NEWLINE);
      if (rowBytes <= LONGEST_ROW) yield chunk;
      else if (rowEnd >= 0) yield chunk.subarray(rowEnd);
      rowBytes = rowEnd < 0 ? rowBytes + chunk.length : 0;
    }
  } finally {
    closeSync(fd);
  }
}

export interface Row {
  bytes: Buffer;
  body: Body;
  /** Missing if the row is not a JSON object. */
  value?: JsonDatum;
}

/** Each row that is not blank. */
export function* rowsOf(path: string): Generator<Row> {
  for (const lines of wholeLines(chunksOf(path))) {
    for (let start = afterMark(lines), end = 0; start < lines.length; start = end) {
      end = lines.indexOf(NEWLINE, start) + 1 || lines.length;
      const bytes = lines.subarray(start, end);
      const body = new Body(bytes);
      const reader = new JsonReader(body.source);
      if (Number.isNaN(reader.skipSpace())) continue;
      const value = body.source[reader.at] === "{" ? reader.read(0) : undefined;
      yield { bytes, body, value: value?.isOpen || !Number.isNaN(reader.skipSpace()) ? undefined : value };
    }
  }
}
