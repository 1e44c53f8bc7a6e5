import type { LiteralSet } from "./literals.ts";
import { bytesAt, copyIn, copyOut, kernel, withScratch } from "./wasm.ts";

/** What happened to a line, as bits. assembly/window.ts has the same values. */
export const Flag = {
  /** It is only a piece of a very long line. */
  Piece: 1,
  EndsInCrLf: 2,
  /** It held terminal controls. */
  Styled: 4,
  /** Some of its text was erased or written over, as in a progress meter. */
  Redrawn: 8,
  /** What was written over had other words, so it may have been no meter. */
  Overwritten: 16,
} as const;

/** What the rules say of a template. assembly/window.ts explains each. */
export const Verdict = { Ordinary: 0, Noise: 1, Pass: 2, Signal: 3, Mark: 4, Failure: 5, Ending: 6 } as const;

/** The 32-bit entries of each row. `Tokens` is a float. */
export const Column = { Number: 0, Flags: 1, Tokens: 2, Copies: 3, PassesBefore: 4, OthersBefore: 5 } as const;
export const COLUMNS = 6;

/** How a large output is sampled. */
export interface Sampling {
  /** Gives a `Verdict` for each line of the text, which has one line of each new template. */
  judge(examples: Uint8Array): Uint8Array;
  /** After this many templates, only those with one of the `keywords`, or that start with `openingSign`, are judged. */
  ungated: number;
  keywords: LiteralSet;
  openingSign?: string;
  /** The query's words. */
  wanted?: LiteralSet;
  /** How much of the start is kept whole. */
  headBytes: number;
  /** The bytes that each kind of line may take at first. */
  room: number;
  /** How much is scanned before lines are chosen. Windows start at fixed offsets, so chunks change nothing. */
  windowBytes: number;
}

/** The kept lines ("rows") as a terminal would show them. */
export interface Scan {
  /** The rows, each ended by "\n". */
  text: Uint8Array;
  /** `COLUMNS` entries for each row. */
  rows: ArrayBuffer;
  /** All lines of the original. */
  lineCount: number;
  skippedTokens: number;
  /** Lines that report a failure, and for which the sample had no room. */
  skippedFailures: number;
}

/** Scans a stream in chunks that may end anywhere. Call `finish` exactly once, to free it. */
export class Scanner {
  private readonly handle = kernel().openScanner();
  private windowFill = 0;

  constructor(private readonly sampling?: Sampling) {
    if (!sampling) return;
    const { keywords, openingSign = "\0", ungated, wanted, headBytes, room } = sampling;
    const sign = openingSign.charCodeAt(0);
    kernel().sampleWith(this.handle, keywords.pointer, sign, ungated, wanted?.pointer ?? 0, headBytes, room);
  }

  write(chunk: Uint8Array): this {
    const windowBytes = this.sampling?.windowBytes ?? Number.POSITIVE_INFINITY;
    for (let at = 0; at < chunk.length; ) {
      if (this.windowFill === windowBytes) this.scanWindow(false);
      const part = chunk.subarray(at, at + windowBytes - this.windowFill);
      bytesAt(kernel().scannerInput(this.handle, part.length), part.length).set(part);
      this.windowFill += part.length;
      at += part.length;
    }
    return this;
  }

  finish(): Scan {
    try {
      this.scanWindow(true);
      return withScratch((wasm) => {
        const result = new Float64Array(copyOut(wasm.scannerResult(this.handle), 14));
        const [start, length, rows, rowCount, lineCount, skippedTokens, skippedFailures] = result;
        const text = bytesAt(start, length).slice();
        return { text, rows: copyOut(rows, rowCount * COLUMNS), lineCount, skippedTokens, skippedFailures };
      });
    } finally {
      kernel().closeScanner(this.handle);
    }
  }

  private scanWindow(isLast: boolean): void {
    this.windowFill = 0;
    const examples = kernel().scanLines(this.handle, isLast);
    const [start, length] = examples ? new Uint32Array(copyOut(examples, 2)) : [0, 0];
    const verdicts = length ? this.sampling?.judge(bytesAt(start, length).slice()) : undefined;
    withScratch((wasm) => wasm.keepLines(this.handle, verdicts ? copyIn(verdicts).start : 0, isLast));
  }
}

/** Whole lines as a terminal would show them, each ended by "\n". The count of lines is unchanged. */
export function cleanLines(bytes: Uint8Array): Uint8Array {
  return new Scanner().write(bytes).finish().text;
}

/** `cleanLines` as a string. */
export function cleanText(lines: Uint8Array): string {
  return new TextDecoder().decode(cleanLines(lines));
}
