// Compares an output, line by line, with the stored original of the last run of its command.
import type { ChangedLine } from "../../digest/references.ts";
import { openOriginal } from "../../store/originals.ts";
import { maskSecrets } from "../../store/secrets.ts";
import { orNothing } from "../../system/errors.ts";
import { REMEMBERED_BYTES } from "../plan.ts";
import type { Entry } from "./history.ts";
import { timedForm } from "./sections.ts";
import { linesOf, type View } from "./view.ts";

/** A longer line is shown only around its change. */
const LONGEST_LINE = 240;
const EXCERPT_MARGIN = 60;

/** A stored original, unless it has expired or is too large to compare. */
export function storedText(id: string): string | undefined {
  return orNothing(() => {
    const parts: Uint8Array[] = [];
    let size = 0;
    for (const part of openOriginal(id).parts()) {
      size += part.length;
      if (size > REMEMBERED_BYTES) return undefined;
      parts.push(part);
    }
    return Buffer.concat(parts).toString();
  });
}

export interface LastRun {
  entry: Entry;
  text: string;
  untimedLines: readonly string[];
  /** The lines of this run that the last one lacked, timing aside. */
  changed: ChangedLine[];
  /** Whether the runs differ in nothing else: each of these took the place of one line, and is given whole. */
  hasNoOtherChange: boolean;
}

function commonStart(a: ArrayLike<string>, b: ArrayLike<string>): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

function commonEnd(a: ArrayLike<string>, b: ArrayLike<string>, start: number): number {
  let length = 0;
  const most = Math.min(a.length, b.length) - start;
  while (length < most && a[a.length - 1 - length] === b[b.length - 1 - length]) length++;
  return length;
}

/** The line, or the part of a long one that differs from `old`. There is none if that part is long too. */
function excerptOf(line: string, old = ""): string | undefined {
  if (line.length <= LONGEST_LINE) return line;
  const start = commonStart(line, old);
  const end = line.length - commonEnd(line, old, start);
  if (end - start > LONGEST_LINE) return undefined;
  const [from, to] = [Math.max(0, start - EXCERPT_MARGIN), end + EXCERPT_MARGIN];
  return `${from ? "…" : ""}${line.slice(from, to).toWellFormed()}${to < line.length ? "…" : ""}`;
}

/** The indexes of the lines that `before` lacks, or has fewer of. */
function addedLines(now: readonly string[], before: readonly string[]): number[] {
  const start = commonStart(now, before);
  const end = commonEnd(now, before, start);
  const unmatched = Map.groupBy(before.slice(start, before.length - end), (line) => line);
  const indexes = Array.from({ length: now.length - end - start }, (_, index) => start + index);
  return indexes.filter((index) => unmatched.get(now[index])?.pop() === undefined);
}

/** The changed lines where the last run passed whole: it was then not stored, but memory has all its lines. */
export function linesNewTo(view: View, { id, passages }: Entry): ChangedLine[] {
  const had = new Set(passages.flatMap(({ exact, bare = [] }) => [...exact, ...bare]));
  if (id || !view.text || !had.size) return [];
  const untimed = view.untimedLines();
  return view.lines().flatMap((line, index) => {
    const forms = [line, `${line}\r`, timedForm(untimed[index])];
    return forms.some((form) => had.has(view.hash(form))) ? [] : [{ line: index + 1, text: excerptOf(line) }];
  });
}

export function lastRunOf(view: View, entry: Entry): LastRun | undefined {
  const text = view.text && entry.id && storedText(entry.id);
  if (!view.text || !text) return undefined;
  // The stored copy has its secrets masked, so this run is masked to compare like with like.
  const isMasked = text.includes("[masked]");
  const [lines, oldLines] = [view.lines(), linesOf(text)];
  const now = isMasked ? view.untimed(linesOf(maskSecrets(view.text))) : view.untimedLines();
  const before = view.untimed(oldLines);
  const added = addedLines(now, before);
  const changed = added.map((index) => ({ line: index + 1, text: excerptOf(lines[index], oldLines[index]) }));
  const differing = now.filter((line, index) => line !== before[index]).length;
  const isInPlace = now.length === before.length && differing === added.length;
  const hasNoOtherChange = !isMasked && isInPlace && changed.every((line) => line.text !== undefined);
  return { entry, text, untimedLines: before, changed, hasNoOtherChange };
}
