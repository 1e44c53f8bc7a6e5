import { html } from "hono/html";
import { oneLine } from "../../../digest/lines.ts";
import { formatCount, formatCounted, formatDollars, formatMs, formatShare } from "../../../store/ledger/format.ts";
import { ledgerRuns, type Run, type Stats, statsOf, whyNotRecording } from "../../../store/ledger/index.ts";
import { priceOf } from "../../../store/ledger/prices.ts";
import type { Grouping, Row } from "../../../store/ledger/tally.ts";
import { dayChart } from "./chart.ts";
import { figure, type Html, linkTo, page, periods, saving, scrolling } from "./layout.ts";
import { capitalised, runTable } from "./runs.ts";

const TABLES: readonly Grouping[] = ["command", "format", "agent", "project"];
const GROUPS_SHOWN = 5;
const RECENT_SHOWN = 10;
const LARGEST_SHOWN = 5;
const LONGEST_NAME = 80;
/** Records are kept no longer. */
const LONGEST_CHART = 91;

function totals({ total, estimate }: Stats): Html {
  const [baseline, sent, back] = [total.baseline, total.sent, total.fetchTokens + total.rerunTokens].map(formatCount);
  const digests = formatCounted(total.digests, "digests");
  return html`<dl class="figures">
    ${figure(total.saved < 0 ? "Net tokens lost" : "Net tokens saved", saving(total.saved), `${baseline} without tc, less ${sent} sent and ${back} fetched or rerun`)}
    ${estimate && figure("Estimate", formatDollars(estimate.usd), `as uncached input, once, at $${estimate.usdPerMillion} a million`)}
    ${figure("Reduction", formatShare(total.reduction), "a share of this tool output, not of the bill")}
    ${figure("Fidelity", formatShare(total.fidelity), "of failure and summary lines were kept")}
    ${figure("Fetch-back rate", formatShare(total.fetchBackRate), `of ${digests} led to a fetch-back or a rerun`)}
    ${figure("Median time", formatMs(total.p50Ms), `p95 is ${formatMs(total.p95Ms)}, over ${formatCounted(total.outputs, "outputs")}`)}
  </dl>
  <p class="muted">${estimate ? `The price: ${estimate.source}.` : html`For an estimate in money, set the dollars for a million input tokens: <code>tc config set price 3</code>`}</p>`;
}

function groupTable(grouping: Grouping, rows: readonly Row[], days: number): Html {
  const line = (row: Row): Html => html`<tr>
    <th scope="row"><a href="${linkTo("runs", { days, [grouping]: row.name })}">${oneLine(row.name, LONGEST_NAME)}</a></th>
    <td class="wide">${formatCount(row.outputs)}</td><td>${saving(row.saved)}</td>
    ${[row.reduction, row.fidelity, row.fetchBackRate].map((share) => html`<td>${formatShare(share)}</td>`)}
  </tr>`;
  const table = html`<table>
    <thead><tr><th>${capitalised(grouping)}</th><th class="wide">Outputs</th><th>Saved</th><th>Reduction</th><th>Fidelity</th><th>Fetch-back</th></tr></thead>
    <tbody>${rows.map(line)}</tbody>
  </table>`;
  return scrolling(`Figures by ${grouping}`, table);
}

function folded(summary: string, table: Html): Html {
  return html`<details><summary>${summary}</summary>${table}</details>`;
}

function groups(grouping: Grouping, rows: readonly Row[], days: number): Html {
  const rest = rows.slice(GROUPS_SHOWN);
  return html`<section>
    <h2>By ${grouping}</h2>${groupTable(grouping, rows.slice(0, GROUPS_SHOWN), days)}
    ${rest.length > 0 && folded(`${formatCount(rest.length)} more`, groupTable(grouping, rest, days))}
  </section>`;
}

function report(stats: Stats, days: number): Html {
  const { by, recent, largestSavings, largestLosses } = stats;
  const some = (title: string, runs: readonly Run[], show?: string): Html | false =>
    runs.length > 0 &&
    html`<section>
      <div class="title"><h2>${title}</h2><a href="${linkTo("runs", { days, show })}">All ${show ?? "runs"}</a></div>${runTable(title, runs)}
    </section>`;
  const chart = html`<section>
    <h2>Net tokens saved by day</h2>${dayChart(by.day, Math.min(days, LONGEST_CHART))}${folded("As a table", groupTable("day", by.day, days))}
  </section>`;
  return html`${totals(stats)}${days > 1 && chart}
    <div class="pair">${TABLES.map((grouping) => groups(grouping, by[grouping], days))}</div>
    ${some("Recent runs", recent)}
    ${some("Largest savings", largestSavings.slice(0, LARGEST_SHOWN), "savings")}
    ${some("Largest losses", largestLosses.slice(0, LARGEST_SHOWN), "losses")}`;
}

export async function overviewPage(days: number): Promise<Html> {
  const runs = await ledgerRuns({ days });
  const advice =
    !whyNotRecording() && html` Set up an agent with <code>tc init</code>, or try <code>tc run -- npm test</code>.`;
  const content = runs.length
    ? report(await statsOf(runs, { price: priceOf(), limit: RECENT_SHOWN }), days)
    : html`<p class="note">Nothing is recorded for this period.${advice}</p>`;
  return page(
    "Savings",
    html`<div class="title"><h1>Savings</h1>${periods(days, (length) => `?days=${length}`)}</div>${content}`,
  );
}
