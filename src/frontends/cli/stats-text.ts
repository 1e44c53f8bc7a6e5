// `tc stats` for a terminal.

import { oneLine } from "../../digest/lines.ts";
import {
  formatBaseline,
  formatCount,
  formatCounted,
  formatDollars,
  formatMs,
  formatShare,
  formatSigned,
  localTime,
  outcomeOf,
  titleOf,
} from "../../store/ledger/format.ts";
import type { Run, Stats } from "../../store/ledger/index.ts";
import { firstRows, type Grouping, type Row } from "../../store/ledger/tally.ts";
import { bars } from "./bars.ts";
import { table } from "./columns.ts";

const CHART_DAYS = 14;
const CHART_WIDTH = 20;
const LONGEST_NAME = 40;

/** A reduction is never printed without the two figures that say what it cost. */
export function groupTable(grouping: Grouping, rows: readonly Row[], limit?: number): string {
  const shown = firstRows(grouping, rows, limit);
  const chart =
    grouping === "day"
      ? bars(
          shown.map((row) => row.saved),
          CHART_WIDTH,
        )
      : [];
  const heading = [`By ${grouping}`, "outputs", "saved", "reduction", "fidelity", "fetch-back", ""];
  const cells = shown.map((row, index) => [
    oneLine(row.name, grouping === "project" ? Infinity : LONGEST_NAME),
    formatCount(row.outputs),
    formatSigned(row.saved),
    ...[row.reduction, row.fidelity, row.fetchBackRate].map(formatShare),
    chart[index] ?? "",
  ]);
  const left = rows.length - shown.length;
  const rest = left ? `[${left} more: tc stats --by ${grouping}]\n` : "";
  return table([heading, ...cells], (column) => column > 0 && column < heading.length - 1) + rest;
}

export function runTable(title: string, runs: readonly Run[]): string {
  const cells = runs.map((run) => [
    localTime(run.time),
    formatBaseline(run),
    formatSigned(run.saved),
    run.id ?? "-",
    outcomeOf(run),
    oneLine(titleOf(run), LONGEST_NAME),
  ]);
  return table([[title, "without tc", "saved", "id", "outcome", "command"], ...cells], (at) => at === 1 || at === 2);
}

function totals({ total, estimate }: Stats): string {
  const { outputs, digests, losses, saved } = total;
  const rows = [
    [
      "Without tc",
      formatCount(total.baseline),
      `tokens that the host would have shown, of ${formatCount(total.original)}`,
    ],
    ["Sent", formatCount(total.sent), `${formatCounted(outputs, "outputs")}, ${formatCount(digests)} with text hidden`],
    ["Fetch-backs", formatCount(total.fetchTokens), formatCounted(total.fetches, "calls")],
    ["Reruns", formatCount(total.rerunTokens), formatCounted(total.reruns, "calls")],
    [
      saved < 0 ? "Net LOSS" : "Net saved",
      formatSigned(saved),
      `after ${formatCount(total.lostTokens)} lost on ${formatCounted(losses, "outputs")}`,
    ],
    ["Reduction", formatShare(total.reduction), "of this tool output, not of the bill"],
    ["Fidelity", formatShare(total.fidelity), "of failure and summary lines were kept"],
    ["Fetch-back rate", formatShare(total.fetchBackRate), "of digests were fetched back or rerun"],
    ["Time", formatMs(total.p50Ms), `p50; p95 ${formatMs(total.p95Ms)}`],
  ];
  if (estimate) {
    const amount = formatDollars(estimate.usd);
    rows.push([
      "Estimate",
      amount,
      `as uncached input, once, at $${estimate.usdPerMillion} a million (${estimate.source})`,
    ]);
  }
  return table(rows, (column) => column === 1);
}

export function overview(stats: Stats, limit: number): string {
  const sections = [
    totals(stats),
    groupTable("day", stats.by.day, CHART_DAYS),
    groupTable("format", stats.by.format, limit),
    groupTable("command", stats.by.command, limit),
    stats.largestSavings.length && runTable("Largest savings", stats.largestSavings),
    stats.largestLosses.length && runTable("Largest losses", stats.largestLosses),
  ];
  return sections.filter(Boolean).join("\n");
}
