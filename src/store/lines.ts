// Reads a stream of parts as lines, in bounded memory however long a line is.
import { gcAndSweep } from "bun:jsc";
import { utf16Transcoder } from "../digest/encoding.ts";
import type { LineRange } from "../digest/types.ts";
import { cleanLines } from "../kernel/scanner.ts";
import { UserError } from "../system/errors.ts";
import { bufferOf } from "./frames.ts";

const [BACKSPACE, NEWLINE, RETURN, ESCAPE] = [8, 10, 13, 27];
/** A line that is still unfinished at this length goes on in pieces. */
const PIECE_BYTES = 256 << 10;
const LONGEST_ESCAPE = 64;
/** Left to itself, the collector lets spent parts pile up, and each new one then costs fresh pages. */
const PARTS_PER_COLLECTION = 8;

/** Whole lines, or one piece of a very long line. */
export interface Block {
  bytes: Buffer;
  /** The number of the first line. */
  first: number;
  piece?: { startsLine: boolean; endsLine: boolean };
}

const joined = (start: Buffer, rest: Buffer): Buffer => (start.length ? Buffer.concat([start, rest]) : rest);

function* inUtf8(parts: Iterable<Uint8Array>): Generator<Buffer> {
  let transcode: ((part: Uint8Array) => Uint8Array) | undefined;
  let count = 0;
  for (const part of parts) {
    transcode ??= utf16Transcoder(part) ?? ((same) => same);
    yield bufferOf(transcode(part));
    if (++count % PARTS_PER_COLLECTION === 0) gcAndSweep();
  }
}

/** Regroups parts, as UTF-8, so that each ends where a line does. */
export function* wholeLines(parts: Iterable<Uint8Array>): Generator<Buffer> {
  let unfinished: Uint8Array[] = [];
  for (const part of inUtf8(parts)) {
    const end = part.lastIndexOf(NEWLINE) + 1;
    if (end) {
      yield Buffer.concat([...unfinished, part.subarray(0, end)]);
      unfinished = [];
    }
    if (end < part.length) unfinished.push(part.subarray(end));
  }
  if (unfinished.length) yield Buffer.concat(unfinished);
}

/** A place near the end that is inside no character and no colour code, and leaves something for the next piece. */
function pieceEnd(bytes: Buffer): number {
  const tailStart = bytes.length - LONGEST_ESCAPE;
  const escapeAt = bytes.subarray(tailStart).lastIndexOf(ESCAPE);
  let end = escapeAt < 0 ? bytes.length - 1 : tailStart + escapeAt;
  while (end > tailStart && (bytes[end] & 0xc0) === 0x80) end--;
  return end;
}

function* unnumbered(parts: Iterable<Uint8Array>): Generator<Omit<Block, "first">> {
  let held: Buffer = Buffer.alloc(0);
  let isInLongLine = false;
  for (const part of inUtf8(parts)) {
    let rest = joined(held, part);
    const firstEnd = rest.indexOf(NEWLINE) + 1;
    if (isInLongLine && firstEnd) {
      yield { bytes: rest.subarray(0, firstEnd), piece: { startsLine: false, endsLine: true } };
      [rest, isInLongLine] = [rest.subarray(firstEnd), false];
    }
    const lastEnd = firstEnd && rest.lastIndexOf(NEWLINE) + 1;
    if (lastEnd) yield { bytes: rest.subarray(0, lastEnd) };
    held = rest.subarray(lastEnd);
    if (held.length < PIECE_BYTES) continue;
    const end = pieceEnd(held);
    yield { bytes: held.subarray(0, end), piece: { startsLine: !isInLongLine, endsLine: false } };
    [held, isInLongLine] = [held.subarray(end), true];
  }
  if (held.length) yield { bytes: held, piece: isInLongLine ? { startsLine: false, endsLine: true } : undefined };
}

/** Passes up to `most` lines: how many there were, and where the next one starts. */
function passLines(lines: Buffer, most: number): { count: number; end: number } {
  let [count, end] = [0, 0];
  for (; count < most && end < lines.length; count++) end = lines.indexOf(NEWLINE, end) + 1 || lines.length;
  return { count, end };
}

/** The lines of a range. Throws a `UserError` if it starts past the end. */
export function* blocksOf(parts: Iterable<Uint8Array>, [first, last]: LineRange = [1, Infinity]): Generator<Block> {
  let next = 1;
  for (const { bytes, piece } of unnumbered(parts)) {
    if (piece) {
      if (next >= first) yield { bytes, first: next, piece };
      if (piece.endsLine) next++;
    } else {
      const before = passLines(bytes, first - next);
      next += before.count;
      const rest = bytes.subarray(before.end);
      const wanted = passLines(rest, last - next + 1);
      if (wanted.count) yield { bytes: rest.subarray(0, wanted.end), first: next };
      next += wanted.count;
    }
    if (next > last) return;
  }
  if (next <= first) throw new UserError(`Line ${first} is past the end: the output has ${next - 1} lines.`);
}

/** The block as a terminal would show it. Each line that ends in it has a line break. */
export function cleaned({ bytes, piece }: Block): Buffer {
  const isOpen = piece !== undefined && !piece.endsLine;
  const isPlain = [ESCAPE, RETURN, BACKSPACE].every((control) => !bytes.includes(control));
  if (isPlain && (isOpen || bytes.at(-1) === NEWLINE)) return bytes;
  const lines = bufferOf(cleanLines(bytes));
  return isOpen ? lines.subarray(0, -1) : lines;
}
