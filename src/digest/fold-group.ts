// Hides findings behind one that is shown.
import { hasTimestamp } from "./lines.ts";
import { listFindings } from "./names.ts";
import { type Finding, type Sheet, Worth } from "./sheet.ts";

const VALUES = /'[^']*'|"[^"]*"|`[^`]*`|‘[^‘’]*’|(?<![^\s'"`’])[^\s\d]{0,200}\d\S*/g;

export function hideBehind(sheet: Sheet, finding: Finding, shown: Finding): void {
  finding.foldedInto = shown;
  for (let row = finding.first; row <= finding.last; row++) sheet.rate(row, Worth.Repeat);
}

/** Shows the first of the group, with a note of at most about `chars` that names or counts the others. */
export function foldGroup(sheet: Sheet, [shown, ...others]: readonly Finding[], relation: string, chars: number): void {
  if (!others.length) return;
  const { weights, numbers, isComplete } = sheet.page;
  for (const finding of others) hideBehind(sheet, finding, shown);
  const count = others.reduce((sum, { head }) => sum + weights[head], weights[shown.head] - 1);
  const names = listFindings(sheet, others, chars, shown);
  if (!names && count === 1) return;
  const where = isComplete ? `, last at line ${numbers[others[others.length - 1].head]}` : " or so";
  const text = names ? `${relation}: ${names}` : `${relation}: ${count} more${where}`;
  const earlier = sheet.notes.get(shown.head)?.text;
  sheet.notes.set(shown.head, { text: earlier ? `${earlier}; ${text}` : text, first: shown.first, last: shown.last });
}

export function isLogged(sheet: Sheet, finding: Finding): boolean {
  return hasTimestamp(sheet.page.texts[finding.head]) && !finding.name;
}

/** Equal for findings that differ only in their values. */
export function kindOf(sheet: Sheet, finding: Finding): string {
  if (finding.kind) return finding.kind;
  if (isLogged(sheet, finding)) return `${sheet.folds.templates[finding.head]} ${finding.origin ?? finding.place}`;
  return finding.cause.replace(VALUES, "");
}
