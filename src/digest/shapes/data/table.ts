// Tables: CSV and TSV, aligned columns, and boxes.
import { rowsFrom } from "../../lines.ts";
import { tokensIn } from "../../scan/scanned-lines.ts";
import { type Unit, unitOf } from "../../unit.ts";
import type { Claim, Shape, ShapeInput } from "../index.ts";
import { choicesIn, unitsOfChoices } from "./choices.ts";
import { isMainContent, isReport } from "./claim.ts";
import { childrenOf, Datum, listOf } from "./datum.ts";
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
/** In a table that is not shown whole, a row is clipped to this many characters. */
const CLIPPED_WIDTH = 2000;

function tableAt({ texts }: ShapeInput, row: number, isAfterBreak: boolean): Table | undefined {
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

function findTables(input: ShapeInput): Table[] {
  const { texts } = input;
  const tables: Table[] = [];
  for (let row = 0, end = -1; row < input.texts.length - FEWEST_RECORDS; row++) {
    if (!input.isFree(row)) continue;
    const table = tableAt(input, row, row < LEAD_ROWS || !texts[row - 1] || row === end + 1);
    if (!table || table.rows.length < FEWEST_RECORDS) continue;
    // The rule above its header may have closed the table before it.
    table.first = Math.max(table.first, end + 1);
    if (FOOTER.test(texts[table.last + 1] ?? "")) table.last++;
    if (table.rows.every(({ first }) => input.isFree(first))) tables.push(table);
    row = end = table.last;
  }
  return tables;
}

function addRun({ texts }: ShapeInput, root: Datum, { first, names, rows, squeeze }: Table): void {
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

function rowUnits({ texts }: ShapeInput, { first, last, squeeze }: Table, run: Datum, isWhole: boolean): Unit[] {
  const inRecords = new Set(isWhole ? [] : childrenOf(run).flatMap((record) => rowsFrom(record.first, record.last)));
  // Whatever is not a record stays: the header, totals, the footer and stray lines.
  return rowsFrom(first, last).map((row) =>
    unitOf([row], "value", inRecords.has(row) || (!isWhole && !texts[row].trim()) ? "hidden" : "complete", {
      owner: NAME,
      prior: 1,
      forms: squeeze && [squeeze(texts[row]) || " "],
      width: isWhole ? undefined : CLIPPED_WIDTH,
    }),
  );
}

function read(input: ShapeInput): Claim | undefined {
  const found = findTables(input);
  const tokensOf = (tables: readonly Table[]): number =>
    tables.reduce((sum, { first, last }) => sum + tokensIn(input.lines, first, last), 0);
  const rows = found.reduce((sum, { first, last }) => sum + last - first + 1, 0);
  // A coverage table is the one table that a passing test run prints to be read.
  const isCoverage = ({ names }: Table): boolean => !input.options.exitCode && COVERAGE.test(names.join(" "));
  // A tool that reports on tests or code may have other commands, which print little but a table.
  const isAllThereIs = !input.options.exitCode && tokensOf(found) > input.lines.totalTokens * NEARLY_ALL;
  const isData = isReport(input) ? isAllThereIs : found.length && isMainContent(input, rows, tokensOf(found));
  const tables = isData ? found : found.filter(isCoverage);
  if (!tables.length) return undefined;
  const root = listOf();
  for (const table of tables) addRun(input, root, table);
  const choices = choicesIn(input, root, tokensOf(tables), true);
  const runs = childrenOf(root);
  const units = tables.flatMap((table, index) => rowUnits(input, table, runs[index], !choices));
  if (!choices) return { units };
  const rowsFor = (datum: Datum, chars: number): number[] => {
    const records = !chars ? [] : datum.isList ? childrenOf(datum) : [datum];
    return records.flatMap(({ first, last }) => rowsFrom(first, last));
  };
  const values = unitsOfChoices(NAME, choices, input.claimed.length, { rowsFor, tokensFor: () => 0 });
  const notes = tables.flatMap(({ first, last }, index) => {
    const text = runs[index].tally;
    return text ? [{ text, first, last }] : [];
  });
  return { units: [...units, ...values], notes };
}

export const table: Shape = { name: NAME, read };
