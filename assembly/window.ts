// The stretch of an output that is being scanned: its bytes, and a table of its lines.
import { Bytes } from "./memory";

/** What happened to a line. src/kernel/scanner.ts has the same values. */
export const enum Flag {
  /** It is only a piece of a very long line. */
  Piece = 1,
  EndsInCrLf = 2,
  /** It held terminal controls. */
  Styled = 4,
  Redrawn = 8,
  Overwritten = 16,
}

/** What the rules say of a template. src/kernel/scanner.ts has the same values. */
export const enum Verdict {
  Ordinary,
  Noise,
  Pass,
  /** A warning, a summary or a heading. */
  Signal,
  /** A line that gives the output its structure, such as the start of a CI step. */
  Mark,
  Failure,
  /** The end of a failed CI step. */
  Ending,
}

@unmanaged
export class Line {
  /** Offsets in the window's bytes. */
  start: u32;
  end: u32;
  number: u32;
  /** Its template's index at first. Once that is judged, how many lines the template has had. */
  template: u32;
  /** How many lines of its template came before it, up to 65,535. */
  ordinal: u16;
  flags: u8;
  verdict: u8;
  isKept: bool;
}

const LINE_BYTES: usize = 24;

@unmanaged
export class Window {
  bytes: Bytes = new Bytes();
  table: Bytes = new Bytes();
  count: i32 = 0;

  @inline line(index: i32): Line {
    return changetype<Line>(this.table.start + <usize>index * LINE_BYTES);
  }

  @inline textOf(line: Line): usize {
    return this.bytes.start + line.start;
  }

  @inline add(start: usize, end: usize, number: u32, flags: u32): Line {
    if (this.table.length + LINE_BYTES > this.table.capacity) this.table.reserve(LINE_BYTES << 6);
    this.table.length += LINE_BYTES;
    const line = this.line(this.count++);
    line.start = <u32>(start - this.bytes.start);
    line.end = <u32>(end - this.bytes.start);
    line.number = number;
    line.flags = <u8>flags;
    line.isKept = false;
    return line;
  }

  /** Forgets the first `count` lines, and the first `size` bytes. */
  advance(count: i32, size: usize): void {
    this.bytes.length -= size;
    memory.copy(this.bytes.start, this.bytes.start + size, this.bytes.length);
    this.count -= count;
    this.table.length = <usize>this.count * LINE_BYTES;
    memory.copy(this.table.start, changetype<usize>(this.line(count)), this.table.length);
    for (let index = 0; index < this.count; index++) {
      this.line(index).start -= <u32>size;
      this.line(index).end -= <u32>size;
    }
  }

  free(): void {
    this.bytes.free();
    this.table.free();
    heap.free(changetype<usize>(this));
  }
}
