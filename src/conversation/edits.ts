// Changes to a JSON text that leave every other byte as it was.
import type { JsonDatum } from "../digest/shapes/data/json-reader.ts";

/** Puts `bytes`, or nothing, in the place of those from `start` to `end`. */
export interface Edit {
  start: number;
  end: number;
  bytes?: Uint8Array;
}

/** The edited text, in pieces. The edits may come in any order, but must not overlap. */
export function edited(original: Buffer, edits: readonly Edit[]): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  let copied = 0;
  for (const { start, end, bytes } of edits.toSorted((a, b) => a.start - b.start)) {
    pieces.push(original.subarray(copied, start));
    if (bytes) pieces.push(bytes);
    copied = end;
  }
  return [...pieces, original.subarray(copied)];
}

/** Takes some of a list's items out, each with one comma. */
export function removals(items: readonly JsonDatum[], goes: (item: JsonDatum) => boolean): Edit[] {
  const lastKept = items.findLastIndex((item) => !goes(item));
  return items.flatMap((item, at) => {
    if (at < lastKept) return goes(item) ? { start: item.start, end: items[at + 1].start } : [];
    return at > lastKept ? { start: items[at - 1]?.last ?? item.start, end: item.last } : [];
  });
}
