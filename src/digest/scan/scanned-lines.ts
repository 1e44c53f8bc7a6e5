import { tokensByLine } from "../../kernel/index.ts";
import type { LiteralSet } from "../../kernel/literals.ts";
import { COLUMNS, Column, Flag, type Scan } from "../../kernel/scanner.ts";
import { decodeRows } from "../encoding.ts";

/** The cleaned lines ("rows") of an output, or of a part of it. A large output has rows for only some lines. */
export interface ScannedLines {
  texts: readonly string[];
  /** The rows as UTF-8, each ended by "\n". */
  bytes: Uint8Array;
  /** Each row's line number in the original. Rows that were cut from one line share its number. */
  numbers: Uint32Array;
  /** Bits of `Flag`. */
  flags: Uint8Array;
  tokens: Float32Array;
  /** In a sample, how many lines of the row's template there were. Otherwise 0. */
  copies: Uint32Array;
  /** Of the lines without a row just before each row: the passes, and those that are neither passes nor noise. */
  passesBefore: Uint32Array;
  othersBefore: Uint32Array;
  totalTokens: number;
  /** Whether every line has its row. */
  isComplete: boolean;
}

/** The scan of a whole output. */
export interface ScannedOutput extends ScannedLines {
  lineCount: number;
  /** Lines that report a failure and have no row. */
  skippedFailures: number;
}

function columnsFor(count: number): Omit<ScannedLines, "texts" | "bytes" | "totalTokens" | "isComplete"> {
  return {
    numbers: new Uint32Array(count),
    flags: new Uint8Array(count),
    tokens: new Float32Array(count),
    copies: new Uint32Array(count),
    passesBefore: new Uint32Array(count),
    othersBefore: new Uint32Array(count),
  };
}

export function linesOf({ rows, text, lineCount, skippedTokens, skippedFailures }: Scan): ScannedOutput {
  const [words, floats] = [new Uint32Array(rows), new Float32Array(rows)];
  const count = words.length / COLUMNS;
  const columns = columnsFor(count);
  let [totalTokens, allFlags] = [skippedTokens, 0];
  for (let row = 0, at = 0; row < count; row++, at += COLUMNS) {
    columns.numbers[row] = words[at + Column.Number];
    columns.flags[row] = words[at + Column.Flags];
    columns.tokens[row] = floats[at + Column.Tokens];
    columns.copies[row] = words[at + Column.Copies];
    columns.passesBefore[row] = words[at + Column.PassesBefore];
    columns.othersBefore[row] = words[at + Column.OthersBefore];
    totalTokens += columns.tokens[row];
    allFlags |= columns.flags[row];
  }
  const isComplete = count === lineCount && !(allFlags & Flag.Piece);
  return {
    ...columns,
    texts: decodeRows(text, count),
    bytes: text,
    totalTokens,
    isComplete,
    lineCount,
    skippedFailures,
  };
}

/** These rows, in this order, with `texts` in place of their own if given. A row may be taken more than once. */
export function pickRows(
  lines: ScannedLines,
  rows: readonly number[],
  texts: readonly string[] = rows.map((row) => lines.texts[row]),
): ScannedLines {
  const columns = { ...columnsFor(rows.length), tokens: tokensByLine(texts) };
  let totalTokens = 0;
  rows.forEach((row, at) => {
    columns.numbers[at] = lines.numbers[row];
    columns.flags[at] = lines.flags[row];
    columns.copies[at] = lines.copies[row];
    columns.passesBefore[at] = lines.passesBefore[row];
    columns.othersBefore[at] = lines.othersBefore[row] + Number(at > 0 && row > rows[at - 1] + 1);
    totalTokens += columns.tokens[at];
  });
  const bytes = Buffer.from(`${texts.join("\n")}\n`);
  const share = rows.length / lines.texts.length;
  totalTokens = lines.isComplete ? totalTokens : Math.max(totalTokens, lines.totalTokens * share);
  return { ...columns, texts, bytes, totalTokens, isComplete: lines.isComplete };
}

/** As in assembly/sample.ts. */
const ROUTINE_COPIES = 200;

/** Whether the row is one of a sample's examples of a very common line. */
export function isRoutine({ copies }: ScannedLines, row: number): boolean {
  return copies[row] >= ROUTINE_COPIES;
}

export function tokensIn({ tokens }: ScannedLines, first: number, last: number): number {
  let sum = 0;
  for (let row = first; row <= last; row++) sum += tokens[row];
  return sum;
}

/** Calls `visit` for each place in the rows where one of the literals stands, in order. */
export function forEachHit(
  { bytes }: Pick<ScannedLines, "bytes">,
  literals: LiteralSet,
  visit: (row: number, literal: number, offset: number) => void,
): void {
  const hits = literals.find(bytes);
  for (let hit = 0, row = 0, rowEnd = bytes.indexOf(10); hit < hits.length; hit += 2) {
    for (; rowEnd < hits[hit]; row++) rowEnd = bytes.indexOf(10, rowEnd + 1);
    visit(row, hits[hit + 1], hits[hit]);
  }
}
