// Lines that a digest hides and that this agent is shown all the same: what has changed, and what it went back for.
import { type Addition, type ChangedLine, changedLineAddition, fetchedAddition } from "../../digest/references.ts";
import type { Digest, PrintedLine } from "../../digest/types.ts";
import type { Fetch } from "../../shell/fetches.ts";
import { fetchedRanges } from "./fetched.ts";
import type { LastRun } from "./last-run.ts";
import { runName } from "./origins.ts";
import { linesOf, type View } from "./view.ts";

/** When more hidden lines than this have changed, the changes are noise, such as the order of parallel tests. */
export const MOST_CHANGED_LINES = 8;

export const isHidden = ({ gaps }: Digest, line: number): boolean =>
  gaps.some(([first, last]) => first <= line && line <= last);

/** Whether the digest lacks this text. A line can be missing without being in a gap, as a JSON event is. */
function lacks({ digest, printed }: View, { line, text = "" }: ChangedLine): boolean {
  const showsIt = ({ first, last, source }: PrintedLine): boolean =>
    first <= line && line <= last && Boolean(source?.includes(text.replace(/^…|…$/g, "").trim()));
  return isHidden(digest, line) || (digest.hidesText && !printed.some(showsIt));
}

/** The lines that the digest hides and that differ from the last run's. */
export function changedLines(view: View, lastRun?: LastRun): Addition[] {
  const hidden = lastRun?.changed.values().filter((line) => line.text?.trim() !== "" && lacks(view, line));
  const some = hidden?.take(MOST_CHANGED_LINES + 1).toArray() ?? [];
  if (!lastRun || some.length > MOST_CHANGED_LINES) return [];
  return some.filter(({ text }) => text).map((line) => changedLineAddition(line, runName(view, lastRun.entry)));
}

/** The hidden lines that correspond to what the agent fetched of earlier runs. */
export function fetchedLines({ digest, text }: View, fetches: readonly Fetch[]): Addition[] {
  if (!text || !fetches.length) return [];
  const lines = linesOf(text);
  const ranges = fetchedRanges(lines, fetches);
  return digest.gaps.flatMap(([gapFirst, gapLast]) => {
    const overlapping = ranges.filter(([first, last]) => first <= gapLast && gapFirst <= last);
    if (!overlapping.length) return [];
    const first = Math.max(gapFirst, Math.min(...overlapping.map((range) => range[0])));
    const last = Math.min(gapLast, Math.max(...overlapping.map((range) => range[1])));
    return [fetchedAddition([first, last], lines.slice(first - 1, last))];
  });
}
