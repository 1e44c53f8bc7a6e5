// Takes off what a launcher puts before every line, such as `web-1 | `, `[rank3]:` or a timestamp. A prefix that names
// a source is printed once, above that source's lines. One that only tells the time is dropped.
import { Flag } from "../../kernel/scanner.ts";
import { remark } from "../render/markers.ts";
import { isRoutine, pickRows, type ScannedLines } from "../scan/scanned-lines.ts";
import type { Part } from "./part.ts";
import { prefixFinder } from "./prefix-finder.ts";

const FEWEST_ROWS = 12;
const MOST_SOURCES = 32;

/** The longest stretch of a sampled output that has no routine line. */
function longestRareStretch(lines: ScannedLines): string[] {
  let [first, end] = [0, 0];
  for (let row = 0, start = 0; row < lines.texts.length; row++) {
    if (isRoutine(lines, row)) start = row + 1;
    else if (lines.othersBefore[row]) start = row;
    if (row + 1 - start > end - first) [first, end] = [start, row + 1];
  }
  return lines.texts.slice(first, end);
}

/** Whether some source goes on after another one has spoken. */
function areInterleaved(sources: readonly string[]): boolean {
  const turns = sources.filter(Boolean).filter((source, index, all) => source !== all[index - 1]);
  return turns.length > new Set(turns).size;
}

/** The part without its prefixes, each source's lines together, or nothing if it has none. */
export function unwrapPrefix(part: Part): Part | undefined {
  const { lines } = part;
  // A redraw wipes out the prefix with the rest of its line.
  const isRedrawn = (row: number): boolean => (lines.flags[row] & Flag.Redrawn) !== 0;
  const intact = lines.texts.filter((_, row) => !isRedrawn(row));
  // The launcher may have started only after a build, or amid routine lines.
  const [likeliest, others] = lines.isComplete
    ? [intact, intact.slice(intact.length >> 1)]
    : [longestRareStretch(lines), intact];
  const finderFor = (texts: readonly string[]): ReturnType<typeof prefixFinder> =>
    texts.length >= FEWEST_ROWS ? prefixFinder(part, texts) : undefined;
  const prefixOf = finderFor(likeliest) ?? finderFor(others);
  if (!prefixOf) return undefined;
  const prefixes = lines.texts.map(prefixOf);
  const sources: string[] = [];
  prefixes.forEach(({ source, length }, row) => {
    sources.push(!length && (isRedrawn(row) || !lines.texts[row].trim()) ? (sources[row - 1] ?? "") : source);
  });
  const bySource = Map.groupBy(sources.keys(), (row) => sources[row]);
  if (bySource.size > MOST_SOURCES) return undefined;

  // Sources stand in the order in which they ended, so that the output's last words stay last.
  const isRearranged = lines.isComplete && areInterleaved(sources);
  const groups = [...bySource.values()].sort((a, b) => a[a.length - 1] - b[b.length - 1]);
  const rows = isRearranged ? groups.flat() : [...sources.keys()];
  const unwrapped = rows.map((row) => lines.texts[row].slice(prefixes[row].length));
  const hasSources = sources.some(Boolean);
  const headingOf = (row: number): string | undefined =>
    hasSources ? remark(sources[row] ? `after ${sources[row]}` : "no prefix") : undefined;
  return {
    ...part,
    lines: pickRows(lines, rows, unwrapped),
    headings: rows.map(headingOf),
    isRearranged,
    dropsText: prefixes.some(({ hasTime }) => hasTime),
  };
}
