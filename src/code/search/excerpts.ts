// Spends a budget on source. Short blocks are shown whole; a long one by its signature and its best stretches.
import { tokensByLine } from "../../kernel/index.ts";
import { CHANNELS } from "../../kernel/search.ts";
import { CHANNEL } from "./query.ts";
import { byChance, type Ranked, type RankedFile } from "./rank.ts";

/** Blocks that compete for the budget. */
const MOST_BLOCKS = 14;
const WHOLE_LINES = 14;
const STRETCH_LINES = 5;
/** What a line with no word of the query is worth, beside the best line of its block. */
const PLAIN_LINE = 0.15;
const COMMENT_LINE = 0.3;
const HEADER_TOKENS = 18;
const GAP_TOKENS = 6;
/** A stretch is left out, even with budget to spare, if it is this much less likely per token than the first. */
const LEAST_VALUE = 0.01;
const MOST_SIGNATURE_LINES = 4;
/** A longer line is data or minified code, and is left as a gap. */
const LONGEST_LINE = 400;

export interface Excerpt {
  ranked: Ranked;
  lines: Set<number>;
}

/** One block's lines, each with its cost and its share of the block's chance. */
class Offer {
  readonly taken = new Set<number>();
  private readonly first: number;
  private readonly costs: Float32Array;
  private readonly worths: Float32Array;
  private readonly signature: number[] = [];
  /** The lines to show next, and their worth per token. */
  next = { lines: [] as number[], cost: 0, value: 0 };

  constructor(
    readonly ranked: Ranked,
    /** The lines of this file that any block has shown. */
    private readonly shown: Set<number>,
  ) {
    const { file, block } = ranked;
    const texts = file.blocks.lines(block.start, block.end).split("\n");
    this.first = block.start;
    this.costs = tokensByLine(texts).map((tokens, at) => (texts[at].length > LONGEST_LINE ? -1 : tokens + 2));
    this.worths = worthsOf(ranked);
    for (let line = block.head; block.kind !== "lines" && line <= block.end; line++) {
      this.signature.push(line);
      if (this.signature.length === MOST_SIGNATURE_LINES || !/[(,]\s*$/.test(texts[line - block.start])) break;
    }
  }

  /** Finds the best lines that are not shown yet and cost at most `budget`. */
  choose(budget: number): void {
    const { head, end } = this.ranked.block;
    const isShort = end - head < WHOLE_LINES;
    this.next = { lines: [], cost: 0, value: 0 };
    if (isShort) this.consider(head - this.first > STRETCH_LINES ? head : this.first, end, budget);
    if (this.next.value) return;
    for (let start = this.first; start <= Math.max(this.first, end - STRETCH_LINES + 1); start++) {
      if (this.worths[start - this.first] || start === this.first)
        this.consider(start, Math.min(end, start + STRETCH_LINES - 1), budget);
    }
  }

  private consider(start: number, end: number, budget: number): void {
    const lines = this.taken.size ? [] : this.signature.filter((line) => line < start || line > end);
    // A gap's marker costs nearly as much as one line, and reads worse.
    const isNear = (line: number): boolean => this.shown.has(line) || lines.includes(line);
    const { block } = this.ranked;
    const from = start > this.first && isNear(start - 2) ? start - 1 : start;
    const to = end < block.end && (isNear(end + 2) || end + 1 === block.end) ? end + 1 : end;
    let cost = (this.taken.size ? 0 : HEADER_TOKENS) + (isNear(from - 1) || isNear(to + 1) ? 0 : GAP_TOKENS);
    for (let line = from; line <= to; line++) lines.push(line);
    const fresh = lines.filter((line) => !this.shown.has(line) && this.costs[line - this.first] >= 0);
    let worth = 0;
    for (const line of fresh) {
      cost += this.costs[line - this.first];
      worth += this.worths[line - this.first];
    }
    if (cost <= budget && worth / cost > this.next.value) this.next = { lines: fresh, cost, value: worth / cost };
  }

  take(): void {
    for (const line of this.next.lines) {
      this.taken.add(line);
      this.shown.add(line);
    }
  }
}

/** Shares a block's chance among its own lines, by how well they match. Of its members, only the heads count. */
function worthsOf({ file, block, chance }: Ranked): Float32Array {
  const { blocks, lineScores, pointedLines } = file;
  const matches = new Float32Array(block.end - block.start + 1).map((_, at) => {
    const scores = (block.start + at - 1) * CHANNELS;
    return (
      lineScores[scores + CHANNEL.terms] +
      lineScores[scores + CHANNEL.title] +
      lineScores[scores + CHANNEL.whole] +
      lineScores[scores + CHANNEL.pairs]
    );
  });
  const best = matches.reduce((most, match) => Math.max(most, match), 1);
  const worths = matches.map((match, at) => {
    const line = block.start + at;
    const owner = blocks.ownerOf(line);
    if (blocks.kindOf(line) === "blank" || (owner !== block.index && blocks.at(owner).head !== line)) return 0;
    const pointed = pointedLines.reduce((sum, pointer) => sum + (pointer.line === line ? 3 * pointer.weight : 0), 0);
    return (PLAIN_LINE + match / best) * (blocks.kindOf(line) === "comment" ? COMMENT_LINE : 1) + pointed;
  });
  const scale = chance / worths.reduce((sum, worth) => sum + worth, 0) ** 0.7;
  return worths.map((worth) => worth * scale || 0);
}

/** The likeliest file always has an excerpt, and it is chosen first. */
export function chooseExcerpts(files: RankedFile[], budget: number): Excerpt[] {
  const shown = new Map(files.map(({ file }) => [file, new Set<number>()]));
  const lead = files[0].blocks[0];
  const others = files.flatMap(({ blocks }) => blocks).filter((ranked) => ranked !== lead);
  const contenders = [lead, ...others.sort(byChance).slice(0, MOST_BLOCKS * Math.max(1, budget / 1500))];
  const offers = contenders.map((ranked) => new Offer(ranked, shown.get(ranked.file) as Set<number>));
  let left = budget;
  for (const offer of offers) offer.choose(left);
  const leastValue = offers[0].next.value * LEAST_VALUE;
  for (let best = offers[0]; best.next.value > leastValue; ) {
    best.take();
    left -= best.next.cost;
    const { file, block } = best.ranked;
    for (const offer of offers) {
      const other = offer.ranked;
      const overlaps = other.file === file && other.block.start <= block.end && block.start <= other.block.end;
      if (overlaps || offer.next.cost > left) offer.choose(left);
    }
    best = offers.reduce((a, b) => (b.next.value > a.next.value ? b : a));
  }
  return offers.filter(({ taken }) => taken.size).map(({ ranked, taken }) => ({ ranked, lines: taken }));
}
