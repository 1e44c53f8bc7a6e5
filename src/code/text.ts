// Lines and offsets in a text, and how answers quote them.
import type { LineRange } from "../digest/types.ts";

export const LONGEST_SIGNATURE = 600;
const LONGEST_VALUE = 80;

export interface Line {
  text: string;
  from: number;
  to: number;
}

/** The lines, without their "\n". */
export function* linesOf(text: string): Generator<Line> {
  for (let from = 0; from < text.length; ) {
    const next = text.indexOf("\n", from);
    const to = next < 0 ? text.length : next;
    yield { text: text.slice(from, to), from, to };
    from = to + 1;
  }
}

export function countLines(text: string): number {
  let count = text && !text.endsWith("\n") ? 1 : 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Returns a function from an offset to its line number. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return (offset) => {
    let [low, high] = [0, starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (starts[middle] <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}

/** At most `length` code units, never half a character. */
export function prefixOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

/** Source text on one line, cut with `…` past `limit` characters. */
export function condensed(text: string, limit: number): string {
  const head = prefixOf(text, limit * 8);
  const joined = head
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .join("\n")
    .replace(/([([])\n|,?\n([)\]])/g, "$1$2")
    .replaceAll("\n", " ");
  return joined.length > limit || head.length < text.length ? `${prefixOf(joined, limit)}…` : joined;
}

export function rangeText([first, last]: LineRange): string {
  return first === last ? `${first}` : `${first}-${last}`;
}

/** A list for `tc read`. Two single lines are written as ranges, since `10,20` would mean all from 10 to 20. */
export function rangesText(ranges: readonly LineRange[]): string {
  return ranges
    .map(rangeText)
    .join()
    .replace(/^(\d+),(\d+)$/, "$1-$1,$2");
}

/** Spaces in place of the text, so that offsets and lines stay where they are. */
export const blank = (text: string): string => text.replace(/[^\n]/g, " ");

/** A variable or key is shown by its first line. */
export function valueSignature(source: string): string {
  const lineEnd = source.indexOf("\n");
  const line = condensed(lineEnd < 0 ? source : source.slice(0, lineEnd), LONGEST_VALUE).replace(/;$/, "");
  return lineEnd < 0 || line.endsWith("…") ? line : `${line}…`;
}
