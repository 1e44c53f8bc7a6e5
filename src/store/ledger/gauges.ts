// The ledger as metrics. All are gauges, not counters: a loss lowers the saving, and old days leave the ledger.

import { storeSize } from "../gc.ts";
import { readLedger } from "../index.ts";
import { runsIn } from "./runs.ts";
import { type Tally, tally, tallyBy } from "./tally.ts";

const ACTIVE_MS = 3_600_000;

export interface Gauge {
  name: string;
  help: string;
  samples: { labels: Record<string, string>; value: number }[];
}

function plain(name: string, help: string, value: number | null): Gauge {
  return { name, help, samples: value === null ? [] : [{ labels: {}, value }] };
}

function labelled(name: string, help: string, label: string, values: [string, number | null][]): Gauge {
  const samples = values.flatMap(([key, value]) => (value === null ? [] : { labels: { [label]: key }, value }));
  return { name, help, samples };
}

function mishaps(): Promise<{ pluginErrors: number; plugins: number; commands: number }> {
  const query = `
    SELECT total(plugin ->> 'outcome' IN ('error', 'killed')) AS pluginErrors,
      total(plugin ->> 'outcome' = 'killed') AS plugins, count(killed) AS commands
    FROM ledger WHERE plugin IS NOT NULL OR killed IS NOT NULL`;
  return readLedger((db) => db.query(query).get() as Awaited<ReturnType<typeof mishaps>>);
}

export async function readGauges(): Promise<Gauge[]> {
  const runs = await runsIn({});
  const [total, formats] = [tally(runs), tallyBy(runs, (run) => run.format)];
  const byFormat = (name: string, help: string, field: keyof Tally): Gauge =>
    labelled(
      name,
      help,
      "format",
      formats.map((row) => [row.name, row[field]]),
    );
  const since = Date.now() - ACTIVE_MS;
  const sessions = new Set(runs.filter((run) => run.session && run.time >= since).map((run) => run.session));
  const seconds = (ms: number | null): number | null => ms && ms / 1000;
  const { pluginErrors, ...killed } = await mishaps();
  const stored = storeSize();
  return [
    byFormat("tc_outputs", "Outputs in the ledger.", "outputs"),
    byFormat("tc_digests", "Outputs of which text was hidden.", "digests"),
    byFormat("tc_baseline_tokens", "Tokens that the host would have shown without tc.", "baseline"),
    byFormat("tc_saved_tokens", "Tokens saved, net of markers, fetch-backs and reruns. A loss is negative.", "saved"),
    byFormat("tc_fetch_backs", "Times that a reader fetched stored text.", "fetches"),
    byFormat("tc_reruns", "Commands run again soon after a digest, with the same output.", "reruns"),
    plain("tc_fidelity_ratio", "Signal lines kept, of those found.", total.fidelity),
    plain("tc_fetch_back_ratio", "Digests that were followed by a fetch-back or a rerun.", total.fetchBackRate),
    labelled("tc_digest_duration_seconds", "Time that tc spent on an output.", "percentile", [
      ["50", seconds(total.p50Ms)],
      ["95", seconds(total.p95Ms)],
    ]),
    plain("tc_stored_outputs", "Originals in the store.", stored.outputs),
    plain("tc_stored_bytes", "Size of the originals on disk.", stored.bytes),
    plain("tc_active_sessions", "Agent contexts with an output in the last hour.", sessions.size),
    plain("tc_plugin_errors", "Plugin runs that failed or were killed.", pluginErrors),
    labelled("tc_killed_processes", "Plugins and MCP commands that tc killed.", "kind", Object.entries(killed)),
  ];
}
