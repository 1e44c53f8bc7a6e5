// The planner: the one place that spends the budget.
import { estimateTokens } from "../kernel/index.ts";
import { widthOf } from "./clip.ts";
import { headingAfter } from "./lines.ts";
import { type Sheet, Worth } from "./sheet.ts";

const MARKER_TOKENS = 5;
const MARKER_CHARS = 14;
/** However many failures there are, this share of the budget is left for their context. */
const CONTEXT_SHARE = 0.25;
const GUESS_SHARE = 0.15;

class Plan {
  readonly shown: Uint8Array;
  tokens = 0;
  chars = 0;

  constructor(private readonly sheet: Sheet) {
    this.shown = new Uint8Array(sheet.size);
  }

  /** Shows the row with the rows that it needs, if the plan then stays within both limits. */
  add(row: number, maxTokens: number, maxChars: number): void {
    const [tokens, chars] = [this.tokens, this.chars];
    const added: number[] = [];
    this.include(row, added);
    if (this.tokens <= maxTokens && this.chars <= maxChars) return;
    for (const undone of added) this.shown[undone] = 0;
    [this.tokens, this.chars] = [tokens, chars];
  }

  private include(row: number, added: number[]): void {
    if (this.shown[row]) return;
    const { sheet, shown } = this;
    const original = sheet.page.texts[row];
    const length = Math.min((sheet.forms.get(row) ?? original).length, widthOf(sheet, row));
    const gaps = 1 - (shown[row - 1] ?? 1) - (shown[row + 1] ?? 1);
    const heading =
      headingAfter(sheet.headings.get(row), shown[row - 1] ? sheet.headings.get(row - 1) : undefined) ?? "";
    const extra = heading + (sheet.notes.get(row)?.text ?? "");
    this.tokens +=
      (sheet.spans.has(row)
        ? estimateTokens(sheet.forms.get(row) ?? "")
        : (sheet.page.tokens[row] * length) / (original.length || 1)) +
      gaps * MARKER_TOKENS +
      (extra ? estimateTokens(extra) : 0);
    this.chars += length + 1 + gaps * MARKER_CHARS + extra.length;
    shown[row] = 1;
    added.push(row);
    for (const companion of sheet.needs.get(row) ?? []) this.include(companion, added);
  }
}

/** Returns 1 for each row to show. Only `maxChars` holds back a row that is worth `Listed` or more. */
export function select(sheet: Sheet, maxChars: number): Uint8Array {
  const { worths, allowance } = sheet;
  const rows: number[] = [];
  for (let row = 0; row < sheet.size; row++) if (worths[row] >= Worth.Floor) rows.push(row);
  // The last summary is the one that counts; otherwise the earlier row comes first.
  rows.sort((a, b) => worths[b] - worths[a] || (worths[a] === Worth.Summary ? b - a : a - b));

  const plan = new Plan(sheet);
  let maxTokens: number | undefined;
  for (const row of rows) {
    if (worths[row] < Worth.Listed) maxTokens ??= Math.max(allowance, plan.tokens + allowance * CONTEXT_SHARE);
    if (plan.tokens + 1 > (maxTokens ?? Number.POSITIVE_INFINITY) || plan.chars + 8 > maxChars) break;
    plan.add(row, maxTokens ?? Number.POSITIVE_INFINITY, maxChars);
  }
  const withGuesses = plan.tokens + allowance * GUESS_SHARE;
  for (const row of sheet.guesses) plan.add(row, withGuesses, maxChars);
  for (const [first, last] of sheet.spans) plan.shown.fill(plan.shown[first], first, last + 1);
  return plan.shown;
}
