// Rewrites a digest in the light of what the agent has: it refers to what is known, and brings out what has changed.
import { type Edits, edited, progressWords, sameRun } from "../../digest/references.ts";
import { FOOTER_TOKENS } from "../../digest/render/markers.ts";
import type { Digest } from "../../digest/types.ts";
import { estimateTokens } from "../../kernel/index.ts";
import type { Fetch } from "../../shell/fetches.ts";
import { changedLines, fetchedLines, isHidden, MOST_CHANGED_LINES } from "./additions.ts";
import { blocksOf, knownFailures, signalLines } from "./failures.ts";
import type { Entry, Known } from "./history.ts";
import { type LastRun, lastRunOf } from "./last-run.ts";
import { isRerunOf, runName } from "./origins.ts";
import { progressSince } from "./progress.ts";
import { type KnownText, knownRuns } from "./runs.ts";
import { knownValues } from "./values.ts";
import { draftView, undigestedView, type View } from "./view.ts";

/**
 * References must save this share of an output, within these bounds in tokens. A short read has the higher one, since
 * an agent usually makes it to have the exact text before it for an edit.
 */
const LEAST_SAVING = { share: 0.1, inOutput: 50, inRead: 120, always: 120 };

/** One output beside what the agent has. */
export interface Comparison {
  view: View;
  /** Hashes of the whole output, of the same without its timing, and of the ranges that its digest hides. */
  hashes: Pick<Entry, "exact" | "untimed" | "gaps">;
  known: Known;
  /** What the agent fetched of earlier runs. */
  fetches: readonly Fetch[];
}

export interface Shortened {
  digest: Digest;
  /** What the agent has once it follows the references. */
  view: View;
  /** The printed lines, from and up to, that it gets as references, and the entries that those depend on. */
  referred: { from: number; to: number }[];
  sources: Entry[];
  /** Whether it shows changed lines that the plain digest hides. */
  showsChanges?: boolean;
  /** For a host that numbers lines: the one run that is left, and where it starts. */
  excerpt?: { text: string; startLine: number };
}

function savesEnough({ digest: before, sections }: View, after: Digest): boolean {
  const saved = before.tokensAfter - after.tokensAfter - (before.hidesText ? 0 : FOOTER_TOKENS);
  const { share, inOutput, inRead, always } = LEAST_SAVING;
  const least = sections.every(({ kind }) => kind === "read") ? inRead : inOutput;
  return saved >= Math.max(least, Math.min(before.tokensAfter * share, always));
}

/** A rerun with nothing new but timing and a few lines of noise, such as a random seed. Those lines are shown. */
function asSameRun({ view, hashes }: Comparison, entry: Entry, lastRun?: LastRun): Shortened | undefined {
  const { digest, printed } = view;
  if (!hashes.untimed || !entry.untimed || (entry.gaps && entry.gaps !== hashes.gaps)) return undefined;
  const changed = entry.untimed === hashes.untimed ? [] : lastRun?.hasNoOtherChange && lastRun.changed;
  if (!changed || changed.length > MOST_CHANGED_LINES) return undefined;
  const isNoise = (line: number): boolean =>
    isHidden(digest, line) && !digest.failures.some(({ lines }) => lines[0] <= line && line <= lines[1]);
  // With no changed line to show for the different hash, the exit status has changed.
  if (entry.untimed !== hashes.untimed && (!changed.length || !changed.every(({ line }) => isNoise(line))))
    return undefined;
  const same = sameRun(digest, { run: runName(view, entry), isExact: entry.exact === hashes.exact, changed });
  if (!savesEnough(view, same)) return undefined;
  return { digest: same, view, referred: [{ from: 0, to: printed.length }], sources: [entry] };
}

/** The view with references to the failures, lines and values that the agent has, if that saves enough of `plain`. */
function withReferences(view: View, known: Known, extras: Edits, plain = view): Shortened | undefined {
  const blocks = blocksOf(view);
  const isTaken = signalLines(view, blocks);
  const failures = knownFailures(view, blocks, known.latest);
  for (const { from, to } of failures) isTaken.fill(1, from, to);
  const references = [...failures, ...knownRuns(view, known, isTaken)].sort((a, b) => a.from - b.from);
  // Source code is never changed within a line.
  for (const { kind, start, exact } of view.sections) if (kind === "read") isTaken.fill(1, start, start + exact.length);
  const lines = knownValues(view, known, isTaken);
  if (!references.length && !lines.length) return undefined;
  if (!savesEnough(plain, edited(view.digest, view.printed, { references, lines }))) return undefined;
  return {
    digest: edited(view.digest, view.printed, { ...extras, references, lines }),
    view,
    referred: [...references, ...lines.map(({ index }) => ({ from: index, to: index + 1 }))],
    sources: [...references.flatMap(({ entry }) => entry ?? []), ...lines.flatMap(({ entries }) => entries)],
  };
}

/** The digest as this agent should get it, or nothing if memory changes nothing. */
export function shorten(comparison: Comparison): Shortened | undefined {
  const { view, known, hashes } = comparison;
  const entry = known.latest.find((candidate) => isRerunOf(view, candidate));
  const isWorthComparing =
    entry &&
    entry.exact !== hashes.exact &&
    (view.digest.hidesText || view.digest.draft?.hidesText || entry.failureNames?.length);
  const lastRun = isWorthComparing ? lastRunOf(view, entry) : undefined;
  const same = entry && asSameRun(comparison, entry, lastRun);
  if (same || !view.printed.length) return same;

  const progress = lastRun && progressSince(view, lastRun);
  const remarks = progress ? [progressWords(progress, runName(view, lastRun.entry))] : [];
  const fetched = fetchedLines(view, comparison.fetches);
  const isFetched = (line: number): boolean => fetched.some(({ lines }) => lines[0] <= line && line <= lines[1]);
  const changes = changedLines(view, entry, lastRun).filter(({ lines }) => !isFetched(lines[0]));
  const extras = { remarks, additions: [...changes, ...fetched] };
  const hasExtras = view.digest.hidesText && remarks.length + extras.additions.length > 0;
  const ofDigest =
    withReferences(view, known, extras) ??
    (hasExtras ? { digest: edited(view.digest, view.printed, extras), view, referred: [], sources: [] } : undefined);
  // An output that is over the budget may fit whole once its known lines are gone, and then nothing new is hidden.
  // One that saved too little by factoring alone may save enough with references.
  const draft = draftView(view);
  const other = known.latest.length ? (draft ?? undigestedView(view)) : undefined;
  const otherExtras = { remarks, additions: draft && changedLines(draft, entry, lastRun) };
  const ofOther = other && withReferences(other, known, otherExtras, draft ? view : other);
  if (ofOther && ofOther.digest.tokensAfter <= (ofDigest ?? view).digest.tokensAfter) return ofOther;
  return ofDigest && { ...ofDigest, showsChanges: changes.length > 0 };
}

/** The same for a host that numbers what it gets: only the two ends can go, and the words go beside the text. */
export function shortenEnds({ view, known }: Comparison): Shortened | undefined {
  const { digest, printed } = view;
  const isAtEnd = ({ from, to }: KnownText): boolean => from === 0 || to === printed.length;
  const ends = knownRuns(view, known, new Uint8Array(printed.length)).filter(isAtEnd);
  if (!ends.length) return undefined;
  const whole = edited(digest, printed, { references: ends });
  if (!savesEnough(view, whole)) return undefined;
  const shortened = { digest: whole, view, referred: ends, sources: ends.flatMap(({ entry }) => entry ?? []) };
  const from = ends[0].from === 0 ? ends[0].to : 0;
  const to = ends.find((end) => end.to === printed.length)?.from ?? printed.length;
  if (from >= to) return shortened;
  const text = printed
    .slice(from, to)
    .map((line) => line.text)
    .join("\n");
  const body = ends.map(({ words }) => `[${words}]\n`).join("");
  const tokensAfter = estimateTokens(body) + estimateTokens(text);
  return { ...shortened, digest: { ...whole, body, tokensAfter }, excerpt: { text, startLine: from + 1 } };
}
