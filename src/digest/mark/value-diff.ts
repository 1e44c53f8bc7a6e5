// The diff of two values that a test runner prints: a few changed lines, maybe among hundreds of equal ones.
import { indentOf } from "../lines.ts";

const NEAR_LINES = 4;
/** Up to this many lines far from any change, a diff is read as any other text. */
const FEW_FAR_LINES = 10;

/** The unchanged rows of long diffs, each with whether it is near a change. An unchanged line may open with a dash. */
export function unchangedRows(texts: readonly string[], rows: readonly number[]): Map<number, boolean> {
  const unchanged = new Map<number, boolean>();
  if (rows.length <= FEW_FAR_LINES) return unchanged;
  const lines = rows.map((row) => texts[row].replace(/^E(?= )/, " "));
  const margin = lines.reduce(
    (least, line) => (/^\s*[-+] /.test(line) ? Math.min(least, indentOf(line)) : least),
    Number.POSITIVE_INFINITY,
  );
  const changes = [...lines.keys()].filter((at) => indentOf(lines[at]) === margin && /^\s*[-+?] /.test(lines[at]));
  for (const change of changes) {
    for (const step of [-1, 1]) {
      for (let at = change + step; indentOf(lines[at] ?? "") >= margin + 2; at += step)
        unchanged.set(rows[at], unchanged.get(rows[at]) || Math.abs(at - change) <= NEAR_LINES);
    }
  }
  // Dashes alone may be the bullets of a list.
  const isDiff =
    changes.some((at) => lines[at][margin] === "+") || /^\s*[-+] (?:Expected|Snapshot)/.test(lines[changes[0]]);
  return isDiff && [...unchanged.values()].filter((isNear) => !isNear).length > FEW_FAR_LINES ? unchanged : new Map();
}
