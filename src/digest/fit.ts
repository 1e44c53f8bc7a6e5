// Promise 3 under the host's size limit: retreat from messages to names, and from names to counts.
import { listFindings } from "./names.ts";
import { FOOTER_CHARS, type Rendering, render, revealCheapRuns } from "./render.ts";
import { select } from "./select.ts";
import { type Finding, type Sheet, Worth } from "./sheet.ts";

const FAILURES_IN_FULL = 3;

export interface Fit extends Rendering {
  shown: Uint8Array;
}

function fitWithin(sheet: Sheet, maxChars: number): Fit {
  // The planner's sizes are estimates, so tighten its limit until the text fits.
  for (let limit = maxChars; ; ) {
    const shown = select(sheet, limit);
    revealCheapRuns(sheet, shown);
    const { text, gaps, printed } = render(sheet, shown);
    if (text.length <= maxChars || limit <= 0) return { text, gaps, printed, shown };
    limit = Math.floor((limit * maxChars) / text.length) - 20;
  }
}

/** Shows the first few failures in full, and names as many of the others as fit in one note. */
function retreatToNames(sheet: Sheet, failures: readonly Finding[], maxChars: number): void {
  const inFull = failures.filter((finding) => !finding.foldedInto).slice(0, FAILURES_IN_FULL);
  const anchor = inFull[inFull.length - 1];
  const namesSeen = new Set<string | undefined>(inFull.map(({ name }) => name));
  const others = failures.filter((finding) => {
    if (inFull.includes(finding)) return false;
    finding.foldedInto = anchor;
    for (let row = finding.first; row <= finding.last; row++) sheet.rate(row, Worth.Repeat, "failures");
    if (!finding.name && !finding.place) finding.name = finding.headline.slice(0, 80);
    const isNew = !finding.name || !namesSeen.has(finding.name);
    namesSeen.add(finding.name);
    return isNew;
  });
  for (const { head } of failures) sheet.notes.delete(head);
  for (const { messageRows } of inFull) for (const row of messageRows.slice(0, 3)) sheet.raise(row, Worth.Failure - 1);
  const byName = others.map((finding) => (finding.name ? { ...finding, place: undefined } : finding));
  const text = `${others.length} more failures: ${listFindings(sheet, byName, maxChars * 0.7)}`;
  if (others.length) sheet.notes.set(anchor.head, { text, first: anchor.first, last: anchor.last });
}

export function fit(sheet: Sheet): Fit {
  const maxChars = Math.max(sheet.limits.maxChars - FOOTER_CHARS, 0);
  const first = fitWithin(sheet, maxChars);
  const failures = sheet.findings.filter((finding) => finding.isFailure);
  if (failures.every(({ foldedInto, head }) => foldedInto || first.shown[head])) return first;
  retreatToNames(sheet, failures, maxChars);
  return fitWithin(sheet, maxChars);
}
