// Decides what an output refers to instead of saying it again.

import { fixedWords, sameRun, withReferences } from "../../digest/references.ts";
import { FOOTER_TOKENS } from "../../digest/render.ts";
import type { Digest } from "../../digest/types.ts";
import { estimateTokens } from "../../kernel/index.ts";
import type { Shown } from "./history.ts";
import { type Block, blocksOf, fixedSince, recollectFailures } from "./reruns.ts";
import { type Recollection, recollectRuns } from "./runs.ts";
import { undigested, type View, type ViewOptions } from "./view.ts";

/** References must save this many tokens, and either this share or enough to matter in any output. */
const LEAST_SAVING = { tokens: 60, share: 0.15, always: 300 };

/** One output beside what the agent has. */
export interface Comparison {
  view: View;
  /** Hashes of the whole output, and of the same without its times. */
  exact?: number;
  steady?: number;
  /** What may be referred to, newest first. */
  shown: readonly Shown[];
}

export interface Recollected {
  digest: Digest;
  /** What the agent has once it follows the references. */
  view: View;
  sources: Shown[];
  /** For a host that numbers lines: the one run that is left, and where it starts. */
  excerpt?: { text: string; startLine: number };
}

function savesEnough(before: Digest, after: Digest): boolean {
  const saved = before.tokensAfter - after.tokensAfter - (before.hidesText ? 0 : FOOTER_TOKENS);
  const { tokens, share, always } = LEAST_SAVING;
  return saved >= tokens && saved >= Math.min(before.tokensAfter * share, always);
}

/** Failures and summaries are never part of a run: they are named or shown. */
function withoutSignal({ hashes, printed, digest }: View, blocks: readonly Block[]): Float64Array {
  const summary = new Set(digest.summary);
  const isSummary = (line = ""): boolean => summary.size > 0 && summary.has(Bun.stripANSI(line).replace(/\r$/, ""));
  const rest = hashes.map((hash, index) => (isSummary(printed[index].source) ? 0 : hash));
  for (const { from, to } of blocks) rest.fill(0, from, to);
  return rest;
}

/** A rerun that printed nothing new, and of which no more would be shown than last time. */
function asSameRun({ view, exact, steady, shown }: Comparison): Recollected | undefined {
  const last = shown.find(({ command }) => command === view.command);
  if (!steady || last?.steady !== steady || (last.gaps && last.gaps !== view.gaps)) return undefined;
  const digest = sameRun(view.digest, last.exact === exact);
  return savesEnough(view.digest, digest) ? { digest, view, sources: [last] } : undefined;
}

function withKnownParts(view: View, shown: readonly Shown[], remarks: string[]): Recollected | undefined {
  const blocks = blocksOf(view);
  const runs = recollectRuns(view, withoutSignal(view, blocks), shown);
  const references = [...runs, ...recollectFailures(view, blocks, shown)].sort((a, b) => a.from - b.from);
  if (!references.length) return undefined;
  const digest = withReferences(view.digest, view.printed, references, remarks);
  return savesEnough(view.digest, digest)
    ? { digest, view, sources: references.map(({ source }) => source) }
    : undefined;
}

/** The digest with references to what the agent has, or nothing if none is worth making. */
export function recollect(comparison: Comparison, options: ViewOptions): Recollected | undefined {
  const { view, shown } = comparison;
  const same = asSameRun(comparison);
  if (same || !view.printed.length || !shown.length) return same;

  const fixed = fixedSince(view, shown, options);
  const remarks = fixed.length ? [fixedWords(fixed)] : [];
  const ofDigest = withKnownParts(view, shown, remarks);
  // An output that is over the budget may fit whole once its known lines are gone, and then nothing new is hidden.
  const whole = undigested(view, options);
  const ofWhole = whole && withKnownParts(whole, shown, remarks);
  if (ofWhole && ofWhole.digest.tokensAfter <= (ofDigest ?? view).digest.tokensAfter) return ofWhole;
  if (ofDigest || !remarks.length || !view.digest.hidesText) return ofDigest;
  return { digest: withReferences(view.digest, view.printed, [], remarks), view, sources: [] };
}

/** The same for a host that numbers what it gets: only the two ends can go, and the words go beside the text. */
export function recollectEnds({ view, shown }: Comparison): Recollected | undefined {
  const { digest, printed, hashes } = view;
  const isAtEnd = ({ from, to }: Recollection): boolean => from === 0 || to === printed.length;
  const ends = recollectRuns(view, hashes, shown).filter(isAtEnd);
  if (!ends.length) return undefined;
  const from = ends[0].from === 0 ? ends[0].to : 0;
  const to = ends.find((end) => end.to === printed.length)?.from ?? printed.length;
  const text = printed
    .slice(from, to)
    .map((line) => line.text)
    .join("\n");
  const whole = withReferences(digest, printed, ends);
  if (!savesEnough(digest, whole)) return undefined;
  const sources = ends.map(({ source }) => source);
  if (from >= to) return { digest: whole, view, sources };
  const body = ends.map(({ words }) => `[${words}]\n`).join("");
  return {
    digest: { ...whole, body, tokensAfter: estimateTokens(body + text) },
    view,
    sources,
    excerpt: { text, startLine: from + 1 },
  };
}
