// One run: the digest that was sent, beside its original.
import { html } from "hono/html";
import { oneLine } from "../../../digest/lines.ts";
import { excerpt } from "../../../store/grep.ts";
import { type Delivery, deliveryOf } from "../../../store/ledger/delivery.ts";
import {
  formatCount,
  formatCounted,
  formatShare,
  localTime,
  outcomeOf,
  titleOf,
} from "../../../store/ledger/format.ts";
import { ledgerRuns, type Run } from "../../../store/ledger/index.ts";
import { figure, type Html, page, saving, scrolling } from "./layout.ts";
import { LONGEST_LINE, type Opening, originalPane } from "./original.ts";
import { CAP_NOTE } from "./runs.ts";

const MOST_DIGEST_LINES = 5000;
const LONGEST_TITLE = 200;
const MARKER = /^\s*\[(\d+)(?:-\d+)?(?::.*)?\]$/;

function baselineNote({ isRerun, isCapped, baseline, original }: Run): string {
  if (isRerun) return "there would have been no rerun";
  if (baseline === original) return "the whole original";
  return `of ${formatCount(original)}; ${isCapped ? "capped, see below" : "the host would have cut the rest"}`;
}

function facts(run: Run): Html {
  const fidelity = formatShare(run.signalFound ? run.signalKept / run.signalFound : null);
  const signals = `${formatCount(run.signalKept)} of ${formatCounted(run.signalFound, "signal lines")} kept`;
  const returns = `${formatCounted(run.fetches, "fetch-backs")}, ${formatCounted(run.reruns, "reruns")}`;
  return html`<dl class="figures">
    ${figure("Net tokens saved", saving(run.saved), outcomeOf(run))}
    ${figure("Without tc", formatCount(run.baseline), baselineNote(run))}
    ${figure("Sent", formatCount(run.sent), run.isRerun ? "charged to the run that it repeats" : "markers included")}
    ${figure("Fidelity", fidelity, run.signalFound ? signals : "no failure or summary line was found")}
    ${figure("Fetched or rerun", formatCount(run.fetchTokens + run.rerunTokens), returns)}
  </dl>${run.isCapped && html`<p class="muted">Capped: ${CAP_NOTE}.</p>`}`;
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

/** The line of the original that each line of the digest leads to. A tool's own `[12]` is in no gap, and leads nowhere. */
function targetsOf(lines: readonly string[], { gaps }: Delivery): (number | undefined)[] {
  return lines.map((line) => {
    const first = Number(MARKER.exec(line)?.[1]);
    return first && gaps.some(([from, to]) => from <= first && first <= to) ? first : undefined;
  });
}

function digestPane(lines: readonly string[], targets: readonly (number | undefined)[]): Html {
  const row = (target: number | undefined, index: number): Html => {
    const text = excerpt(lines[index], 0, LONGEST_LINE);
    return target
      ? html`<div class="hidden"><a href="#L${target}">${text}</a></div>`
      : html`<div><span>${text}</span></div>`;
  };
  const extent = lines.length > targets.length && `the first ${formatCount(targets.length)} of `;
  return html`<section>
    <div class="title"><h2>Digest</h2><span class="muted">${extent}${formatCounted(lines.length, "lines")}</span></div>
    ${scrolling("Digest", html`<div class="lines">${targets.map(row)}</div>`)}
  </section>`;
}

export async function runPage(id: string, time: number | undefined, opening: Opening): Promise<Html> {
  const delivery = await deliveryOf(id, time);
  const run = (await ledgerRuns()).find((one) => one.id === id && one.time === delivery.time);
  const title = run ? oneLine(titleOf(run), LONGEST_TITLE) : id;
  const status = run && run.exitCode !== null && `exit ${run.exitCode}`;
  const details = [localTime(delivery.time), run?.via, run?.format, status, `tc show ${id}`]
    .filter(Boolean)
    .join(" · ");
  const lines = delivery.digest?.replace(/\n$/, "").split("\n") ?? [];
  const targets = targetsOf(lines.slice(0, MOST_DIGEST_LINES), delivery);
  const original = originalPane(id, delivery, opening, new Set(targets.filter((line) => line !== undefined)));
  return page(
    title,
    html`<div class="title"><h1><code>${title}</code></h1><span class="muted">${details}</span></div>
    ${run && facts(run)}${provenance(delivery)}
    <div class="pair panes">${lines.length > 0 && digestPane(lines, targets)}${original}</div>`,
  );
}
