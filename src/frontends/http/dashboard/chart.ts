import { html } from "hono/html";
import { formatCount, formatShare, formatSigned } from "../../../store/ledger/format.ts";
import type { Row } from "../../../store/ledger/tally.ts";
import type { Html } from "./layout.ts";

const HEIGHT = 100;
/** A few days do not stretch to fill the chart. */
const FEWEST_SLOTS = 14;

function describe({ name, saved, reduction, fidelity, fetchBackRate }: Row): string {
  const [less, kept, fetched] = [reduction, fidelity, fetchBackRate].map(formatShare);
  return `${name}: ${formatSigned(saved)} tokens, reduction ${less}, fidelity ${kept}, fetch-back rate ${fetched}`;
}

/** The net saving of each day. A loss hangs below the axis. */
export function dayChart(days: readonly Row[]): Html {
  const savings = days.map((day) => day.saved);
  const [least, most] = [Math.min(0, ...savings), Math.max(0, ...savings)];
  const y = (tokens: number): number => ((most - tokens) * HEIGHT) / (most - least || 1);
  const slots = Math.max(FEWEST_SLOTS, days.length);
  const bar = (day: Row, index: number): Html =>
    html`<rect class="${day.saved < 0 ? "loss" : "gain"}" x="${index + 0.15}" width="0.7"
      y="${y(Math.max(0, day.saved))}" height="${Math.abs(y(day.saved) - y(0))}"><title>${describe(day)}</title></rect>`;
  return html`<div class="chart">
    <div class="scale muted"><span>${formatCount(most)}</span><span>${formatCount(least)}</span></div>
    <svg viewBox="0 0 ${slots} ${HEIGHT}" preserveAspectRatio="none" role="img" aria-label="Net tokens saved by day. The table below has the figures.">
      ${days.map(bar)}<line x2="${slots}" y1="${y(0)}" y2="${y(0)}"/>
    </svg>
    <div class="dates muted"><span>${days[0].name}</span><span>${days.length === slots && days[slots - 1].name}</span></div>
  </div>`;
}
