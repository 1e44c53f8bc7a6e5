// The one pass over the raw bytes: splits lines, plays terminal controls, and keeps every line or
// those that the sieve admits. Each kept line is a row, with its line number in the original.
import { byteAt, ESCAPE, isContinuation, lineEnd, NEWLINE, RETURN, SPACE } from "./bytes";
import { Bytes, scratch } from "./memory";
import { measureShape, shape } from "./shape";
import { Sieve } from "./sieve";
import { playLine, SCREEN_SLACK } from "./terminal";

/** A sieve cuts longer lines into pieces, so that a huge line needs no more memory than a log. */
const LONGEST_LINE: usize = 64 << 10;
const LONGEST_PIECE: usize = 1024;

@unmanaged
class Row {
  lineNumber: u32;
  /** How many lines of the original the row stands for. */
  weight: u32;
  isPiece: u32;
}

@unmanaged
class Scanner {
  input: Bytes = new Bytes();
  screen: Bytes = new Bytes();
  text: Bytes = new Bytes();
  rows: Bytes = new Bytes();
  rowCount: i32 = 0;
  lines: u32 = 0;
  isInLongLine: bool = false;
  keepsAll: bool = true;

  constructor(public sieve: Sieve | null) {}

  @inline row(index: i32): Row {
    return changetype<Row>(this.rows.start + <usize>index * offsetof<Row>());
  }

  keep(start: usize, end: usize): void {
    const size = end - start;
    const copy = this.text.reserve(size + 1);
    memory.copy(copy, start, size);
    store<u8>(copy + size, NEWLINE);
    this.text.length += size + 1;
    this.rows.reserve(offsetof<Row>());
    this.rows.length += offsetof<Row>();
    const row = this.row(this.rowCount++);
    row.lineNumber = this.lines + 1;
    row.weight = 1;
    row.isPiece = <u32>this.isInLongLine;
  }

  /** Takes the line at `start` and returns its "\n". A line that ends at `limit` is left alone. */
  @inline takeLine(start: usize, limit: usize): usize {
    let end = measureShape(start);
    let newline = end + <usize>(byteAt(end) === RETURN);
    const isPlain = byteAt(newline) === NEWLINE;
    if (!isPlain) newline = lineEnd(end);
    if (newline === limit || (newline - start > LONGEST_LINE && this.sieve !== null)) return newline;
    if (!isPlain) {
      const screen = this.screen.reserve(newline - start + SCREEN_SLACK);
      playLine(start, newline, screen);
      start = screen;
      end = measureShape(screen);
    }
    const sieve = changetype<Sieve>(this.sieve);
    if (this.keepsAll || sieve.admits(start, end, shape, this.rowCount)) this.keep(start, end);
    else if (sieve.standIn >= 0) this.row(sieve.standIn).weight++;
    return newline;
  }

  /** Takes pieces of a long line until little of it is left before `end`; returns where it stopped. */
  takePieces(at: usize, end: usize, isWhole: bool): usize {
    this.isInLongLine = true;
    while (isWhole ? at < end : end - at > LONGEST_PIECE) {
      const cut = end - at > LONGEST_PIECE ? pieceEnd(at) : end;
      const borrowed = load<u8>(cut);
      store<u8>(cut, NEWLINE);
      this.takeLine(at, 0);
      store<u8>(cut, borrowed);
      at = cut;
    }
    this.isInLongLine = !isWhole;
    return at;
  }
}

/** Cuts between JSON records if it can, else at a space or before an escape, else between characters. */
function pieceEnd(start: usize): usize {
  const limit = start + LONGEST_PIECE;
  for (let at = start + 16; at < limit - 16; at += 16) {
    const closes = i8x16.eq(v128.load(at), i8x16.splat(0x7d));
    const reopens = v128.or(
      i8x16.eq(v128.load(at, 2), i8x16.splat(0x7b)),
      i8x16.eq(v128.load(at, 3), i8x16.splat(0x7b)),
    );
    const lanes = i8x16.bitmask(v128.and(closes, reopens));
    if (lanes) return at + <usize>ctz(lanes) + 2;
  }
  for (let at = limit; at > limit - 32; at--) if (byteAt(at) === SPACE || byteAt(at) === ESCAPE) return at;
  let cut = limit;
  while (cut > limit - 4 && isContinuation(byteAt(cut))) cut--;
  return cut;
}

/** With `alarming` (compiled literals, as is the optional `wanted`), the scanner has a sieve. */
export function openScanner(alarming: usize, wanted: usize): usize {
  return changetype<usize>(new Scanner(alarming ? new Sieve(alarming, wanted) : null));
}

/** Where to write the next `length` bytes. */
export function scannerInput(handle: usize, length: usize): usize {
  return changetype<Scanner>(handle).input.reserve(length + 2);
}

/** Scans the bytes just written. An unfinished line waits for more, unless these are the last. */
export function feedScanner(handle: usize, length: usize, keepsAll: bool, isLast: bool): void {
  const scanner = changetype<Scanner>(handle);
  const input = scanner.input;
  let at = input.start;
  let limit = at + input.length + length;
  if (isLast && (limit > at ? byteAt(limit - 1) !== NEWLINE : scanner.isInLongLine)) store<u8>(limit++, NEWLINE);
  store<u8>(limit, NEWLINE);
  scanner.keepsAll = keepsAll;
  while (at < limit) {
    const newline = scanner.isInLongLine ? lineEnd(at) : scanner.takeLine(at, limit);
    const isLong = scanner.isInLongLine || (newline - at > LONGEST_LINE && scanner.sieve !== null);
    if (isLong) at = scanner.takePieces(at, newline, newline < limit);
    if (newline === limit) break;
    scanner.lines++;
    at = newline + 1;
  }
  input.length = limit - at;
  memory.copy(input.start, at, input.length);
}

/** Seven f64: the text and its length, the rows and their count, all lines, then dropped tokens and alarms. */
export function scannerResult(handle: usize): usize {
  const scanner = changetype<Scanner>(handle);
  const sieve = scanner.sieve;
  const result = scratch(56);
  store<f64>(result, <f64>scanner.text.start, 0);
  store<f64>(result, <f64>scanner.text.length, 8);
  store<f64>(result, <f64>scanner.rows.start, 16);
  store<f64>(result, <f64>scanner.rowCount, 24);
  store<f64>(result, <f64>scanner.lines, 32);
  store<f64>(result, sieve ? sieve.droppedTokens : 0, 40);
  store<f64>(result, sieve ? <f64>sieve.droppedAlarms : 0, 48);
  return result;
}

export function closeScanner(handle: usize): void {
  const scanner = changetype<Scanner>(handle);
  const sieve = scanner.sieve;
  if (sieve) sieve.free();
  scanner.input.free();
  scanner.screen.free();
  scanner.text.free();
  scanner.rows.free();
  heap.free(handle);
}
