import { Command, Option } from "clipanion";
import { discover } from "../../../conversation/transcripts/index.ts";
import { localTime } from "../../../store/ledger/format.ts";
import { priceOf } from "../../../store/ledger/prices.ts";
import { UserError } from "../../../system/errors.ts";
import { CAVEAT, discoveryText } from "../discover-text.ts";
import { emit } from "../io.ts";
import { wholeNumber } from "../options.ts";

const HOURS = { h: 1, d: 24, w: 168 };
const HOUR_MS = 3_600_000;
const USUAL_SINCE = "30d";
const TABLE_ROWS = 10;

/** The time that `--since` names. A date starts at local midnight. */
function timeOf(since: string): number {
  const [, count, unit] = /^(\d{1,5}) ?([hdw])$/.exec(since) ?? [];
  if (count) return Math.max(0, Date.now() - Number(count) * HOURS[unit as keyof typeof HOURS] * HOUR_MS);
  if (since === "all") return 0;
  const time = Date.parse(`${since}T00:00`);
  if (time && localTime(time).slice(0, 10) === since) return time;
  throw new UserError(`--since takes an age such as 12h, 7d or 2w, a date such as 2027-01-31, or all, not "${since}".`);
}

class DiscoverCommand extends Command {
  static override paths = [["discover"]];
  static override usage = Command.Usage({
    category: "The ledger and conversations",
    description: "Estimate what tc would have saved in your transcripts",
    details:
      "Replays Claude Code and Codex transcripts through the pipeline, and stores and records nothing. Without paths it reads this project's sessions of the last 30 days from the clients' own folders. Given paths are read in full.",
    examples: [
      ["This project", "$0 discover"],
      ["Every project, last week", "$0 discover --all --since 7d"],
      ["Given transcripts, for a program", "$0 discover ~/saved-sessions --json"],
    ],
  });

  since = Option.String("--since", { description: "An age (12h, 7d, 2w), a date (2027-01-31), or all" });
  project = Option.Boolean("--project", false, { description: "Only this project, also in given paths" });
  all = Option.Boolean("--all", false, { description: "Every project" });
  limit = Option.String("--limit", { description: `At most this many rows in a table (${TABLE_ROWS})` });
  price = Option.String("--price", { description: "Dollars for a million uncached input tokens, for an estimate" });
  model = Option.String("--model", { description: "Estimate at this model's list price" });
  json = Option.Boolean("--json", false, { description: "Print every figure as JSON" });
  given = Option.Rest({ name: "path" });

  async execute(): Promise<void> {
    if (this.project && this.all) throw new UserError("Ask for --project or --all, not both.");
    const paths = this.given;
    const since = timeOf(this.since?.trim().toLowerCase() || (paths.length ? "all" : USUAL_SINCE));
    const [limit, price] = [wholeNumber("--limit", this.limit) ?? TABLE_ROWS, priceOf(this.price, this.model)];
    const isForProject = this.project || !(this.all || paths.length);
    const found = await discover({ paths, since, cwd: isForProject ? process.cwd() : undefined });
    const { transcripts, skipped, weighted } = found;
    if (paths.length && !(transcripts.claude + transcripts.codex + skipped.outOfScope)) {
      throw new UserError(`No Claude Code or Codex transcript could be read in ${paths.join(", ")}.`);
    }
    const money = price && { ...price, usd: (weighted.saved * price.usdPerMillion) / 1e6 };
    const scope = `${isForProject ? "this" : "every"} project${since ? `, since ${localTime(since)}` : ""}`;
    if (this.json) emit(`${JSON.stringify({ scope, caveat: CAVEAT, ...found, money })}\n`);
    else emit(discoveryText(found, scope, limit, money));
  }
}

export default [DiscoverCommand];
