import { html } from "hono/html";
import { oneLine } from "../../../digest/lines.ts";
import { formatCount, formatMs, formatShare, localTime, outcomeOf, titleOf } from "../../../store/ledger/format.ts";
import { ledgerRuns, type Run, type Stats, statsOf } from "../../../store/ledger/index.ts";
import type { Row, Tally } from "../../../store/ledger/tally.ts";
import { dayChart } from "./chart.ts";
import { figure, type Html, page, runLink, saving, scrolling } from "./layout.ts";

const PERIODS = [1, 7, 30, 90];
const GROUPS_SHOWN = 6;
const RUNS_SHOWN = 25;
const LOSSES_SHOWN = 5;
const LONGEST_NAME = 80;

function totals(total: Tally): Html {
  const [baseline, sent, back] = [total.baseline, total.sent, total.fetchTokens + total.rerunTokens].map(formatCount);
  return html`<dl class="figures">
    ${figure(total.saved < 0 ? "Net tokens lost" : "Net tokens saved", saving(total.saved), `${baseline} without tc, less ${sent} sent and ${back} fetched or rerun`)}
    ${figure("Reduction", formatShare(total.reduction), "a share of this tool output, not of the bill")}
    ${figure("Fidelity", formatShare(total.fidelity), "of failure and summary lines were kept")}
    ${figure("Fetch-back rate", formatShare(total.fetchBackRate), `of ${formatCount(total.digests)} digests were fetched back or rerun`)}
    ${figure("Time, p50", formatMs(total.p50Ms), `p95 is ${formatMs(total.p95Ms)}, over ${formatCount(total.outputs)} outputs`)}
  </dl>`;
}

function groupTable(grouping: string, rows: readonly Row[]): Html {
  const line = (row: Row): Html => html`<tr>
    <th scope="row">${oneLine(row.name, LONGEST_NAME)}</th><td class="wide">${formatCount(row.outputs)}</td><td>${saving(row.saved)}</td>
    ${[row.reduction, row.fidelity, row.fetchBackRate].map((share) => html`<td>${formatShare(share)}</td>`)}
  </tr>`;
  const table = html`<table>
    <thead><tr><th>${grouping}</th><th class="wide">Outputs</th><th>Saved</th><th>Reduction</th><th>Fidelity</th><th>Fetch-back</th></tr></thead>
    <tbody>${rows.map(line)}</tbody>
  </table>`;
  return scrolling(`Figures by ${grouping.toLowerCase()}`, table);
}

function folded(summary: string, table: Html): Html {
  return html`<details><summary>${summary}</summary>${table}</details>`;
}

function groups(grouping: string, rows: readonly Row[]): Html {
  const rest = rows.slice(GROUPS_SHOWN);
  return html`<section>
    <h2>By ${grouping.toLowerCase()}</h2>${groupTable(grouping, rows.slice(0, GROUPS_SHOWN))}
    ${rest.length > 0 && folded(`${rest.length} more`, groupTable(grouping, rest))}
  </section>`;
}

function runTable(title: string, runs: readonly Run[]): Html {
  const line = (run: Run): Html => {
    const name = html`<code>${oneLine(titleOf(run), LONGEST_NAME)}</code>`;
    return html`<tr>
      <th scope="row">${run.id ? html`<a href="${runLink(run.id, run.time)}">${name}</a>` : name}</th>
      <td class="text wide muted">${localTime(run.time)}</td><td class="text wide">${run.format}</td><td class="text">${outcomeOf(run)}</td>
      <td class="wide">${formatCount(run.baseline)}</td><td>${saving(run.saved)}</td>
    </tr>`;
  };
  const table = html`<table>
    <thead><tr><th>Command</th><th class="text wide">When</th><th class="text wide">Format</th><th class="text">Outcome</th><th class="wide">Without tc</th><th>Saved</th></tr></thead>
    <tbody>${runs.map(line)}</tbody>
  </table>`;
  return html`<section><h2>${title}</h2>${scrolling(title, table)}</section>`;
}

function report({ total, by, recent, largestLosses }: Stats): Html {
  return html`${totals(total)}
    <section><h2>Net tokens saved by day</h2>${dayChart(by.day)}${folded("As a table", groupTable("Day", by.day))}</section>
    <div class="pair">${groups("Format", by.format)}${groups("Command", by.command)}</div>
    ${runTable("Recent runs", recent)}
    ${largestLosses.length > 0 && runTable("Largest losses", largestLosses.slice(0, LOSSES_SHOWN))}`;
}

export async function overviewPage(days: number): Promise<Html> {
  const runs = await ledgerRuns({ days });
  const period = (length: number): Html =>
    html`<a href="?days=${length}" aria-current="${String(length === days)}">${length === 1 ? "Today" : `${length} days`}</a>`;
  const empty = html`<p class="note">Nothing is recorded for this period. Set up an agent with <code>tc init</code>, or try <code>tc run -- npm test</code>.</p>`;
  return page(
    "Savings",
    html`<div class="title"><h1>Savings</h1><nav class="choices" aria-label="Period">${PERIODS.map(period)}</nav></div>
    ${runs.length ? report(await statsOf(runs, { limit: RUNS_SHOWN })) : empty}`,
  );
}
