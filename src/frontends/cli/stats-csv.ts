import Papa from "papaparse";
import type { Run, Stats } from "../../store/ledger/index.ts";
import { firstRows, type Grouping } from "../../store/ledger/tally.ts";

/** What a spreadsheet may take for a formula, in full-width signs too, and also after it has trimmed the cell. */
const FORMULA = /^(?:\s*[-=+@\uff0d\uff1d\uff0b\uff20]|[\t\r\n])/;

const RUN_FIELDS = [
  "project",
  "via",
  "command",
  "exitCode",
  "format",
  "reason",
  "id",
  "isRerun",
  "original",
  "baseline",
  "sent",
  "fetches",
  "fetchTokens",
  "reruns",
  "rerunTokens",
  "saved",
  "signalKept",
  "signalFound",
  "durationMs",
] as const satisfies (keyof Run)[];

function runCells({ recent }: Stats): unknown[][] {
  const cells = recent.map((run) => [new Date(run.time).toISOString(), ...RUN_FIELDS.map((field) => run[field])]);
  return [["time", ...RUN_FIELDS], ...cells];
}

function groupCells({ total, by }: Stats, grouping: Grouping, limit?: number): unknown[][] {
  return [[grouping, ...Object.keys(total)], ...firstRows(grouping, by[grouping], limit).map(Object.values)];
}

/** One table with its header. Text that could run as a formula gets a leading apostrophe; numbers stay numbers. */
export function csvOf(stats: Stats, table: Grouping | "run", limit?: number): string {
  const cells = table === "run" ? runCells(stats) : groupCells(stats, table, limit);
  return `${Papa.unparse(cells, { escapeFormulae: FORMULA })}\r\n`;
}
