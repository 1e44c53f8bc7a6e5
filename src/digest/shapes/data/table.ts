// Tables: CSV and TSV, aligned columns, and boxes.
import { type Sheet, Worth } from "../../sheet.ts";
import type { Shape } from "../index.ts";
import { hideRows, isFree, isMainContent, isReport, noteTally, showRows, tokensIn } from "./claim.ts";
import { childrenOf, Datum, Keep, listOf } from "./datum.ts";
import { plan } from "./plan.ts";
import {
  headsNumbers,
  isAlignedHeader,
  isRule,
  readAligned,
  readBoxed,
  readDelimited,
  type Table,
} from "./table-reader.ts";

const NAME = "table";
const NEARLY_ALL = 0.95;
const FEWEST_RECORDS = 8;
/** A header with no rule under it is looked for only this near the top, or after a blank line. */
const LEAD_ROWS = 8;
const FOOTER = /^(?:\(\d+ \p{L}+\)|\d+ rows? (?:in set|selected).*)$/u;
const TOTAL = /^[\s|│"]*(?:(?:grand )?totals?|all files|sum)\b/i;
const COVERAGE = /\b(?:Stmts|Cover(?:age)?)\b/;
/** A row is clipped to this many characters only where the plan had no room for all of it. */
const CLIPPED_WIDTH = 600;

function tableAt({ texts }: Sheet, row: number, isAfterBreak: boolean): Table | undefined {
  const code = texts[row + 1]?.charCodeAt(1);
  const mayBeRule = code === 45 || code === 43 || code === 61 || code === 58 || code === 32 || code >= 0x2500;
  if (mayBeRule && isRule(texts[row + 1]) && texts[row].trim() && !isRule(texts[row]))
    return readBoxed(texts, row) ?? readAligned(texts, row);
  if (!isAfterBreak) return undefined;
  if (headsNumbers(texts[row], texts[row + 1])) return readAligned(texts, row);
  const delimited = row < LEAD_ROWS ? readDelimited(texts, row) : undefined;
  if (delimited && delimited.rows.length >= FEWEST_RECORDS) return delimited;
  return isAlignedHeader(texts[row]) ? readAligned(texts, row) : undefined;
}

function findTables(sheet: Sheet): Table[] {
  const { texts } = sheet;
  const tables: Table[] = [];
  for (let row = 0, end = -1; row < sheet.size - FEWEST_RECORDS; row++) {
    if (!isFree(sheet, row)) continue;
    const table = tableAt(sheet, row, row < LEAD_ROWS || !texts[row - 1] || row === end + 1);
    if (!table || table.rows.length < FEWEST_RECORDS) continue;
    if (FOOTER.test(texts[table.last + 1] ?? "")) table.last++;
    if (table.rows.every(({ first }) => isFree(sheet, first))) tables.push(table);
    row = end = table.last;
  }
  return tables;
}

function addRun({ texts }: Sheet, root: Datum, { first, names, rows, squeeze }: Table): void {
  const run = listOf(first, root);
  const sample = rows.slice(0, 50).map((row) => texts[row.first]);
  const squeezed = squeeze ? sample.map(squeeze).join("").length / sample.join("").length : 1;
  for (const { first, last, cells } of rows) {
    if (TOTAL.test(texts[first]) && (first === rows[0].first || last >= rows[rows.length - 1].first - 1)) continue;
    const record = new Datum(run, "", first);
    record.last = last;
    for (let row = first; row <= last; row++) record.size += texts[row].length * squeezed + 1;
    for (let at = 0; at < cells.length; at++)
      new Datum(record, names[at] || `column ${at + 1}`, first).value = cells[at];
    run.size += record.size;
  }
  root.size += run.size;
}

function markTable(sheet: Sheet, table: Table, run: Datum, isWhole: boolean): void {
  const { texts } = sheet;
  const { first, last, squeeze } = table;
  sheet.claim(first, last, NAME);
  // Whatever is not a record stays: the header, totals, the footer and stray lines.
  showRows(sheet, first, last);
  const hidden = isWhole || run.keep === Keep.Whole ? [] : childrenOf(run).filter(({ keep }) => !keep);
  for (const record of hidden) {
    let end = record.last;
    while (end < last && !texts[end + 1].trim()) end++;
    hideRows(sheet, record.first, end);
  }
  for (const record of childrenOf(run)) if (record.keep === Keep.Part) sheet.widths.set(record.first, CLIPPED_WIDTH);
  if (hidden.length) noteTally(sheet, run.tally, first, last);
  for (let row = first; squeeze && row <= last; row++)
    if (sheet.worths[row] === Worth.Listed) sheet.forms.set(row, squeeze(texts[row]));
}

function mark(sheet: Sheet): void {
  const found = findTables(sheet);
  const tokensOf = (tables: readonly Table[]): number =>
    tables.reduce((sum, { first, last }) => sum + tokensIn(sheet, first, last), 0);
  const rows = found.reduce((sum, { first, last }) => sum + last - first + 1, 0);
  // A coverage table is the one table that a passing test run prints to be read.
  const isCoverage = ({ names }: Table): boolean => !sheet.options.exitCode && COVERAGE.test(names.join(" "));
  // A tool that reports on tests or code may have other commands, which print little but a table.
  const isAllThereIs = !sheet.options.exitCode && tokensOf(found) > sheet.page.totalTokens * NEARLY_ALL;
  const isData = isReport(sheet) ? isAllThereIs : found.length && isMainContent(sheet, rows, tokensOf(found));
  const tables = isData ? found : found.filter(isCoverage);
  if (!tables.length) return;
  const root = listOf();
  for (const table of tables) addRun(sheet, root, table);
  plan(sheet, root, tokensOf(tables), true);
  tables.forEach((table, index) => {
    markTable(sheet, table, childrenOf(root)[index], root.keep === Keep.Whole);
  });
}

export const table: Shape = { name: NAME, mark };
