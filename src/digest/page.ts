import { tokensByLine } from "../kernel/index.ts";
import type { LiteralSet } from "../kernel/literals.ts";
import type { Scan } from "../kernel/scanner.ts";

/** The cleaned lines ("rows") of an output. A huge output has rows for only some of its lines. */
export interface Page {
  texts: string[];
  /** The rows as UTF-8, each ended by "\n". */
  bytes: Uint8Array;
  /** Each row's line number in the original. */
  numbers: Uint32Array;
  /** How many lines of the original each row stands for. */
  weights: Uint32Array;
  /** 1 where the row is only a piece of a very long line. */
  pieces: Uint8Array;
  tokens: Float32Array;
  lineCount: number;
  totalTokens: number;
  /** Whether every line has its row. */
  isComplete: boolean;
  /** Lines that look like distinct failures and have no row. */
  droppedAlarms: number;
  /** Whether the rows are text that events carried. Their numbers are the events', so they may skip or repeat. */
  isCarried?: boolean;
}

export function pageOf(scan: Scan): Page {
  const count = scan.rows.length / 3;
  const texts = new TextDecoder().decode(scan.text).split("\n", count);
  const [numbers, weights, pieces] = [new Uint32Array(count), new Uint32Array(count), new Uint8Array(count)];
  const tokens = tokensByLine(texts);
  let totalTokens = scan.droppedTokens;
  for (let row = 0; row < count; row++) {
    numbers[row] = scan.rows[row * 3];
    weights[row] = scan.rows[row * 3 + 1];
    pieces[row] = scan.rows[row * 3 + 2];
    totalTokens += tokens[row];
  }
  const { lineCount, droppedAlarms } = scan;
  const isComplete = count === lineCount && !pieces.includes(1);
  return {
    texts,
    bytes: scan.text,
    numbers,
    weights,
    pieces,
    tokens,
    lineCount,
    totalTokens,
    isComplete,
    droppedAlarms,
  };
}

/** Calls `visit` for each place in the page where one of the literals stands, in order. */
export function forEachHit(
  { bytes }: Page,
  literals: LiteralSet,
  visit: (row: number, literal: number, offset: number) => void,
): void {
  const hits = literals.find(bytes);
  for (let hit = 0, row = 0, rowEnd = bytes.indexOf(10); hit < hits.length; hit += 2) {
    for (; rowEnd < hits[hit]; row++) rowEnd = bytes.indexOf(10, rowEnd + 1);
    visit(row, hits[hit + 1], hits[hit]);
  }
}
