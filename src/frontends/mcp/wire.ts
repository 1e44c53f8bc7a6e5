// MCP's stdio framing, without the SDK: its transports validate and rebuild messages, and a relay must not.
import { orNothing, UserError } from "../../system/errors.ts";

export type Json = Record<string, unknown>;

const NEWLINE = 10;
export const MAX_MESSAGE_BYTES = 256 << 20;

// TypeScript's library does not describe source text access yet.
const exactJson = JSON as unknown as {
  parse(text: string, reviver: (key: string, value: unknown, context: { source: string }) => unknown): unknown;
  rawJSON(source: string): unknown;
};

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The members of an object. Anything else has none. */
export function membersOf(value: unknown): Json {
  return isObject(value) ? value : {};
}

/** Each message's bytes, line break included. */
export async function* messageLines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      yield Buffer.concat([...parts, chunk.subarray(start, end + 1)]);
      [parts, size, start] = [[], 0, end + 1];
    }
    parts.push(chunk.subarray(start));
    size += chunk.length - start;
    if (size > MAX_MESSAGE_BYTES) throw new UserError("an MCP message is larger than 256 MiB");
  }
  if (size) yield Buffer.concat(parts);
}

/** A message or a batch, in which every number will be written back as it was read. Undefined if it is not JSON. */
export function parseExactly(line: Buffer): unknown {
  return orNothing(() =>
    exactJson.parse(line.toString(), (_key, value, { source }) =>
      typeof value === "number" && String(value) !== source ? exactJson.rawJSON(source) : value,
    ),
  );
}

export function lineOf(message: unknown): string {
  return `${JSON.stringify(message)}\n`;
}
