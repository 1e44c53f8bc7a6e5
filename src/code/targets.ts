// Which files and lines a list of operands asks for.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { LineRange } from "../digest/types.ts";
import { parseRange } from "../store/show.ts";
import { UserError } from "../system/errors.ts";

export interface FileTarget {
  path: string;
  /** As `parseRanges` takes it. */
  range?: string;
}

const RANGES = /^\d[\d,:-]*$/;
/** Lines after a path as compilers (`a.c:12:5:`), agents (`a.c:12-30`) and GitHub (`a.c#L12-L30`) write them. */
const PATH_WITH_LINES = /^(.+?)(?::(\d[\d,-]*)(?::\d+)?:?|#L(\d+(?:-L?\d+)?))$/s;

/** Splits `a.c:12-30`. The file need not exist. */
export function withLines(operand: string): FileTarget {
  const [, path = operand, lines, anchor] = PATH_WITH_LINES.exec(operand) ?? [];
  return { path, range: lines ?? anchor?.replace("L", "") };
}

/** A range belongs to the file before it, as in `a.ts 10-20,80-95 b.ts:5-9 c.ts`. A file named twice is listed once. */
export function fileTargets(operands: readonly string[], cwd = "."): FileTarget[] {
  const asked: { path: string; ranges: string[] }[] = [];
  for (const operand of operands.filter(Boolean)) {
    const previous = asked.at(-1);
    if (previous && RANGES.test(operand.trim())) previous.ranges.push(operand);
    else {
      const { path, range } = existsSync(resolve(cwd, operand)) ? { path: operand } : withLines(operand);
      asked.push({ path, ranges: range ? [range] : [] });
    }
  }
  if (!asked.length) throw new UserError("give the path of a file");
  return Array.from(
    Map.groupBy(asked, ({ path }) => path),
    ([path, mentions]) => {
      if (mentions.some(({ ranges }) => !ranges.length)) return { path };
      const spans = mentions.flatMap(({ ranges }) => ranges.flatMap(parseRanges));
      return { path, range: spans.map(([first, last]) => `${first}-${Number.isFinite(last) ? last : ""}`).join() };
    },
  );
}

/** Ranges such as `10-20,80-95,120`, sorted and with overlaps joined. `10,20` alone is one range, as in sed. */
export function parseRanges(asked: string | LineRange): LineRange[] {
  if (typeof asked !== "string" || /^\s*\d+,\d*\s*$/.test(asked)) return [parseRange(asked)];
  const joined: LineRange[] = [];
  for (const [first, last] of asked.split(",").map(parseRange).sort(byFirstLine)) {
    const previous = joined.at(-1);
    if (previous && first <= previous[1] + 1) joined[joined.length - 1] = [previous[0], Math.max(previous[1], last)];
    else joined.push([first, last]);
  }
  return joined;
}

const byFirstLine = (a: LineRange, b: LineRange): number => a[0] - b[0];
