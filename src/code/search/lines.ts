// Ranks the lines of one block: if this is the block wanted, which of its lines is?
import { type Blocks, CHANNELS } from "../../kernel/search.ts";
import { type Candidate, type Features, FLOOR } from "./features.ts";
import { signatureEnd } from "./names.ts";
import { CHANNEL } from "./query.ts";

/** By feature, its weight. tests/bench/search/fit.ts writes them. */
export type LineWeights = Record<string, number>;

export interface DescribedLine {
  line: number;
  features: Features;
}

/** A line no wider than this, such as `});`, says nothing by itself. */
const CLOSER_WIDTH = 3;
const USUAL_WIDTH = 30;
const FULL_WIDTH = 100;
/** What is left of a match one line further on. */
const CLOSE_FADE = 0.6;
const WIDE_FADE = 0.85;

/** Of a block's members, only the heads count. */
function saysSomething(blocks: Blocks, block: number, line: number): boolean {
  const owner = blocks.ownerOf(line);
  const isOwn = owner === block || (owner >= 0 && blocks.parentOf(owner) === block && blocks.headOf(owner) === line);
  return isOwn && blocks.widthOf(line) > CLOSER_WIDTH;
}

function sharesOf(values: number[]): number[] {
  const best = values.reduce((most, value) => Math.max(most, value), 0) + FLOOR;
  return values.map((value) => value / best);
}

/** For each line, the sum of the other lines' matches, each faded by its distance. */
function surroundings(matches: number[], fade: number): Float32Array {
  const sums = new Float32Array(matches.length);
  for (let at = 0, above = 0, below = 0; at < matches.length; at++) {
    const mirrored = matches.length - 1 - at;
    sums[at] += above;
    sums[mirrored] += below;
    above = (above + matches[at]) * fade;
    below = (below + matches[mirrored]) * fade;
  }
  return sums;
}

/** The lines that could be worth showing for their own sake. */
export function describeLines({ file: { blocks, lineScores }, block }: Candidate): DescribedLine[] {
  const lines: number[] = [];
  for (let line = block.start; line <= block.end; line++)
    if (saysSomething(blocks, block.index, line)) lines.push(line);
  const [terms, title, whole, pairs] = [CHANNEL.terms, CHANNEL.title, CHANNEL.whole, CHANNEL.pairs].map((channel) =>
    lines.map((line) => lineScores[(line - 1) * CHANNELS + channel]),
  );
  const matches = sharesOf(lines.map((_, at) => terms[at] + title[at] + whole[at] + pairs[at]));
  const [titleShares, wholeShares, pairShares] = [title, whole, pairs].map(sharesOf);
  const [close, wide] = [CLOSE_FADE, WIDE_FADE].map((fade) => surroundings(matches, fade));
  const lastOfSignature = block.kind === "lines" ? 0 : signatureEnd(blocks, block);
  return lines.map((line, at) => ({
    line,
    features: {
      lineMatch: matches[at],
      lineTitle: titleShares[at],
      lineIdentifiers: wholeShares[at],
      linePhrase: pairShares[at],
      besideMatches: Math.log(1 + close[at]),
      amongMatches: Math.log(1 + wide[at]),
      isComment: Number(blocks.kindOf(line) === "comment"),
      isSignature: Number((line >= block.head && line <= lastOfSignature) || blocks.ownerOf(line) !== block.index),
      width: Math.log(Math.min(blocks.widthOf(line), FULL_WIDTH) / USUAL_WIDTH),
      depth: Math.log(1 + blocks.indentOf(line)) / 2,
    },
  }));
}

/** By place in the block, each line's chance. They add up to 1, unless no line says anything. */
export function lineChances(candidate: Candidate, weights: LineWeights): Float32Array {
  const { file, block } = candidate;
  const odds = new Float32Array(block.end - block.start + 1);
  const sum = (): number => odds.reduce((all, value) => all + value, 0) || 1;
  for (const { line, features } of describeLines(candidate)) {
    let score = 0;
    for (const name in features) score += features[name] * weights[name];
    odds[line - block.start] = Math.exp(score);
  }
  // The line of the innermost frame, or of a quoted message, is as likely as all the others together.
  const byWords = sum();
  for (const { line, weight } of file.pointedLines)
    if (file.blocks.ownerOf(line) === block.index) odds[line - block.start] += byWords * weight;
  const total = sum();
  return odds.map((value) => value / total);
}
