// Finds the long runs of lines that the agent already has.
import { type Reference, rangeOf, type SameLines, sameLinesWords } from "../../digest/references.ts";
import type { LineRange } from "../../digest/types.ts";
import { tokensByLine } from "../../kernel/index.ts";
import type { Shown } from "./history.ts";
import type { View } from "./view.ts";

/**
 * A shorter run is not worth the reader's trip back to it. Code suffers more from holes than a log does, and most
 * from holes that only another file's text fills.
 */
const LEAST = {
  sameFile: { lines: 8, tokens: 80 },
  otherFile: { lines: 20, tokens: 200 },
  output: { lines: 3, tokens: 50 },
};
/** Lines that stay beside a change, so that the reader can tell where it is. */
const CONTEXT = { read: 2, other: 1 };
/** The places that are tried for one pair of lines, which bounds the time on repetitive text. */
const MOST_PLACES = 12;

/** The view's lines from `from` up to `to` equal those of `source` from `at` on. */
interface Run {
  from: number;
  to: number;
  source: Shown;
  at: number;
}

export interface Recollection extends Reference {
  source: Shown;
}

const pairAt = (hashes: Float64Array, at: number): number =>
  hashes[at] && hashes[at + 1] ? hashes[at] + hashes[at + 1] / 3 : 0;

function placesOf(hashes: Float64Array, sources: readonly Shown[]): Map<number, [Shown, number][]> {
  const places = new Map<number, [Shown, number][]>();
  for (let at = 0; at < hashes.length; at++) places.set(pairAt(hashes, at), []);
  places.delete(0);
  for (const source of sources) {
    for (let at = 0; at < source.hashes.length; at++) {
      const found = places.get(pairAt(source.hashes, at));
      if (found && found.length < MOST_PLACES) found.push([source, at]);
    }
  }
  return places;
}

/** The longest run at each point. Among equals, the first source wins. */
function* runsIn(hashes: Float64Array, sources: readonly Shown[], fewestLines: number): Generator<Run> {
  const places = placesOf(hashes, sources);
  for (let from = 0; from < hashes.length; from++) {
    let best: Run | undefined;
    for (const [source, at] of places.get(pairAt(hashes, from)) ?? []) {
      let to = from;
      while (hashes[to] && hashes[to] === source.hashes[at + to - from]) to++;
      if (to > (best?.to ?? from)) best = { from, to, source, at };
    }
    if (!best || best.to - from < fewestLines) continue;
    yield best;
    from = best.to - 1;
  }
}

const isSameFile = (view: View, source: Shown): boolean => view.file !== undefined && view.file === source.file;
const isSameCommand = (view: View, source: Shown): boolean =>
  view.command !== undefined && view.command === source.command;

/** Leaves context at each end, except where the reader knows without it where the run starts or stops. */
function withoutContext(view: View, run: Run): Run {
  const { from, to, source, at } = run;
  const isRerun = isSameCommand(view, source);
  const isPlaced = isSameFile(view, source) && view.firstLine !== undefined && source.firstLine !== undefined;
  const isUnmoved = isPlaced ? (view.firstLine ?? 0) + from === (source.firstLine ?? 0) + at : isRerun && at === 0;
  const endsWithSource = at + to - from === source.hashes.length;
  const isKnownEnd = to === view.hashes.length && (isRerun || isPlaced) && endsWithSource;
  const isInsideRange = to === view.hashes.length && isPlaced && isUnmoved && !isRerun && view.isRange;
  const context = view.isRead ? CONTEXT.read : CONTEXT.other;
  const isTelling = (index: number): boolean => /[\p{L}\d]/u.test(view.printed[index].text.replace(/^ *\d+[\t→]/, ""));
  let [start, end] = [from, to];
  for (let left = from === 0 && isUnmoved ? 0 : context; left && start < end; start++) if (isTelling(start)) left--;
  for (let left = isKnownEnd || isInsideRange ? 0 : context; left && start < end; end--) if (isTelling(end - 1)) left--;
  return { from: start, to: end, source, at: at + start - from };
}

function wordsFor(view: View, run: Run): string {
  const { from, to, source, at } = run;
  const counted = (first: number): LineRange => [first, first + to - from - 1];
  let origin: SameLines["source"] = isSameCommand(view, source) ? "command" : "other";
  if (view.path && isSameFile(view, source)) {
    const lines = view.firstLine && source.firstLine ? counted(source.firstLine + at) : undefined;
    origin = { file: view.path, lines };
  }
  return sameLinesWords({
    lines: view.firstLine ? counted(view.firstLine + from) : rangeOf(view.printed, run),
    inFile: view.firstLine !== undefined,
    source: origin,
    isAll: to - from === view.printed.length,
  });
}

function overlaps(view: View, source: Shown): boolean {
  if (!view.firstLine || !source.firstLine) return true;
  return (
    view.firstLine < source.firstLine + source.hashes.length && source.firstLine < view.firstLine + view.hashes.length
  );
}

/** References for the runs of `hashes`, which are the view's with 0 for each line that has to be shown. */
export function recollectRuns(view: View, hashes: Float64Array, shown: readonly Shown[]): Recollection[] {
  const isOwn = (source: Shown): boolean => isSameFile(view, source) || isSameCommand(view, source);
  const usable = shown.filter((source) => source.isVerbatim || !view.isRead);
  // Lines that were read before are compared with that read alone, or an undone edit would pass for no change.
  const wasRead = usable.some((source) => isSameFile(view, source) && overlaps(view, source));
  const sources = [...usable.filter(isOwn), ...usable.filter((source) => !isOwn(source) && !wasRead)];
  let tokens: Float32Array | undefined;
  const isLong = ({ from, to, source }: Run): boolean => {
    const least = view.isRead ? LEAST[isOwn(source) ? "sameFile" : "otherFile"] : LEAST.output;
    tokens ??= tokensByLine(view.printed.map(({ text }) => text.replaceAll("\n", " ")));
    return to - from >= least.lines && tokens.subarray(from, to).reduce((sum, count) => sum + count, 0) >= least.tokens;
  };
  const runs = runsIn(hashes, sources, LEAST[view.isRead ? "sameFile" : "output"].lines);
  return Array.from(runs, (run) => withoutContext(view, run))
    .filter(isLong)
    .map((run) => ({ ...run, words: wordsFor(view, run) }));
}
