import type { LiteralSet } from "./literals.ts";
import { bytesAt, copyOut, kernel, withScratch } from "./wasm.ts";

/** Small enough to stay in the processor's cache between the copy and the scan. */
const SLICE_BYTES = 128 << 10;

/** What decides, in a huge output, which lines are kept beyond the first few of each shape. */
export interface Sieve {
  alarming: LiteralSet;
  wanted?: LiteralSet;
}

/** The kept lines ("rows") as a terminal would show them. */
export interface Scan {
  /** The rows, each ended by "\n". */
  text: Uint8Array;
  /** Three entries per row: its line number, how many lines it stands for, and 1 if it is a piece of a long line. */
  rows: Uint32Array;
  /** All lines of the original. */
  lineCount: number;
  droppedTokens: number;
  /** Alarming lines unlike any other that the sieve had no room for. */
  droppedAlarms: number;
}

/** Scans a stream in chunks that may end anywhere. Call `finish` exactly once, to free it. */
export class Scanner {
  private readonly handle: number;

  constructor(sieve?: Sieve) {
    this.handle = kernel().openScanner(sieve?.alarming.pointer ?? 0, sieve?.wanted?.pointer ?? 0);
  }

  /** Keeps every line of the chunk. */
  keep(chunk: Uint8Array): void {
    this.feed(chunk, true, false);
  }

  /** Keeps the lines that the sieve admits. */
  sift(chunk: Uint8Array): void {
    for (let at = 0; at < chunk.length; at += SLICE_BYTES)
      this.feed(chunk.subarray(at, at + SLICE_BYTES), false, false);
  }

  finish(lastChunk: Uint8Array): Scan {
    return withScratch((wasm) => {
      try {
        this.feed(lastChunk, true, true);
        const result = new Float64Array(copyOut(wasm.scannerResult(this.handle), 14));
        const [text, length, rows, rowCount, lineCount, droppedTokens, droppedAlarms] = result;
        return {
          text: bytesAt(text, length).slice(),
          rows: new Uint32Array(copyOut(rows, rowCount * 3)),
          lineCount,
          droppedTokens,
          droppedAlarms,
        };
      } finally {
        wasm.closeScanner(this.handle);
      }
    });
  }

  private feed(chunk: Uint8Array, keepsAll: boolean, isLast: boolean): void {
    const wasm = kernel();
    bytesAt(wasm.scannerInput(this.handle, chunk.length), chunk.length).set(chunk);
    wasm.feedScanner(this.handle, chunk.length, keepsAll, isLast);
  }
}

/** Whole lines as a terminal would show them, each ended by "\n". The count of lines is unchanged. */
export function cleanLines(bytes: Uint8Array): Uint8Array {
  return new Scanner().finish(bytes).text;
}

/** `cleanLines` as a string. */
export function cleanText(lines: Uint8Array): string {
  return new TextDecoder().decode(cleanLines(lines));
}
