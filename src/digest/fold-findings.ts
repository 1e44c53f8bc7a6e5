import { foldFailures, hideRestatements } from "./fold-failures.ts";
import { countsFailure } from "./lines.ts";
import { budgetItems, foldWarnings } from "./shapes/reports/diagnostics.ts";
import { Role, type Sheet, Worth } from "./sheet.ts";

const MOST_SUMMARIES = 16;
/** Past this many failures, quoted source costs more than opening the file would. */
const MOST_QUOTED_FAILURES = 6;

/** A tool may count each file or package in turn. Those that counted no failure are then ordinary lines. */
function thinSummaries(sheet: Sheet): void {
  const rows: number[] = [];
  for (let row = 0; row < sheet.size; row++) if (sheet.roles[row] === Role.Summary) rows.push(row);
  if (rows.length <= MOST_SUMMARIES) return;
  for (const row of rows.slice(0, -MOST_SUMMARIES / 2)) {
    if (countsFailure(sheet.texts[row])) sheet.rate(row, Worth.Listed - 1);
    else sheet.roles[row] = Role.Unknown;
  }
}

export function foldFindings(sheet: Sheet): void {
  const findings = hideRestatements(sheet, sheet.findings);
  const failures = findings.filter((finding) => finding.isFailure);
  const items = findings.filter((finding) => finding.isItem && !finding.isFailure);
  const warnings = findings.filter((finding) => !finding.isFailure && !finding.isItem);
  foldFailures(sheet, failures);
  foldFailures(sheet, items);
  // An item right under a failure says where that happened, as the running goroutine does under a panic.
  const explainsFailure = failures.some(({ last }) => last < items[0]?.first && items[0].first - last <= 2);
  budgetItems(sheet, items.slice(Number(explainsFailure)));
  if (warnings.length) foldWarnings(sheet, warnings, failures.length > 0);
  for (const { first, last } of failures.filter((finding) => !finding.foldedInto).slice(MOST_QUOTED_FAILURES)) {
    for (let row = first; row <= last; row++) if (sheet.worths[row] === Worth.Detail) sheet.worths[row] = Worth.Aside;
  }
  thinSummaries(sheet);
}
