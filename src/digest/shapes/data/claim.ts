// When data may be taken from the formats' rules, and how its rows are then marked.
import { Role, type Sheet, Worth } from "../../sheet.ts";

/** A launcher's banner, or a closing message. */
const FEW_OTHER_LINES = 4;

export const isFree = ({ roles }: Sheet, row: number): boolean => roles[row] === Role.Unknown;

export function tokensIn({ page }: Sheet, first: number, last: number): number {
  let tokens = 0;
  for (let row = first; row <= last; row++) tokens += page.tokens[row];
  return tokens;
}

/** Whether a test runner or a compiler is speaking, so that any data is part of what it says. */
export function isReport({ formats }: Sheet): boolean {
  return formats.some(({ shape }) => shape === "test-report" || shape === "diagnostics");
}

/** Whether data of this size is what the command was run for, and not an aside in a log or a failure. */
export function isMainContent(sheet: Sheet, rows: number, tokens: number): boolean {
  let [freeRows, freeTokens] = [0, 0];
  for (let row = 0; row < sheet.size; row++) {
    if (!isFree(sheet, row) || !sheet.texts[row]) continue;
    freeRows++;
    freeTokens += sheet.page.tokens[row];
  }
  if (isReport(sheet) && freeRows - rows > FEW_OTHER_LINES) return false;
  return tokens >= freeTokens * (sheet.options.exitCode ? 0.7 : 0.3);
}

export function showRows(sheet: Sheet, first: number, last: number): void {
  for (let row = first; row <= last; row++) sheet.rate(row, Worth.Listed);
}

export function hideRows(sheet: Sheet, first: number, last: number): void {
  sheet.worths.fill(Worth.Repeat, first, last + 1);
}

/** Puts a run's tally after the last of its rows that is shown. */
export function noteTally(sheet: Sheet, text: string | undefined, first: number, last: number): void {
  let row = last;
  while (row >= first && sheet.worths[row] < Worth.Listed) row--;
  if (text && row >= first && !sheet.notes.has(row)) sheet.notes.set(row, { text, first: row, last: row });
}
