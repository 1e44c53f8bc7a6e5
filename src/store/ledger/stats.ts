import { commandName } from "./command-name.ts";
import { localTime } from "./format.ts";
import type { Price } from "./prices.ts";
import { midnight, type Run } from "./runs.ts";
import { type Grouping, type Row, type Tally, tally, tallyBy } from "./tally.ts";

export interface StatsOptions {
  price?: Price;
  /** How many runs each list holds. */
  limit?: number;
}

export interface Stats {
  total: Tally;
  /** The net saving as uncached input, paid for once. */
  estimate?: Price & { usd: number };
  /** Days are in order and have no holes. The others have the largest saving first. */
  by: Record<Grouping, Row[]>;
  largestSavings: Run[];
  largestLosses: Run[];
  /** Newest first. */
  recent: Run[];
}

function byDay(runs: readonly Run[]): Row[] {
  const rows: Row[] = [];
  for (let next = 0, day = midnight(0, runs[0]?.time); next < runs.length; day = midnight(-1, day)) {
    const [first, end] = [next, midnight(-1, day)];
    while (runs[next]?.time < end) next++;
    rows.push({ name: localTime(day).slice(0, 10), ...tally(runs.slice(first, next)) });
  }
  return rows;
}

function byCommand(runs: readonly Run[]): Row[] {
  const names = new Map<string, string>();
  return tallyBy(runs, ({ command, via }) => (command ? names.getOrInsertComputed(command, commandName) : `(${via})`));
}

/** The runs that score highest, and above 0. */
function top(runs: readonly Run[], limit: number, score: (run: Run) => number): Run[] {
  const least = Math.max(1, Float64Array.from(runs, score).sort().at(-limit) ?? 1);
  const best = runs.filter((run) => score(run) >= least);
  return best.sort((a, b) => score(b) - score(a)).slice(0, limit);
}

/** `runs` are oldest first. */
export function summarise(runs: readonly Run[], { price, limit = 5 }: StatsOptions = {}): Stats {
  const total = tally(runs);
  return {
    total,
    estimate: price && { usd: (total.saved * price.usdPerMillion) / 1e6, ...price },
    by: {
      day: byDay(runs),
      format: tallyBy(runs, (run) => run.format),
      command: byCommand(runs),
      agent: tallyBy(runs, (run) => run.via),
      project: tallyBy(runs, (run) => run.project),
      reason: tallyBy(runs, (run) => (run.isRerun ? "rerun" : run.reason)),
    },
    largestSavings: top(runs, limit, (run) => run.saved),
    largestLosses: top(runs, limit, (run) => -run.saved),
    recent: runs.slice(-limit).reverse(),
  };
}
