// Errors come before warnings: a warning costs one line and its places, and only within the budget.

import { estimateTokens } from "../../../kernel/index.ts";
import { foldGroup, kindOf } from "../../fold-group.ts";
import { type Finding, type Sheet, Worth } from "../../sheet.ts";
import { causeOf } from "./finding.ts";

const MOST_NOTE_CHARS = 600;
const FEW = 3;

/** Leaves the head and its place, and its first words if it has none. The rest is context, or an aside. */
function lower(sheet: Sheet, finding: Finding, isOneOfFew: boolean): void {
  const { head, first, last, messageRows, place, headline } = finding;
  let isPlaced = place === undefined || sheet.texts[head].includes(place);
  for (let row = first; row <= last; row++) {
    if (row === head) continue;
    const isPlace = !isPlaced && sheet.worths[row] >= Worth.Message && sheet.texts[row].includes(place ?? "");
    if (isPlace || (row === messageRows[0] && headline.length < 12)) sheet.need(head, row);
    isPlaced ||= isPlace;
    const isContext = isOneOfFew && messageRows.slice(0, FEW).includes(row);
    sheet.worths[row] = isContext ? Worth.Context : Math.min(sheet.worths[row], Worth.Aside);
    sheet.need(row, head);
  }
  sheet.rate(head, Worth.Warning);
}

export function foldWarnings(sheet: Sheet, warnings: readonly Finding[], hasFailures: boolean): void {
  // Warnings that fail the run are what the reader came for.
  if (!hasFailures && sheet.options.exitCode) sheet.allowance = Math.max(sheet.allowance, sheet.limits.budget * 1.5);
  for (const finding of warnings) {
    finding.cause = causeOf(sheet, finding, finding.messageRows.slice(0, Number(finding.headline.length < 12)));
  }
  // Within one rule, other numbers, such as a line's length, are not another message.
  const keyOf = ({ kind, cause }: Finding): string => (kind ? kind + cause.replace(/\b\d+\b/g, "") : cause);
  const causes = [...Map.groupBy(warnings, keyOf).values()];
  const tokens =
    causes.length > 200 ? Infinity : causes.reduce((sum, [{ cause }]) => sum + estimateTokens(cause) + 15, 0);
  const fits = tokens < sheet.allowance * (hasFailures ? 0.15 : 0.4);
  const groups = fits ? causes : [...Map.groupBy(warnings, (finding) => kindOf(sheet, finding)).values()];
  const chars = Math.min(MOST_NOTE_CHARS, 40 + (sheet.allowance * (hasFailures ? 0.4 : 0.6)) / groups.length);
  for (const group of groups) {
    lower(sheet, group[0], groups.length <= FEW && !hasFailures);
    foldGroup(sheet, group, group.every(({ cause }) => cause === group[0].cause) ? "same" : "similar", chars);
  }
}

/** Items are complete up to the ceiling, but never beyond the budget as failures are. */
export function budgetItems(sheet: Sheet, items: readonly Finding[]): void {
  let tokens = 0;
  for (const { first, last, head } of items) {
    for (let row = first; row <= last; row++) {
      if (sheet.worths[row] < Worth.Listed) continue;
      sheet.worths[row] = row === head ? Worth.Listed - 2 : Worth.Listed - 3;
      tokens += sheet.page.tokens[row] + 3;
      if (row !== head) sheet.need(row, head);
    }
  }
  sheet.allowance = Math.max(sheet.allowance, Math.min(tokens * 1.3, sheet.limits.ceiling));
}
