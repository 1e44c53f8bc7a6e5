/**
 * Reads the ledger. `ledgerRuns` turns the store's records into `Run`s, each with what it would have cost without tc
 * and all that it cost with it. Every figure, in `tc stats`, the dashboard and the metrics, is a `Tally` of those.
 */
import { loadSettings } from "../../config/settings.ts";
import type { Gauge } from "./gauges.ts";
import type { Run, Scope } from "./runs.ts";
import type { Stats, StatsOptions } from "./stats.ts";

export type { Gauge, Run, Scope, Stats };

/** A sentence for the user, if the settings keep new records out of the ledger. */
export function whyNotRecording(): string | undefined {
  const { ledger, store } = loadSettings();
  return ledger && store ? undefined : `Nothing new is recorded: the setting ${store ? "ledger" : "store"} is off.`;
}

/** Each recorded output with its costs, oldest first. */
export async function ledgerRuns(scope: Scope = {}): Promise<Run[]> {
  return (await import("./runs.ts")).runsIn(scope);
}

/** The totals and breakdowns of these runs. */
export async function statsOf(runs: readonly Run[], options?: StatsOptions): Promise<Stats> {
  return (await import("./stats.ts")).summarise(runs, options);
}

/** The ledger and the store as metrics. */
export async function ledgerGauges(): Promise<Gauge[]> {
  return (await import("./gauges.ts")).readGauges();
}
