import type { Run } from "./runs.ts";

export const GROUPINGS = ["day", "format", "command", "agent", "project", "reason"] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** Sums over some runs. A share is null where there is nothing to take it of. */
export interface Tally {
  outputs: number;
  /** Outputs of which text was hidden. */
  digests: number;
  /** Outputs that cost more than they would have without tc, and by how much. */
  losses: number;
  lostTokens: number;
  original: number;
  baseline: number;
  sent: number;
  fetches: number;
  fetchTokens: number;
  reruns: number;
  rerunTokens: number;
  saved: number;
  /** `saved` as a share of `baseline`: of tool output, not of the bill. */
  reduction: number | null;
  /** Signal lines kept, of those found. */
  fidelity: number | null;
  /** Digests that were followed by a fetch-back or a rerun. */
  fetchBackRate: number | null;
  p50Ms: number | null;
  p95Ms: number | null;
}

export interface Row extends Tally {
  name: string;
}

export const shareOf = (part: number, whole: number): number | null => (whole ? part / whole : null);

export function tally(runs: readonly Run[]): Tally {
  const sums = { outputs: 0, digests: 0, losses: 0, lostTokens: 0, original: 0, baseline: 0, sent: 0 };
  const costs = { fetches: 0, fetchTokens: 0, reruns: 0, rerunTokens: 0, saved: 0 };
  let [kept, found, wentBack] = [0, 0, 0];
  const durations: number[] = [];
  for (const run of runs) {
    if (run.reason !== "fetch") sums.outputs++;
    if (run.hides) sums.digests++;
    if (run.hides && run.fetches + run.reruns > 0) wentBack++;
    if (run.saved < 0) sums.losses++;
    if (run.durationMs !== null) durations.push(run.durationMs);
    sums.lostTokens -= Math.min(0, run.saved);
    sums.original += run.original;
    sums.baseline += run.baseline;
    sums.sent += run.sent;
    costs.fetches += run.fetches;
    costs.fetchTokens += run.fetchTokens;
    costs.reruns += run.reruns;
    costs.rerunTokens += run.rerunTokens;
    costs.saved += run.saved;
    kept += run.signalKept;
    found += run.signalFound;
  }
  const sorted = new Float64Array(durations).sort();
  const percentile = (rank: number): number | null => sorted[Math.ceil(sorted.length * rank) - 1] ?? null;
  return {
    ...sums,
    ...costs,
    reduction: shareOf(costs.saved, sums.baseline),
    fidelity: shareOf(kept, found),
    fetchBackRate: shareOf(wentBack, sums.digests),
    p50Ms: percentile(0.5),
    p95Ms: percentile(0.95),
  };
}

/** A row for each name, the largest saving first. */
export function tallyBy(runs: readonly Run[], nameOf: (run: Run) => string): Row[] {
  const rows = Array.from(Map.groupBy(runs, nameOf), ([name, group]) => ({ name, ...tally(group) }));
  return rows.sort((a, b) => b.saved - a.saved || b.outputs - a.outputs);
}

/** The rows that matter most: the latest days, or else the largest savings. */
export function firstRows(grouping: Grouping, rows: readonly Row[], limit = Infinity): Row[] {
  return grouping === "day" ? rows.slice(-limit) : rows.slice(0, limit);
}
