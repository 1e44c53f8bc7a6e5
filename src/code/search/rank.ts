// Ranks blocks for a query: shortlist files by the index, describe their blocks, and weigh the features.
import type { WordIndex } from "../index/word-index.ts";
import { type Candidate, type CandidateFile, candidatesFor, type Features } from "./features.ts";
import { type Query, readQuery } from "./query.ts";
import { shortlist } from "./shortlist.ts";
import FITTED from "./weights.json";

/** By feature, its weight for a few words and for an issue. tests/bench/search/fit.ts writes them. */
export type Weights = Record<string, number[]>;

export interface Ranked extends Candidate {
  /** The chance that this is the block wanted, if one of the candidates is. */
  chance: number;
}

export interface RankedFile {
  file: CandidateFile;
  chance: number;
  /** Likeliest first. */
  blocks: Ranked[];
}

function weigh(features: Features, weights: Weights, { length }: Query): number {
  let score = 0;
  for (const name in features) {
    const weight = weights[name];
    if (weight) score += features[name] * (weight[0] + (weight[1] - weight[0]) * length);
  }
  return score;
}

/** The files that match, likeliest first. `breadth` multiplies how many files and blocks are looked at. */
export function rank(text: string, index: WordIndex, breadth = 1): RankedFile[] {
  const query = readQuery(text, index);
  return rankCandidates(candidatesFor(shortlist(query, index, breadth), query, index, breadth), query, FITTED);
}

export function rankCandidates(candidates: Candidate[], query: Query, weights: Weights): RankedFile[] {
  const files = Array.from(
    Map.groupBy(candidates, ({ file }) => file),
    ([file, own]): RankedFile => {
      const base = weigh(file.features, weights, query);
      const blocks = own.map((candidate) => ({
        ...candidate,
        chance: Math.exp(base + weigh(candidate.features, weights, query)),
      }));
      return { file, chance: blocks.reduce((sum, { chance }) => sum + chance, 0), blocks: blocks.sort(byChance) };
    },
  );
  const total = files.reduce((sum, { chance }) => sum + chance, 0);
  for (const item of [...files, ...files.flatMap(({ blocks }) => blocks)]) item.chance /= total;
  return files.sort(byChance);
}

export const byChance = (a: { chance: number }, b: { chance: number }): number => b.chance - a.chance;
