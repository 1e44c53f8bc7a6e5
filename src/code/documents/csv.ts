import Papa from "papaparse";
import { counted } from "../../digest/lines.ts";
import { condensed } from "../text.ts";
import type { Reader } from "../types.ts";

const DELIMITERS = { ",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars" };
const SAMPLED_ROWS = 50;
const MOST_COLUMNS = 200;
const LONGEST_CELL = 40;

const filled = (row: string[]): number => row.filter((cell) => cell.trim()).length;

/** The delimiter under which most of the first rows have the same number of cells, and that number. */
function dialect(text: string): { delimiter: string; width: number } {
  const trials = Object.keys(DELIMITERS).map((delimiter) => {
    const rows = Papa.parse<string[]>(text.slice(0, 1 << 20), { delimiter, preview: SAMPLED_ROWS }).data;
    const byWidth = Map.groupBy(rows.filter(filled), (row) => row.length);
    const [width, agreeing] = [...byWidth].sort((a, b) => b[1].length - a[1].length || b[0] - a[0])[0] ?? [1, []];
    return { delimiter, width, agreement: width > 1 ? agreeing.length : 0 };
  });
  return trials.sort((a, b) => b.agreement - a.agreement || b.width - a.width)[0];
}

/** A table's size, each column with its first value, and the last row, which may be a total. */
export default {
  find(text) {
    const { delimiter, width } = dialect(text);
    let header: string[] | undefined;
    const examples: string[] = [];
    let lastRow: string[] = [];
    const empty: number[] = [];
    const counts = { above: 0, rows: 0, uneven: 0, misquoted: 0 };
    Papa.parse<string[]>(text, {
      delimiter,
      skipEmptyLines: "greedy",
      step({ data: row, errors }) {
        counts.misquoted += Math.min(1, errors.length);
        if (!header) {
          // A title or `sep=;` fills one cell, also where a spreadsheet pads it to the table's width.
          if (filled(row) > Math.min(width - 1, Math.max(1, width / 3))) header = row;
          else counts.above++;
          return;
        }
        counts.rows++;
        lastRow = row;
        if (row.length !== header.length) counts.uneven++;
        for (let column = 0; column < Math.min(header.length, MOST_COLUMNS); column++) {
          const cell = row[column]?.trim();
          if (cell) examples[column] ??= cell;
          else empty[column] = (empty[column] ?? 0) + 1;
        }
      },
    });
    if (!header) return { found: [], facts: ["no header row"] };

    const columns = header.flatMap((name, index) => {
      if (!name.trim() && examples[index] === undefined) return [];
      const example = examples[index] === undefined ? "" : `, first ${condensed(examples[index], LONGEST_CELL)}`;
      const gaps = empty[index] ? `, ${empty[index]} empty` : "";
      return [`column ${index + 1}: ${condensed(name, LONGEST_CELL * 2)}${example}${gaps}`];
    });
    const separator = DELIMITERS[delimiter as keyof typeof DELIMITERS];
    const facts = [
      `${counted(counts.rows, "rows")} below the header, ${counted(columns.length, "columns")}, separated by ${separator}`,
      counts.above && `${counted(counts.above, "rows")} above the header`,
      counts.uneven && `${counted(counts.uneven, "rows")} with another number of cells than the header`,
      counts.misquoted && `${counted(counts.misquoted, "rows")} with a misplaced quote, so the counts may be off`,
      ...columns.slice(0, MOST_COLUMNS),
      counts.rows > 1 && `last row: ${condensed(Papa.unparse([lastRow]), LONGEST_CELL * 4)}`,
      columns.length > MOST_COLUMNS && counted(columns.length - MOST_COLUMNS, "more columns"),
    ];
    return { found: [], facts: facts.filter((fact) => typeof fact === "string") };
  },
} satisfies Reader;
