// The one pass over the raw bytes, a window at a time. `scanLines` splits the window into lines and plays their
// terminal controls. `keepLines` then copies out all of them, or those that the sampler chooses, as rows.
import { byteAt, ESCAPE, isContinuation, lineEnd, NEWLINE, RETURN, SPACE } from "./bytes";
import { Bytes, scratch } from "./memory";
import { LINES_AFTER, LINES_BEFORE, Sampler } from "./sample";
import { hashTemplate, templateHash } from "./template-hash";
import { playLine, SCREEN_SLACK, wasOverwritten, wasRedrawn } from "./terminal";
import { lineTokens } from "./tokens";
import { controlLanes } from "./vectors";
import { Flag, Line, Verdict, Window } from "./window";

/** A sample cuts longer lines into pieces, so that a huge line needs no more memory than a log. */
const LONGEST_LINE: usize = 32 << 10;
const LONGEST_PIECE: usize = 1024;
const MOST_CARRIED_BYTES: u32 = 256 << 10;
const TAIL_LINES = 100;
const TAIL_BYTES: u32 = 32 << 10;

@unmanaged
class Row {
  number: u32;
  flags: u32;
  tokens: f32;
  /** How many lines of its template there have been, in a sample. */
  copies: u32;
  /** Of the lines left out just before it, the passes, and those that are neither passes nor noise. */
  passesBefore: u32;
  othersBefore: u32;
}

function firstControl(at: usize): usize {
  let lanes = controlLanes(v128.load(at));
  for (; !lanes; lanes = controlLanes(v128.load(at))) at += 16;
  return at + <usize>ctz(lanes);
}

@unmanaged
class Scanner {
  window: Window = new Window();
  screen: Bytes = new Bytes();
  text: Bytes = new Bytes();
  rows: Bytes = new Bytes();
  sampler: Sampler | null = null;
  lineCount: u32 = 0;
  isInLongLine: bool = false;
  /** How many of the window's bytes are in its table, how many lines have verdicts, and how many their context. */
  scanned: usize = 0;
  judged: i32 = 0;
  placed: i32 = 0;
  passes: u32 = 0;
  others: u32 = 0;
  skippedLines: u32 = 0;
  skippedBytes: f64 = 0;
  skippedFailures: u32 = 0;
  measuredBytes: f64 = 0;
  measuredTokens: f64 = 0;

  /** Takes the line at `start` and returns its "\n". A line that ends at `limit`, or is too long, is left alone. */
  @inline takeLine(start: usize, limit: usize): usize {
    const sampler = this.sampler;
    let end = sampler ? hashTemplate(start) : firstControl(start);
    let flags = byteAt(end) === RETURN ? Flag.EndsInCrLf : 0;
    let newline = end + <usize>(flags !== 0);
    const isPlain = byteAt(newline) === NEWLINE;
    if (!isPlain) newline = lineEnd(end);
    if (newline === limit || (newline - start > LONGEST_LINE && sampler !== null)) return newline;
    if (!isPlain) {
      flags = Flag.Styled | (byteAt(newline - 1) === RETURN ? Flag.EndsInCrLf : 0);
      const screen = this.screen.reserve(newline - start + SCREEN_SLACK);
      const length = playLine(start, newline, screen);
      flags |= (wasRedrawn ? Flag.Redrawn : 0) | (wasOverwritten ? Flag.Overwritten : 0);
      if (sampler) hashTemplate(screen);
      memory.copy(start, screen, length);
      end = start + length;
    }
    const line = this.window.add(start, end, this.lineCount + 1, flags | <u32>this.isInLongLine);
    if (sampler) {
      line.template = sampler.templates.take(templateHash, start, end);
      line.ordinal = <u16>min(sampler.templates.at(line.template).count - 1, 0xffff);
    }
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

  keep(line: Line): void {
    const size = line.end - line.start;
    const copy = this.text.reserve(size + 1);
    memory.copy(copy, this.window.textOf(line), size);
    store<u8>(copy + size, NEWLINE);
    this.text.length += size + 1;
    const row = changetype<Row>(this.rows.reserve(offsetof<Row>()));
    this.rows.length += offsetof<Row>();
    row.number = line.number;
    row.flags = line.flags;
    row.tokens = lineTokens(copy, copy + size);
    row.copies = this.sampler ? line.template : 0;
    row.passesBefore = this.passes;
    row.othersBefore = this.others;
    this.passes = this.others = 0;
  }

  /** Counts a line that is left out. Tokens are measured on a few such lines, and estimated for the rest. */
  @inline skip(line: Line): void {
    const size = line.end - line.start;
    this.skippedBytes += <f64>(size + 1);
    this.passes += <u32>(line.verdict === <u8>Verdict.Pass);
    this.others += <u32>(size > 0 && line.verdict !== <u8>Verdict.Pass && line.verdict !== <u8>Verdict.Noise);
    this.skippedFailures += <u32>(line.verdict === <u8>Verdict.Failure);
    if (this.skippedLines++ % (this.measuredBytes < 16384 ? 31 : 1021)) return;
    this.measuredBytes += <f64>(size + 1);
    this.measuredTokens += lineTokens(this.window.textOf(line), this.window.textOf(line) + size);
  }

  /** The first of the window's last `lines` lines, or a later one if those are more than `bytes`. */
  startOfLast(lines: i32, bytes: u32): i32 {
    let index = max(this.window.count - lines, 0);
    while (index < this.window.count - 1 && <u32>this.scanned - this.window.line(index).start > bytes) index++;
    return index;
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

export function openScanner(): usize {
  return changetype<usize>(new Scanner());
}

/** From now on the scanner keeps only a sample. `keywords` and `wanted` are compiled literals; `wanted` may be 0. */
export function sampleWith(
  handle: usize,
  keywords: usize,
  openingSign: u32,
  ungated: i32,
  wanted: usize,
  headBytes: i32,
  room: i32,
): void {
  const scanner = changetype<Scanner>(handle);
  const sampler = new Sampler(scanner.window, room);
  sampler.templates.keywords = keywords;
  sampler.templates.openingSign = openingSign;
  sampler.templates.ungated = ungated;
  sampler.wanted = wanted;
  sampler.head.left = headBytes;
  scanner.sampler = sampler;
}

/** Where to write the next `length` bytes. */
export function scannerInput(handle: usize, length: usize): usize {
  const bytes = changetype<Scanner>(handle).window.bytes;
  const start = bytes.reserve(length + 2);
  bytes.length += length;
  return start;
}

/**
 * Scans the bytes written so far. An unfinished line waits for more, unless these are the last. In a sample, it
 * returns the start and the length (two u32) of a text with one line of each template that needs a verdict.
 */
export function scanLines(handle: usize, isLast: bool): usize {
  const scanner = changetype<Scanner>(handle);
  const bytes = scanner.window.bytes;
  bytes.reserve(2);
  let at = bytes.start + scanner.scanned;
  let limit = bytes.start + bytes.length;
  if (isLast && (limit > at ? byteAt(limit - 1) !== NEWLINE : scanner.isInLongLine)) {
    store<u8>(limit++, NEWLINE);
    bytes.length++;
  }
  store<u8>(limit, NEWLINE);
  while (at < limit) {
    const newline = scanner.isInLongLine ? lineEnd(at) : scanner.takeLine(at, limit);
    const isLong = scanner.isInLongLine || (newline - at > LONGEST_LINE && scanner.sampler !== null);
    if (isLong) at = scanner.takePieces(at, newline, newline < limit);
    if (newline === limit) break;
    scanner.lineCount++;
    at = newline + 1;
  }
  scanner.scanned = at - bytes.start;
  const sampler = scanner.sampler;
  return sampler ? changetype<usize>(sampler.templates.examples) : 0;
}

/** Turns the scanned lines into rows. A sample takes a verdict for each example, and holds the last lines back. */
export function keepLines(handle: usize, verdicts: usize, isLast: bool): void {
  const scanner = changetype<Scanner>(handle);
  const window = scanner.window;
  const sampler = scanner.sampler;
  let done = window.count;
  if (sampler) {
    sampler.templates.settle(verdicts);
    sampler.keepByVerdict(scanner.judged);
    const placed = isLast ? done : max(scanner.startOfLast(LINES_AFTER, MOST_CARRIED_BYTES / 2), scanner.placed);
    sampler.keepContext(scanner.placed, placed);
    if (!isLast) done = min(scanner.startOfLast(LINES_BEFORE + LINES_AFTER, MOST_CARRIED_BYTES), placed);
    else
      for (let index = scanner.startOfLast(TAIL_LINES, TAIL_BYTES); index < done; index++)
        window.line(index).isKept = true;
    scanner.placed = placed - done;
    scanner.judged = window.count - done;
  } else {
    scanner.text.reserve(scanner.scanned);
    scanner.rows.reserve(<usize>done * offsetof<Row>());
  }
  for (let index = 0; index < done; index++) {
    const line = window.line(index);
    if (!sampler || line.isKept) scanner.keep(line);
    else scanner.skip(line);
  }
  const size = done < window.count ? <usize>window.line(done).start : scanner.scanned;
  window.advance(done, size);
  scanner.scanned -= size;
}

/** Seven f64: the text and its length, the rows and their count, all lines, then the tokens and failures left out. */
export function scannerResult(handle: usize): usize {
  const scanner = changetype<Scanner>(handle);
  const result = scratch(56);
  store<f64>(result, <f64>scanner.text.start, 0);
  store<f64>(result, <f64>scanner.text.length, 8);
  store<f64>(result, <f64>scanner.rows.start, 16);
  store<f64>(result, <f64>(scanner.rows.length / offsetof<Row>()), 24);
  store<f64>(result, <f64>scanner.lineCount, 32);
  store<f64>(result, (scanner.skippedBytes * scanner.measuredTokens) / max(scanner.measuredBytes, 1), 40);
  store<f64>(result, <f64>scanner.skippedFailures, 48);
  return result;
}

export function closeScanner(handle: usize): void {
  const scanner = changetype<Scanner>(handle);
  const sampler = scanner.sampler;
  if (sampler) sampler.free();
  scanner.window.free();
  scanner.screen.free();
  scanner.text.free();
  scanner.rows.free();
  heap.free(handle);
}
