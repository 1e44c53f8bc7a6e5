// Finds where a table ends and cuts its rows into cells: boxed, aligned or delimited.

export interface TableRow {
  first: number;
  last: number;
  cells: string[];
}

export interface Table {
  first: number;
  last: number;
  /** Empty if it has no header. */
  names: string[];
  rows: TableRow[];
  /** The row without its padding, if nothing is lost by that. */
  squeeze?: (text: string) => string;
}

const RULE = /^[\s|+:=─-╿-]+$/;
const STROKE = /---|===|───|━━━|═══/;
const BAR = /(?<!\\)[|│┃║]/;
const HEADER_WORD = /^[A-Z%#][\w%#/().:+-]*$/;
const COMPLAINT = /^(?:error|warning|fatal|panic|[EW]\d{4})\b:? /i;
const DELIMITERS = ["\t", ",", ";", "|"];
const SAMPLED_ROWS = 100;
const LONGEST_HEADER = 2000;
const MOST_ROWS_IN_A_RECORD = 100;

export const isRule = (text = ""): boolean => RULE.test(text) && STROKE.test(text);

const shortRule = (text: string): string => text.replace(/([-=─━═])\1{3,}/g, "$1$1$1");

/** A table whose cells stand between bars, with its header at `header` and a rule below that. */
export function readBoxed(texts: readonly string[], header: number): Table | undefined {
  if (!BAR.test(texts[header]) || !BAR.test(texts[header + 2] ?? "")) return undefined;
  const cellsOf = (text: string): string[] => text.split(BAR).map((cell) => cell.trim());
  const rows: TableRow[] = [];
  let last = header + 1;
  for (; last + 1 < texts.length && (BAR.test(texts[last + 1]) || isRule(texts[last + 1])); last++) {
    const row = last + 1;
    const previous = rows[rows.length - 1];
    const cells = isRule(texts[row]) ? undefined : cellsOf(texts[row]);
    // psql ends a cell that goes on in the next row with a plus.
    const goesOn = /\+(?:\||$)/.test(texts[row - 1]) && !isRule(texts[row - 1]);
    if (cells && !(previous && goesOn)) rows.push({ first: row, last: row, cells });
    else if (previous && (cells || BAR.test(texts[row + 1] ?? ""))) previous.last = row;
  }
  // Leading blanks may nest a file under its folder, so they stay.
  const squeeze = (text: string): string =>
    isRule(text) ? shortRule(text) : text.replace(/(?<=\S) {2,}(?=[|│┃║]|$)|(?<=.[|│┃║]) {2,}/g, " ").trimEnd();
  return { first: header - Number(isRule(texts[header - 1])), last, names: cellsOf(texts[header]), rows, squeeze };
}

export function isAlignedHeader(text: string): boolean {
  if (text.length > LONGEST_HEADER || !/^\s*[A-Z%#]\S*(?: \S+){0,3}?\s\s|^ +[A-Z]+ /.test(text)) return false;
  const words = text.trim().split(/\s+/);
  const named = words.filter((word) => HEADER_WORD.test(word) && !word.endsWith(":"));
  return words.length >= 2 && named.length >= words.length * 0.75 && !/\d\d/.test(text);
}

/** A profiler's or a benchmark's header is in lower case, and is told by the columns of numbers under it. */
export function headsNumbers(text: string, next: string): boolean {
  return (
    /^\s*[a-z][a-z%_/]*(?: +[a-z][a-z%_/:()]*){2,}$/.test(text) &&
    /^(?: +\d[\d./]*(?:%|[a-zA-Z]{1,2})?){2,} /.test(next)
  );
}

/** Between each two words of the header, the place that is blank in nearly every row, if there is one. */
function guttersOf(header: string, sample: readonly string[]): number[] {
  const gutters: number[] = [];
  for (const { index, 0: blanks } of header.trimEnd().matchAll(/(?<=\S) +/g)) {
    let [best, most] = [-1, sample.length * 0.75];
    for (let at = index; at < index + blanks.length; at++) {
      const count = sample.reduce((sum, text) => sum + Number((text[at] ?? " ") === " "), 0);
      if (count >= most) [best, most] = [at, count];
    }
    if (best >= 0) gutters.push(best);
  }
  return gutters;
}

/** A value that overflows its column pushes the cut to the next blank. */
function cutAt(text: string, gutters: readonly number[]): string[] {
  const cells: string[] = [];
  let from = 0;
  for (const gutter of gutters) {
    const blank = text.indexOf(" ", Math.max(gutter, from));
    const to = blank < 0 ? text.length : blank;
    cells.push(text.slice(from, to).trim());
    from = to;
  }
  cells.push(text.slice(from).trim());
  return cells;
}

/** A table whose cells are padded to line up under the header at `header`. */
export function readAligned(texts: readonly string[], header: number): Table | undefined {
  const start = header + 1 + Number(isRule(texts[header + 1]));
  const near = texts.slice(start, start + SAMPLED_ROWS);
  const end = near.findIndex((text) => !text.trim() || isRule(text));
  const sample = end < 0 ? near : near.slice(0, end);
  const gutters = guttersOf(texts[header], sample);
  if (!gutters.length || !sample.length) return undefined;
  const linesUp = (text = ""): boolean =>
    text.length > gutters[0] && gutters.filter((at) => (text[at] ?? " ") === " ").length * 2 > gutters.length;
  const isRow = (row: number): boolean => {
    if (!texts[row]?.trim() || COMPLAINT.test(texts[row])) return false;
    return linesUp(texts[row]) || linesUp(texts[row + 1]) || texts[row].split(/ {2,}/).length > gutters.length;
  };
  const rows: TableRow[] = [];
  let last = start - 1;
  for (; isRow(last + 1) || isRule(texts[last + 1]); last++) {
    if (!isRule(texts[last + 1]))
      rows.push({ first: last + 1, last: last + 1, cells: cutAt(texts[last + 1], gutters) });
  }
  // One blank tells cells apart only if none but the last is empty or holds one.
  const isPlain = rows.every(({ cells }) => cells.every((cell, at) => at === gutters.length || /^\S+$/.test(cell)));
  const hasGaps = rows.some(({ cells }) => cells.slice(0, -1).includes(""));
  const squeeze = (text: string): string =>
    isRule(text) ? shortRule(text) : text.trimEnd().replace(/(?<=\S) {2,}/g, isPlain ? " " : "  ");
  const names = cutAt(texts[header], gutters);
  // A first row whose cell comes again below it is a record, as in a list of status letters and paths.
  if (start === header + 1 && rows.some(({ cells }) => cells[0] && cells[0] === names[0] && cells[1] !== names[1]))
    return undefined;
  return { first: header, last, names, rows, squeeze: hasGaps ? undefined : squeeze };
}

/** The record that starts at `first`. A quoted cell may hold delimiters and line breaks. */
function delimitedRow(texts: readonly string[], first: number, delimiter: string): TableRow {
  const plain = { first, last: first, cells: texts[first].split(delimiter) };
  if (!texts[first].includes('"')) return plain;
  const { Parser } = require("papaparse") as typeof import("papaparse");
  for (let last = first, record = ""; last < Math.min(texts.length, first + MOST_ROWS_IN_A_RECORD); last++) {
    record += last > first ? ` ${texts[last]}` : texts[last];
    if (last > first && !texts[last].includes('"')) continue;
    const { data, errors } = new Parser({ delimiter, newline: "\n" }).parse(record, 0, false);
    if (!errors.length) return { first, last, cells: data[0] };
    if (errors[0].code !== "MissingQuotes") break;
  }
  return plain;
}

function isHeader(cells: readonly string[]): boolean {
  const names = cells.filter(
    (cell) => /^ ?[\p{L}_#%][^.!?:]{0,50}[.?]?$|^[\w.]+$/u.test(cell) && !/^[\d.]+$|\d{3}/.test(cell),
  );
  return new Set(names).size >= Math.max(2, cells.length * 0.8);
}

function readDelimitedBy(texts: readonly string[], first: number, delimiter: string): Table | undefined {
  const head = delimitedRow(texts, first, delimiter);
  const width = head.cells.length;
  const rows: TableRow[] = [];
  let strays = 0;
  for (let row = head.last + 1; row < texts.length && strays <= 2 + rows.length / 10; row++) {
    if (!texts[row].trim()) continue;
    const record = delimitedRow(texts, row, delimiter);
    if (record.cells.length === width) {
      if (record.cells.some(Boolean)) rows.push(record);
      row = record.last;
    } else strays++;
  }
  const sample = rows.slice(0, SAMPLED_ROWS);
  const hasHeader =
    isHeader(head.cells) && !sample.some(({ cells }) => cells.some((cell, at) => cell && cell === head.cells[at]));
  // Without a header, only tabs say that these are cells and not sentences.
  const isTabbed =
    delimiter === "\t" && width >= 3 && [head, ...sample].every(({ cells }) => /\S$/.test(cells[0]) && cells[1]);
  if (!rows.length || !(hasHeader || isTabbed)) return undefined;
  const last = rows[rows.length - 1].last;
  return { first, last, names: hasHeader ? head.cells : [], rows: hasHeader ? rows : [head, ...rows] };
}

/** CSV, TSV and their kin, from the row `first` on. */
export function readDelimited(texts: readonly string[], first: number): Table | undefined {
  // A statement's arguments are no cells.
  if (texts[first].length > LONGEST_HEADER * 4 || texts[first].endsWith(");")) return undefined;
  const tables = DELIMITERS.filter((delimiter) => texts[first].includes(delimiter)).map((delimiter) =>
    readDelimitedBy(texts, first, delimiter),
  );
  return tables.sort((a, b) => (b?.rows.length ?? 0) - (a?.rows.length ?? 0))[0];
}
