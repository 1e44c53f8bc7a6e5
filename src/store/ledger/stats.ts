import { dayOf, nameIn } from "./groups.ts";
import { type Estimate, estimateOf, type Price } from "./prices.ts";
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
  estimate?: Estimate;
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
    rows.push({ name: dayOf(day), ...tally(runs.slice(first, next)) });
  }
  return rows;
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
    estimate: estimateOf(runs, price),
    by: {
      day: byDay(runs),
      format: tallyBy(runs, nameIn("format")),
      command: tallyBy(runs, nameIn("command")),
      agent: tallyBy(runs, nameIn("agent")),
      project: tallyBy(runs, nameIn("project")),
      reason: tallyBy(runs, nameIn("reason")),
    },
    largestSavings: top(runs, limit, (run) => run.saved),
    largestLosses: top(runs, limit, (run) => -run.saved),
    recent: runs.slice(-limit).reverse(),
  };
}
