// What a passing run printed too cannot be why this one failed.
import { matchable } from "../lines.ts";
import type { Draft } from "./draft.ts";
import type { Finding } from "./finding.ts";

/** Dates, times, ids, sizes and durations. A small whole number may be a count or a status, so it has to match. */
const VARYING =
  /\b(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?:0x)?(?=[a-f]*\d)[0-9a-f]{7,}|\d{4}-\d\d-\d\d(?:T[\d:.]+)?|\d+:\d\d:[\d.,]+|\d+\.\d[\d.]*|\d{4,}|\d+(?= ?(?:%|[mµn]?s\b|sec|min|[kKMG]i?B)))/;
/** The owner of the rows that are hidden here. */
export const BASELINE = "baseline";
const LABEL = "also in the passing run";

/** The parts of a line that stay the same from run to run. */
export function steadyParts(text: string): string[] {
  return matchable(text).trim().split(VARYING);
}

/** Equal for two runs' prints of one line. */
export function steadyKey(text: string): string {
  return steadyParts(text).join("\0");
}

/** Hides the loose lines and whole findings that the baseline has. A new failure keeps all of its lines. */
export function hideBaseline(draft: Draft, baseline: ReadonlySet<string>): void {
  const isKnown = (row: number): boolean => baseline.has(steadyKey(draft.part.lines.texts[row]));
  const isOld = ({ head, messageRows }: Finding): boolean => isKnown(head) && messageRows.every(isKnown);
  for (const finding of draft.findings.splice(0)) {
    if (!isOld(finding)) draft.findings.push(finding);
    else for (let row = finding.first; row <= finding.last; row++) draft.hide(row, LABEL, BASELINE);
  }
  draft.kinds.forEach((kind, row) => {
    if ((kind === "line" || kind === "context" || kind === "kept") && isKnown(row)) draft.hide(row, LABEL, BASELINE);
  });
}
