import { html } from "hono/html";
import { formatCount, formatShare, formatSigned } from "../../../store/ledger/format.ts";
import { dayOf } from "../../../store/ledger/groups.ts";
import { midnight } from "../../../store/ledger/runs.ts";
import type { Row } from "../../../store/ledger/tally.ts";
import type { Html } from "./layout.ts";

const HEIGHT = 100;
const MOST_LABELS = 7;
/** Of a slot. With few days, bars stay narrow and their slots widen. */
const barWidth = (slots: number): number => Math.min(0.7, slots / 14);

function describe({ name, saved, reduction, fidelity, fetchBackRate }: Row): string {
  const [less, kept, fetched] = [reduction, fidelity, fetchBackRate].map(formatShare);
  return `${name}: ${formatSigned(saved)} tokens, reduction ${less}, fidelity ${kept}, fetch-back rate ${fetched}`;
}

/** The net saving of each of the last `slots` days. A loss hangs below the axis. */
export function dayChart(days: readonly Row[], slots: number): Html {
  const savings = days.map((day) => day.saved);
  const [least, most] = [Math.min(0, ...savings), Math.max(0, ...savings)];
  const y = (tokens: number): number => ((most - tokens) * HEIGHT) / (most - least || 1);
  const names = Array.from({ length: slots }, (_, slot) => dayOf(midnight(slots - 1 - slot)));
  const width = barWidth(slots);
  const bar = (day: Row): Html =>
    html`<rect class="${day.saved < 0 ? "loss" : "gain"}" x="${names.indexOf(day.name) + (1 - width) / 2}" width="${width}"
      y="${y(Math.max(0, day.saved))}" height="${Math.abs(y(day.saved) - y(0))}"><title>${describe(day)}</title></rect>`;
  const labels = slots > MOST_LABELS ? [names[0], names[slots - 1]] : names.map((name) => name.slice(5));
  return html`<div class="chart">
    <div class="scale muted"><span>${formatCount(most)}</span><span>${formatCount(least)}</span></div>
    <svg viewBox="0 0 ${slots} ${HEIGHT}" preserveAspectRatio="none" role="img" aria-label="Net tokens saved by day. The table below has the figures.">
      ${days.filter((day) => names.includes(day.name)).map(bar)}<line x2="${slots}" y1="${y(0)}" y2="${y(0)}"/>
    </svg>
    <div class="dates muted ${slots > MOST_LABELS ? "" : "each"}">${labels.map((label) => html`<span>${label}</span>`)}</div>
  </div>`;
}
