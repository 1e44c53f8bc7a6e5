// How the ledger's values read, in the terminal and in the dashboard.

import { counted } from "../../digest/lines.ts";
import type { Run } from "./runs.ts";

/** Grouped by hand, since the first use of Intl costs more than the rest of a small report. */
export const formatCount = (count: number): string => `${Math.round(count)}`.replace(/\B(?=(?:\d{3})+$)/g, ",");

export const formatSigned = (count: number): string => (count > 0 ? "+" : "") + formatCount(count);

/** Anything short of all, or above none, never rounds to 100% or 0%. */
export function formatShare(share: number | null): string {
  if (share === null) return "-";
  const isInside = share > 0 && share < 1;
  return `${(isInside ? Math.min(99.9, Math.max(0.1, share * 100)) : share * 100).toFixed(1)}%`;
}

/** Such as `2027-01-02 14:05`. */
export function localTime(time: number): string {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace("T", " ");
}

export const formatBaseline = ({ baseline, isCapped }: Run): string =>
  formatCount(baseline) + (isCapped ? " (capped)" : "");

export const formatMs = (ms: number | null): string => (ms === null ? "-" : `${ms.toFixed(1)} ms`);

/** What was run, or else where the output came from. */
export const titleOf = ({ command, via }: Pick<Run, "command" | "via">): string => command ?? `(${via})`;

/** Why the output was digested or not, and whether the reader came back for more. */
export function outcomeOf({ isRerun, reason, fetches, reruns }: Run): string {
  if (isRerun) return "rerun";
  if (reason === "fetch") return `earlier output, fetched ${fetches}x`;
  return [reason, fetches && `fetched ${fetches}x`, reruns && `rerun ${reruns}x`].filter(Boolean).join(", ");
}

/** Such as "1,200 outputs". */
export const formatCounted = (count: number, plural: string): string =>
  counted(count, plural).replace(/^\S+/, formatCount(count));

/** Less than a cent does not round to nothing. */
export function formatDollars(usd: number): string {
  const size = Math.abs(usd);
  return `${usd < 0 ? "-" : ""}$${size.toFixed(size > 0 && size < 0.005 ? 4 : 2)}`;
}
