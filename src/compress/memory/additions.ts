// Lines that a digest hides and that this agent is shown all the same: what has changed, and what it went back for.
import { type Addition, type ChangedLine, changedLineAddition, fetchedAddition } from "../../digest/references.ts";
import type { Digest } from "../../digest/types.ts";
import type { Fetch } from "../../shell/fetches.ts";
import { fetchedRanges } from "./fetched.ts";
import type { Entry } from "./history.ts";
import { type LastRun, linesNewTo } from "./last-run.ts";
import { runName } from "./origins.ts";
import type { View } from "./view.ts";

/** When more hidden lines than this have changed, the changes are noise, such as the order of parallel tests. */
export const MOST_CHANGED_LINES = 8;

/** The digest is searched for at most this many, which bounds the time. */
const MOST_COMPARED_LINES = 500;
const WORD = /[\w\u00c0-\uffff]+/g;

export const isHidden = ({ gaps }: Digest, line: number): boolean =>
  gaps.some(([first, last]) => first <= line && line <= last);

/** Whether the digest lacks a word of this line. It may without a gap, where it rewrites records or drops a field. */
function lacks(view: View, { line, text = "" }: ChangedLine): boolean {
  const { digest, printed } = view;
  if (isHidden(digest, line)) return true;
  // A printed line may join several, as the files of one folder.
  const covering = printed.filter(
    ({ first, last, source }) => (first <= line && line <= last) || source?.includes(`\n${text}`),
  );
  const shown = new Set(covering.flatMap(({ heading, text }) => `${heading ?? ""} ${text}`.match(WORD) ?? []));
  // An excerpt may begin or end inside a word.
  const wanted = text === view.lines()[line - 1] ? view.untimedLines()[line - 1] : text.replace(/^…\w*|\w*…$/g, "");
  return (wanted.match(WORD) ?? []).some((word) => !shown.has(word));
}

/** The lines that the digest hides and that differ from the last run's. */
export function changedLines(view: View, entry?: Entry, lastRun?: LastRun): Addition[] {
  if (!entry || !view.digest.hidesText) return [];
  const changed = (lastRun?.changed ?? linesNewTo(view, entry)).slice(0, MOST_COMPARED_LINES);
  const hidden = changed.values().filter((line) => line.text?.trim() !== "" && lacks(view, line));
  const some = hidden.take(MOST_CHANGED_LINES + 1).toArray();
  if (some.length > MOST_CHANGED_LINES) return [];
  return some.filter(({ text }) => text).map((line) => changedLineAddition(line, runName(view, entry)));
}

/** The hidden lines that correspond to what the agent fetched of earlier runs. */
export function fetchedLines(view: View, fetches: readonly Fetch[]): Addition[] {
  if (!view.text || !fetches.length) return [];
  const lines = view.lines();
  const ranges = fetchedRanges(lines, fetches);
  return view.digest.gaps.flatMap(([gapFirst, gapLast]) => {
    const overlapping = ranges.filter(([first, last]) => first <= gapLast && gapFirst <= last);
    if (!overlapping.length) return [];
    const first = Math.max(gapFirst, Math.min(...overlapping.map((range) => range[0])));
    const last = Math.min(gapLast, Math.max(...overlapping.map((range) => range[1])));
    return [fetchedAddition([first, last], lines.slice(first - 1, last))];
  });
}
