// When an agent goes back for something that a digest hid, later digests of that command show that, and no more.
import type { LineRange } from "../../digest/types.ts";
import type { Fetch } from "../../shell/fetches.ts";
import { storedText } from "./last-run.ts";
import { linesOf } from "./view.ts";

/** A longer range counts as a fetch of everything. */
const MOST_LINES = 200;
const MOST_RANGES = 4;

function rangeOf({ range = "" }: Fetch): LineRange | undefined {
  const [, first, last = first] = /^(\d+)(?:\D(\d+))?$/.exec(range) ?? [];
  return Number(last) - Number(first) < MOST_LINES ? [Number(first), Number(last)] : undefined;
}

/** A search is one question, and says nothing about what the next digest should show. */
export const isWholeFetch = (fetch: Fetch): boolean => !fetch.isSearch && !rangeOf(fetch);

const templateOf = (line: string): string => line.replace(/\d+/g, "0");

/** The stretch of `templates` that has the most lines of `wanted` in their places, if that is half of them. */
function bestMatch(templates: readonly string[], wanted: readonly string[], oldStart: number): LineRange | undefined {
  const offsets = Map.groupBy(wanted.keys(), (offset) => wanted[offset]);
  offsets.delete("");
  const votes = new Map<number, number>();
  for (const [index, template] of templates.entries()) {
    for (const offset of offsets.get(template) ?? []) votes.set(index - offset, (votes.get(index - offset) ?? 0) + 1);
  }
  const distance = (start: number): number => Math.abs(start - oldStart);
  const [best] = [...votes].sort((a, b) => b[1] - a[1] || distance(a[0]) - distance(b[0]));
  if (!best || best[1] * 2 < wanted.filter(Boolean).length) return undefined;
  return [Math.max(best[0] + 1, 1), Math.min(best[0] + wanted.length, templates.length)];
}

/** The ranges of `lines` that correspond to the ranges last fetched from earlier runs. */
export function fetchedRanges(lines: readonly string[], fetches: readonly Fetch[]): LineRange[] {
  const templates = lines.map(templateOf);
  return fetches.slice(-MOST_RANGES).flatMap((fetch) => {
    const range = fetch.isSearch ? undefined : rangeOf(fetch);
    const text = range && storedText(fetch.id);
    if (!range || !text) return [];
    const wanted = linesOf(text).slice(range[0] - 1, range[1]);
    const match = bestMatch(templates, wanted.map(templateOf), range[0] - 1);
    return match ? [match] : [];
  });
}
