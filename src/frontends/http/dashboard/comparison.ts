// A digest beside its original, in which the hidden lines are marked.
import { html } from "hono/html";
import { oneLine } from "../../../digest/lines.ts";
import { type Delivery, deliveryOf } from "../../../store/ledger/delivery.ts";
import { formatCount, formatShare, localTime, outcomeOf, titleOf } from "../../../store/ledger/format.ts";
import { ledgerRuns, type Run } from "../../../store/ledger/index.ts";
import { showStream } from "../../../store/show.ts";
import { figure, type Html, page, runLink, saving, scrolling } from "./layout.ts";

const PAGE_LINES = 500;
const MOST_DIGEST_LINES = 5000;
const LONGEST_LINE = 4000;
const LONGEST_TITLE = 200;
const MARKER = /^\[(\d+)(?:-\d+)?(?::.*)?\]$/;

const pageStart = (line: number): number => line - ((line - 1) % PAGE_LINES);
const linesOf = (text: string): string[] => text.replace(/\n$/, "").split("\n");

function clipped(line: string): Html | string {
  if (line.length <= LONGEST_LINE) return line;
  const rest = formatCount(line.length - LONGEST_LINE);
  return html`${line.slice(0, LONGEST_LINE).toWellFormed()}<i> … ${rest} more characters, which tc show prints</i>`;
}

function facts(run: Run): Html {
  const fidelity = formatShare(run.signalFound ? run.signalKept / run.signalFound : null);
  return html`<dl class="figures">
    ${figure("Net tokens saved", saving(run.saved), outcomeOf(run))}
    ${figure("Without tc", formatCount(run.baseline), `of ${formatCount(run.original)} in the original`)}
    ${figure("Sent", formatCount(run.sent), run.isRerun ? "charged to the run that it repeats" : "markers included")}
    ${figure("Fidelity", fidelity, `${run.signalKept} of ${run.signalFound} signal lines`)}
    ${figure("Fetched or rerun", formatCount(run.fetchTokens + run.rerunTokens), "tokens")}
  </dl>`;
}

function provenance({ digest, outcome, lastKnownLine, maskedSecrets }: Delivery): Html {
  const masks = maskedSecrets > 0 && " Secret values are masked in the stored copy.";
  if (outcome === "unchanged") return html`<p class="muted">The original was sent unchanged.${masks}</p>`;
  if (digest !== undefined) return html`<p class="muted">The digest is the text that was sent.${masks}</p>`;
  if (outcome === "unrecorded") return html`<p class="note">The ledger has no record of what was sent.${masks}</p>`;
  const limit =
    lastKnownLine < Infinity && ` The ledger does not say which lines after ${formatCount(lastKnownLine)} were hidden.`;
  return html`<p class="note">The digest that was sent is not kept.${limit}${masks}</p>`;
}

function digestPane(id: string, { digest = "", gaps, time }: Delivery, openAt: number): Html {
  // A jump within the page leaves the digest where it is scrolled to.
  const linkTo = (line: number): string =>
    pageStart(line) === pageStart(openAt) ? `#L${line}` : runLink(id, time, line);
  const starts = new Set(gaps.map(([first]) => first));
  const lines = linesOf(digest);
  const row = (line: string): Html => {
    const first = Number(MARKER.exec(line)?.[1]);
    return starts.has(first)
      ? html`<div class="hidden"><a href="${linkTo(first)}">${clipped(line)}</a></div>`
      : html`<div><span>${clipped(line)}</span></div>`;
  };
  const left = lines.length - MOST_DIGEST_LINES;
  return html`<section>
    <div class="title"><h2>Digest</h2><span class="muted">${left > 0 ? `the first ${formatCount(MOST_DIGEST_LINES)} of ` : ""}${formatCount(lines.length)} lines</span></div>
    ${scrolling("Digest", html`<div class="lines">${lines.slice(0, MOST_DIGEST_LINES).map(row)}</div>`)}
  </section>`;
}

function pager(id: string, { time, lineCount }: Delivery, first: number, last: number): Html {
  const link = (label: string, line: number, isPossible: boolean): Html =>
    isPossible ? html`<a href="${runLink(id, time, line)}">${label}</a>` : html`<span>${label}</span>`;
  return html`<nav class="choices" aria-label="Pages of the original">
    ${link("First", 1, first > 1)}${link("Previous", first - PAGE_LINES, first > 1)}
    ${link("Next", last + 1, last < lineCount)}${link("Last", lineCount, last < lineCount)}
  </nav>`;
}

async function originalPane(id: string, delivery: Delivery, line: number): Promise<Html> {
  const { lineCount, lastKnownLine } = delivery;
  const first = pageStart(line);
  const last = Math.min(lineCount, first + PAGE_LINES - 1);
  const pieces: Uint8Array[] = [];
  await showStream(id, (bytes) => pieces.push(bytes), { range: [first, last], unrecorded: true });
  const gaps = delivery.gaps.filter(([from, to]) => from <= last && to >= first);
  const row = (text: string, index: number): Html => {
    const number = first + index;
    const isHidden = gaps.some(([from, to]) => from <= number && number <= to);
    const content = isHidden ? html`<mark>${clipped(text)}</mark>` : html`<span>${clipped(text)}</span>`;
    return html`<div id="L${number}" class="${isHidden ? "hidden" : number > lastKnownLine ? "unknown" : "shown"}"><span class="number">${number}</span>${content}</div>`;
  };
  const [from, to, all] = [first, last, lineCount].map(formatCount);
  return html`<section>
    <div class="title"><h2>Original</h2><span class="muted"><span class="hidden key">hidden or cut</span> lines ${from}–${to} of ${all}</span></div>
    ${scrolling("Original", html`<div class="lines">${linesOf(Buffer.concat(pieces).toString()).map(row)}</div>`)}
    ${lineCount > PAGE_LINES && pager(id, delivery, first, last)}
  </section>`;
}

export async function comparisonPage(id: string, time: number | undefined, line: number): Promise<Html> {
  const delivery = await deliveryOf(id, time);
  const run = (await ledgerRuns()).find((one) => one.id === id && one.time === delivery.time);
  const openAt = Math.min(line, delivery.lineCount);
  const title = run ? oneLine(titleOf(run), LONGEST_TITLE) : id;
  const status = run && run.exitCode !== null && `exit ${run.exitCode}`;
  const details = [localTime(delivery.time), run?.format, status, `tc show ${id}`].filter(Boolean).join(" · ");
  return page(
    title,
    html`<div class="title"><h1><code>${title}</code></h1><span class="muted">${details}</span></div>
    ${run && facts(run)}${provenance(delivery)}
    <div class="pair panes">${delivery.digest && digestPane(id, delivery, openAt)}${await originalPane(id, delivery, openAt)}</div>`,
  );
}
