// Decides what an output refers to instead of saying it again.
import { fixedWords, sameRun, withReferences } from "../digest/index.ts";
import type { Digest, DigestOptions } from "../digest/types.ts";
import { estimateTokens } from "../kernel/index.ts";
import type { Shown } from "./history.ts";
import { type Block, fixedSince, recollectFailures } from "./reruns.ts";
import { type Recollection, recollectRuns } from "./runs.ts";
import type { View } from "./view.ts";

const FOOTER_TOKENS = 25;
/** References must save this many tokens, and either this share or enough to matter in any output. */
const LEAST_SAVING = { tokens: 60, share: 0.15, always: 300 };

export interface Comparison {
  view: View;
  blocks: readonly Block[];
  exact?: number;
  steady?: number;
  /** What may be referred to, newest first. */
  shown: readonly Shown[];
}

export interface Recollected {
  digest: Digest;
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
  const rest = hashes.map((hash, index) => (summary.size && summary.has(cleaned(printed[index].source)) ? 0 : hash));
  for (const { from, to } of blocks) rest.fill(0, from, to);
  return rest;
}

const cleaned = (line = ""): string => Bun.stripANSI(line).replace(/\r$/, "");

/** The digest with references to what the agent has, or nothing if none is worth making. */
export function recollect(
  { view, blocks, exact, steady, shown }: Comparison,
  options: DigestOptions,
): Recollected | undefined {
  const { digest, printed } = view;
  const last = shown.find(({ command }) => command !== undefined && command === view.command);
  if (last?.steady && last.steady === steady) {
    const same = sameRun(digest, last.exact === exact);
    if (savesEnough(digest, same)) return { digest: same, sources: [last] };
  }
  if (!printed.length) return undefined;

  const runs = recollectRuns(view, withoutSignal(view, blocks), shown);
  const references = [...runs, ...(last ? recollectFailures(view, blocks, last) : [])].sort((a, b) => a.from - b.from);
  const fixed = last ? fixedSince(view, last, options) : [];
  const remarks = fixed.length ? [fixedWords(fixed)] : [];
  const sources = references.map(({ source }) => source);
  if (references.length && savesEnough(digest, withReferences(digest, printed, references))) {
    return { digest: withReferences(digest, printed, references, remarks), sources };
  }
  return remarks.length && digest.hidesText
    ? { digest: withReferences(digest, printed, [], remarks), sources: [] }
    : undefined;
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
  if (from >= to) return { digest: whole, sources };
  const body = ends.map(({ words }) => `[${words}]\n`).join("");
  return {
    digest: { ...whole, body, tokensAfter: estimateTokens(body + text) },
    sources,
    excerpt: { text, startLine: from + 1 },
  };
}
