// Every run, a page at a time. The address holds the filters, so a row of any table can link to its runs.
import { html } from "hono/html";
import { oneLine } from "../../../digest/lines.ts";
import {
  formatBaseline,
  formatCount,
  formatCounted,
  localTime,
  outcomeOf,
  titleOf,
} from "../../../store/ledger/format.ts";
import { nameIn } from "../../../store/ledger/groups.ts";
import { ledgerRuns } from "../../../store/ledger/index.ts";
import { type Run, USUAL_HOST_TOKENS } from "../../../store/ledger/runs.ts";
import { GROUPINGS, type Grouping } from "../../../store/ledger/tally.ts";
import { copiesOf } from "../../../store/originals.ts";
import { storeFolders } from "../../../system/files.ts";
import { choice, type Html, linkTo, page, periods, runLink, saving, scrolling } from "./layout.ts";

const PAGE_RUNS = 50;
const LONGEST_NAME = 80;
const ORDERS = { "": "All, newest first", savings: "Largest savings", losses: "Largest losses" };
const ALWAYS_OFFERED: readonly Grouping[] = ["command", "agent", "project"];

export const CAP_NOTE = `tc cannot see where the host of tc run, tc pipe or MCP cuts an output, so none counts for more than ${formatCount(USUAL_HOST_TOKENS)} tokens`;

/** A grouping's value is the name of a row in its table. `text` is any part of the command. */
type Filters = Partial<Record<Grouping | "text" | "show", string>>;

export const capitalised = (word: string): string => word[0].toUpperCase() + word.slice(1);

export function runTable(label: string, runs: readonly Run[]): Html {
  const folders = storeFolders();
  const line = (run: Run): Html => {
    const name = html`<code>${oneLine(titleOf(run), LONGEST_NAME)}</code>`;
    const isStored = run.id && copiesOf(run.id, folders).length > 0;
    const heading = run.id && isStored ? html`<a href="${runLink(run.id, run.time)}">${name}</a>` : name;
    return html`<tr>
      <th scope="row">${heading}${run.id && !isStored && html` <span class="muted">expired</span>`}</th>
      <td class="text wide muted">${localTime(run.time)}</td><td class="text wide">${run.via}</td><td class="text">${outcomeOf(run)}</td>
      <td class="wide">${formatBaseline(run)}</td><td>${saving(run.saved)}</td>
    </tr>`;
  };
  const table = html`<table>
    <thead><tr><th>Command</th><th class="text wide">When</th><th class="text wide">Agent</th><th class="text">Outcome</th><th class="wide">Without tc</th><th>Saved</th></tr></thead>
    <tbody>${runs.map(line)}</tbody>
  </table>`;
  return html`${scrolling(label, table)}${runs.some((run) => run.isCapped) && html`<p class="muted wide">Capped: ${CAP_NOTE}.</p>`}`;
}

function chosen(runs: readonly Run[], filters: Filters): Run[] {
  const text = filters.text?.trim().toLowerCase();
  let left = runs.filter((run) => !text || titleOf(run).toLowerCase().includes(text)).reverse();
  for (const grouping of GROUPINGS.filter((name) => filters[name])) {
    const nameOf = nameIn(grouping);
    left = left.filter((run) => nameOf(run) === filters[grouping]);
  }
  const sign = filters.show === "savings" ? 1 : filters.show === "losses" ? -1 : 0;
  return sign ? left.filter((run) => sign * run.saved > 0).sort((a, b) => sign * (b.saved - a.saved)) : left;
}

function menu(name: string, label: string, options: [value: string, text: string][], current = ""): Html {
  const option = ([value, text]: [string, string]): Html =>
    html`<option value="${value}" ${value === current && "selected"}>${oneLine(text, LONGEST_NAME)}</option>`;
  return html`<label>${label}<select name="${name}" aria-label="${label}">${options.map(option)}</select></label>`;
}

function filterForm(runs: readonly Run[], days: number, filters: Filters): Html {
  const groupMenu = (grouping: Grouping): Html => {
    const names = [...new Set([filters[grouping] ?? "", ...runs.map(nameIn(grouping))])].filter(Boolean).sort();
    const options = names.map((name): [string, string] => [name, name]);
    return menu(grouping, capitalised(grouping), [["", "Any"], ...options], filters[grouping]);
  };
  return html`<form class="filters" action="runs" aria-label="Filters">
    <input type="hidden" name="days" value="${days}">
    <label>Command contains<input name="text" value="${filters.text}"></label>
    ${GROUPINGS.filter((grouping) => ALWAYS_OFFERED.includes(grouping) || filters[grouping]).map(groupMenu)}
    ${menu("show", "Show", Object.entries(ORDERS), filters.show)}<button>Filter</button>
  </form>`;
}

export async function runsPage(days: number, filters: Filters, wantedPage: number): Promise<Html> {
  const all = await ledgerRuns({ days });
  const runs = chosen(all, filters);
  const pages = Math.ceil(runs.length / PAGE_RUNS);
  const current = Math.min(wantedPage, pages);
  const link = (changes: { days?: number; page?: number }): string =>
    linkTo("runs", { ...filters, days, page: 0, ...changes });
  const turn = (label: string, to: number): Html =>
    choice(label, to >= 1 && to <= pages && to !== current && link({ page: to }));
  const saved = runs.reduce((sum, run) => sum + run.saved, 0);
  const list = html`<section>
    <div class="title"><h2>${formatCounted(runs.length, "runs")}, net ${saving(saved)} tokens</h2><span class="muted">page ${current} of ${formatCount(pages)}</span></div>
    ${runTable("Runs", runs.slice((current - 1) * PAGE_RUNS, current * PAGE_RUNS))}
    ${pages > 1 && html`<nav class="choices" aria-label="Pages of runs">${turn("First", 1)}${turn("Previous", current - 1)}${turn("Next", current + 1)}${turn("Last", pages)}</nav>`}
  </section>`;
  const none = html`<p class="note">${all.length ? "No run in this period fits these filters." : "Nothing is recorded for this period."}</p>`;
  return page(
    "Runs",
    html`<div class="title"><h1>Runs</h1>${periods(days, (length) => link({ days: length }))}</div>
    ${filterForm(all, days, filters)}${runs.length ? list : none}`,
  );
}
