// Tells that a file has changed, without reading it.
import { statSync } from "node:fs";

/** A stamp is a size, a time of modification, and a time of change, which catches an edit that restores the other. */
export const STAMP_FIELDS = 3;
const MISSING = [0, 0, 0];
const NOT_THROWING = { throwIfNoEntry: false } as const;

export function stampOf(path: string): number[] {
  try {
    const stats = statSync(path, NOT_THROWING);
    return stats ? [stats.size, stats.mtimeMs, stats.ctimeMs] : MISSING;
  } catch {
    return MISSING;
  }
}

/**
 * A stamp to keep. File times advance in ticks, so a second edit in the tick of the first would go unseen. A stamp
 * that recent is made to match nothing, and its file is read once more.
 */
export function lasting([size, modified, changed]: ArrayLike<number> & Iterable<number>, takenAt: number): number[] {
  const tickMs = changed % 1000 === 0 ? 2000 : 20;
  return [size, modified, Math.abs(takenAt - changed) < tickMs ? Number.NaN : changed];
}

export function isSameStamp(
  stamps: ArrayLike<number>,
  index: number,
  others: ArrayLike<number>,
  other: number,
): boolean {
  const [at, otherAt] = [index * STAMP_FIELDS, other * STAMP_FIELDS];
  return (
    stamps[at] === others[otherAt] && stamps[at + 1] === others[otherAt + 1] && stamps[at + 2] === others[otherAt + 2]
  );
}
