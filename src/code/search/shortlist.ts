// Chooses, from the index alone, the files that are worth reading for a query.
import { CHANNELS, identifiersIn } from "../../kernel/search.ts";
import type { Role } from "../index/files.ts";
import { countIn, isInName, isInPath } from "../index/segment.ts";
import type { WordIndex } from "../index/word-index.ts";
import { CHANNEL, type Mention, type Query, rarity } from "./query.ts";

const SATURATION = 1.5;
const LENGTH_WEIGHT = 0.8;
const MOST_MENTIONS = 60;

/** Where each of a file's sums starts. Each has one value per channel but the pairs, which the index lacks. */
export const FIELD = { text: 0, names: 3, path: 6 } as const;
const SUMS = 9;
/** How much each sum counts, as a share of the best file's. */
const SUM_WEIGHTS = [2, 1, 1, 0.6, 0.5, 0.8, 0.4, 0.5, 0.2];
/** No more files of a role are read than this, so that tests and documents cannot crowd out the source. */
const QUOTAS: Record<Role, number> = {
  source: 24,
  test: 4,
  example: 2,
  document: 3,
  data: 3,
  generated: 2,
  binary: 0,
  unread: 0,
};
/** Past this many bytes, a file is read only if it scores nearly as well as the best. */
const USUAL_BYTES = 700_000;

export interface Shortlisted {
  file: number;
  /** By `FIELD` and channel. */
  sums: Float32Array;
  mentions: Mention[];
}

function sumsOf(query: Query, index: WordIndex): Float32Array {
  const sums = new Float32Array(index.count * SUMS);
  let total = 0;
  for (let file = 0; file < index.count; file++) total += index.lengths[file];
  const perTerm = (LENGTH_WEIGHT * index.count) / Math.max(1, total);
  for (const [entry, { files, postings }] of query.holders.entries()) {
    let [named, pathed] = [0, 0];
    for (let at = 0; at < postings.length; at++) {
      if (isInName(postings[at])) named++;
      if (isInPath(postings[at])) pathed++;
    }
    // A word may be in every file's text and still in one file's path, or one definition's name.
    const [inNames, inPaths] = [named, pathed].map((holders) =>
      Math.sqrt(rarity(holders, index.count) / (rarity(files.length, index.count) || 1)),
    );
    for (let at = 0; at < files.length; at++) {
      const file = files[at];
      const count = countIn(postings[at]);
      const norm = 1 - LENGTH_WEIGHT + perTerm * index.lengths[file];
      const byText = (count * (SATURATION + 1)) / (count + SATURATION * norm);
      for (let channel = 0; channel < CHANNEL.pairs; channel++) {
        const weight = query.weights[entry * CHANNELS + channel];
        const sum = file * SUMS + channel;
        sums[sum + FIELD.text] += weight * byText;
        if (isInName(postings[at])) sums[sum + FIELD.names] += (weight * inNames * 4) / (3 + norm);
        if (isInPath(postings[at])) sums[sum + FIELD.path] += weight * inPaths;
      }
    }
  }
  return sums;
}

/** How many parts two paths share at their ends. */
function sharedEnding(a: string[], b: string[]): number {
  let shared = 0;
  while (shared < Math.min(a.length, b.length) && a.at(-1 - shared) === b.at(-1 - shared)) shared++;
  return shared;
}

/** A trace from another machine has other folders in front, so a path stands for the files that end most like it. */
function mentionedFiles({ mentions }: Query, index: WordIndex): Map<number, Mention[]> {
  const asked = mentions.slice(0, MOST_MENTIONS).map((mention) => ({ mention, parts: mention.path.split("/") }));
  const keys = asked.map(({ parts }) => identifiersIn(parts[parts.length - 1])[0]?.key ?? 0);
  const mentioned = new Map<number, Mention[]>();
  for (const [place, { files, postings }] of (keys.length ? index.holdersOf(keys) : []).entries()) {
    const { mention, parts } = asked[place];
    const alike = files
      .filter((_, at) => isInPath(postings[at]))
      .map((file) => {
        const own = index.innerPath(file).split("/");
        return { file, shared: sharedEnding(own, parts), whole: Math.min(own.length, parts.length, 2) };
      })
      .filter(({ shared, whole }) => shared >= whole);
    const most = alike.reduce((most, { shared }) => Math.max(most, shared), 0);
    const best = alike.filter(({ shared }) => shared === most);
    if (best.length <= 3) for (const { file } of best) mentioned.getOrInsert(file, []).push(mention);
  }
  return mentioned;
}

/** The distinct files of the lists, in order. */
function inOrder(lists: number[][], count: number): number[] {
  const isListed = new Uint8Array(count);
  for (const files of lists) for (const file of files) isListed[file] = 1;
  const files: number[] = [];
  for (let file = isListed.indexOf(1); file >= 0; file = isListed.indexOf(1, file + 1)) files.push(file);
  return files;
}

/** The files to read, likeliest first. `asked` multiplies their number. */
export function shortlist(query: Query, index: WordIndex, asked = 1): Shortlisted[] {
  // An issue has words for many files, so the index alone tells less.
  const breadth = asked * (1 + 1.5 * query.length);
  const sums = sumsOf(query, index);
  const best = new Float32Array(SUMS);
  const mentioned = mentionedFiles(query, index);
  const matching = inOrder([...query.holders.map(({ files }) => files), [...mentioned.keys()]], index.count);
  for (const file of matching) {
    for (let sum = 0; sum < SUMS; sum++) best[sum] = Math.max(best[sum], sums[file * SUMS + sum]);
  }
  const factors = best.map((most, sum) => (most ? SUM_WEIGHTS[sum] / most : 0));

  const leaders = new Map<Role, { file: number; score: number }[]>();
  for (const file of matching) {
    let score = mentioned.size && mentioned.has(file) ? 3 : 0;
    for (let sum = 0; sum < SUMS; sum++) score += sums[file * SUMS + sum] * factors[sum];
    if (!score) continue;
    const role = index.role(file);
    const [ranked, quota] = [leaders.getOrInsertComputed(role, () => []), Math.ceil(QUOTAS[role] * breadth)];
    if (ranked.length >= quota && score <= (ranked[quota - 1]?.score ?? score)) continue;
    ranked.splice(ranked.findLastIndex((other) => other.score >= score) + 1, 0, { file, score });
    ranked.length = Math.min(ranked.length, quota);
  }
  const ranked = [...leaders]
    .flatMap(([role, files]) =>
      files.map(({ file, score }) => ({ file, score: role === "source" ? score : score * 0.7 })),
    )
    .sort((a, b) => b.score - a.score || a.file - b.file);
  let bytes = 0;
  return ranked
    .filter(({ file, score }) => {
      const isWorthIt =
        bytes + index.size(file) < USUAL_BYTES * breadth * (1 + 4 * (score / ranked[0].score) ** 4) || !bytes;
      if (isWorthIt) bytes += index.size(file);
      return isWorthIt;
    })
    .map(({ file }) => ({
      file,
      sums: sums.subarray(file * SUMS, (file + 1) * SUMS),
      mentions: mentioned.get(file) ?? [],
    }));
}
