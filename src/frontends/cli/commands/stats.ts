import { Command, Option } from "clipanion";
import { ledgerRuns, type Stats, statsOf, whyNotRecording } from "../../../store/ledger/index.ts";
import { priceOf } from "../../../store/ledger/prices.ts";
import { GROUPINGS, type Grouping } from "../../../store/ledger/tally.ts";
import { UserError } from "../../../system/errors.ts";
import { emit, STDERR, write } from "../io.ts";
import { choiceOf, wholeNumber } from "../options.ts";
import { groupTable, overview, runTable } from "../stats-text.ts";

const TABLES = [...GROUPINGS, "run"] as const;
type Table = Grouping | "run";

const DEFAULT_DAYS = 30;
const OVERVIEW_ROWS = 5;
const RECENT_RUNS = 20;

class StatsCommand extends Command {
  static override paths = [["stats"]];
  static override usage = Command.Usage({
    category: "The ledger and conversations",
    description: "Show the tokens saved, net of what digests cost",
    details: "Savings count against what the host would have shown, less markers, fetch-backs and reruns.",
    examples: [
      [`The last ${DEFAULT_DAYS} days`, "$0 stats"],
      ["This project, with an estimate in dollars", "$0 stats --project --price 3"],
      ["Recent decisions and their reasons", "$0 stats --by run"],
      ["For a spreadsheet", "$0 stats --by command --csv > commands.csv"],
    ],
  });

  days = Option.String("--days", { description: `How many days, today included (${DEFAULT_DAYS})` });
  project = Option.Boolean("--project", false, { description: "Only this project" });
  by = Option.String("--by", { description: `One table in full: ${TABLES.join(", ")}` });
  limit = Option.String("--limit", { description: "At most this many rows in a table" });
  price = Option.String("--price", { description: "Dollars for a million input tokens, for an estimate" });
  model = Option.String("--model", { description: "Estimate at this model's list price" });
  json = Option.Boolean("--json", false, { description: "Print every figure as JSON" });
  csv = Option.Boolean("--csv", false, { description: "Print one table as CSV: by day, unless --by names another" });

  async execute(): Promise<void> {
    if (this.json && this.csv) throw new UserError("Ask for --json or --csv, not both.");
    const days = wholeNumber("--days", this.days) ?? DEFAULT_DAYS;
    const [by, limit] = [choiceOf("--by", this.by, TABLES), wholeNumber("--limit", this.limit)];
    const price = priceOf(this.price, this.model);
    const runs = await ledgerRuns({ days, cwd: this.project ? process.cwd() : undefined });
    const listed = by !== "run" ? OVERVIEW_ROWS : this.csv ? runs.length : RECENT_RUNS;
    const stats = await statsOf(runs, { price, limit: limit ?? listed });
    const pause = whyNotRecording();
    if (pause) write(STDERR, `${pause}\n`);

    const scope = `${days === 1 ? "today" : `the last ${days} days`}, ${this.project ? "this" : "every"} project`;
    if (this.json) emit(`${JSON.stringify({ days, ...stats })}\n`);
    else if (this.csv) emit((await import("../stats-csv.ts")).csvOf(stats, by ?? "day", limit));
    else
      emit(
        runs.length ? `Tool output of ${scope}\n\n${text(stats, by, limit)}` : `Nothing is recorded for ${scope}.\n`,
      );
  }
}

function text(stats: Stats, by: Table | undefined, limit: number | undefined): string {
  if (!by) return overview(stats, limit ?? OVERVIEW_ROWS);
  return by === "run" ? runTable("Recent", stats.recent) : groupTable(by, stats.by[by], limit);
}

export default [StatsCommand];
