// Failures that the agent has already been shown are named, and not shown again.
import { rangeOf, sameFailuresWords } from "../../digest/references.ts";
import type { Failure } from "../../digest/types.ts";
import { estimateTokens } from "../../kernel/index.ts";
import type { Entry } from "./history.ts";
import { isRerunOf, runName } from "./origins.ts";
import type { KnownText } from "./runs.ts";
import type { View } from "./view.ts";

/** Another command that shows fewer known failures was probably run to look at just those. */
const MANY_FAILURES = 3;

/** A failure, and the printed lines from `from` up to `to` that show it. */
export interface Block {
  failure: Failure;
  from: number;
  to: number;
  /** A hash of all its lines, hidden ones too, without their timing. There is none if no line of it is shown. */
  key?: number;
}

export function blocksOf(view: View): Block[] {
  const { digest, printed, text, hash } = view;
  const lines = text && digest.failures.length ? view.untimedLines() : undefined;
  const blocks: Block[] = [];
  let from = 0;
  for (const failure of digest.failures.toSorted((a, b) => a.lines[0] - b.lines[0])) {
    const [first, last] = failure.lines;
    while (from < printed.length && printed[from].first < first) from++;
    let to = from;
    while (to < printed.length && printed[to].last <= last) to++;
    // Notes name other failures, so a block ends before its first.
    const note = printed.slice(from, to).findIndex((line) => line.isNote);
    const end = note < 0 ? to : from + note;
    const shownLines = printed.slice(from, end).flatMap((line) => (line.isGap ? [] : line.first - first));
    const parts = lines && shownLines.length ? [failure.name, shownLines, ...lines.slice(first - 1, last)] : undefined;
    blocks.push({ failure, from, to: end, key: parts && hash(parts.join("\n")) });
    from = to;
  }
  return blocks;
}

/** Marks the printed lines that say what failed, and the tool's summary. No run of known lines may hold them. */
export function signalLines({ digest, printed }: View, blocks: readonly Block[]): Uint8Array {
  const plain = (line: string): string => Bun.stripANSI(line).trim();
  const summary = new Set(digest.summary.map(plain));
  const isSignal = Uint8Array.from(printed, ({ source = "" }) =>
    Number(summary.size > 0 && summary.has(plain(source))),
  );
  for (const { failure, from, to } of blocks) {
    const telling = [failure.place, ...failure.message.split("\n")].filter((words) => words) as string[];
    for (let index = from; index < to; index++) {
      if (index === from || telling.some((words) => printed[index].text.includes(words))) isSignal[index] = 1;
    }
  }
  return isSignal;
}

/** The last run of the command, or else an output that shared many failures with it, as a commit hook's do. */
function sourceOf(view: View, blocks: readonly Block[], shown: readonly Entry[]): Entry | undefined {
  const keys = new Set(blocks.map(({ key }) => key));
  const sharesMany = ({ failures }: Entry): boolean => keys.intersection(new Set(failures)).size >= MANY_FAILURES;
  return shown.find((entry) => isRerunOf(view, entry)) ?? shown.find(sharesMany);
}

/** References for the failures that the agent was shown exactly so. Neighbours share one. */
export function knownFailures(view: View, blocks: readonly Block[], shown: readonly Entry[]): KnownText[] {
  const entry = sourceOf(view, blocks, shown);
  if (!entry) return [];
  const known = new Set<number | undefined>(entry.failures);
  const groups: Block[][] = [];
  for (const block of blocks.filter(({ key }) => known.has(key))) {
    const group = groups.at(-1);
    const between = group && view.printed.slice(group[group.length - 1].to, block.from);
    if (between?.every(({ text }) => !text.trim())) group?.push(block);
    else groups.push([block]);
  }
  const origin = isRerunOf(view, entry) ? runName(view, entry) : "an earlier output";
  return groups.flatMap((group) => {
    const place = { from: group[0].from, to: group[group.length - 1].to };
    const failures = group.map(({ failure }) => failure);
    const words = sameFailuresWords(rangeOf(view.printed, place), failures, origin);
    const replaced = view.printed.slice(place.from, place.to).map(({ text }) => text);
    return estimateTokens(words) * 1.5 < estimateTokens(replaced.join("\n")) ? [{ ...place, words, entry }] : [];
  });
}
