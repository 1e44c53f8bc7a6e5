// Spends a budget on source. Short blocks are shown whole; a long one by its signature and its best stretches.
import { estimateTokens, tokensByLine } from "../../kernel/index.ts";
import { type LineWeights, lineChances } from "./lines.ts";
import { signatureEnd } from "./names.ts";
import { byChance, type Ranked, type RankedFile } from "./rank.ts";

/** One file and one block compete for each this many tokens of the budget. */
const TOKENS_PER_FILE = 150;
const TOKENS_PER_BLOCK = 70;
const WHOLE_LINES = 10;
const STRETCH_LINES = 4;
/** Below 1, the budget goes to more blocks than their chances alone would give it to. */
const FOCUS = 0.65;
/** At 0, a long block's chance would be spread so thin that short, unlikely blocks took the budget. */
const LENGTH_CREDIT = 0.4;
/** How fast a block's other lines lose worth as its likeliest are shown: a reader who has those knows where to look. */
const SATIETY = 1.5;
const HEADER_TOKENS = 12;
const GAP_TOKENS = 6;
/** A gap of up to this many lines, or tokens, is closed: its marker costs nearly as much, and reads worse. */
const SMALL_GAP = 2;
const SMALL_GAP_TOKENS = 14;
/** A stretch is left out, even with budget to spare, if it is this much less likely per token than the first. */
const LEAST_VALUE = 0.01;
const MOST_SIGNATURE_LINES = 3;
/** A longer line is data or minified code, and is left as a gap. */
const LONGEST_LINE = 600;
/** Of a long block, only the stretches at this many of its best unshown lines are tried at a time. */
const MOST_STARTS = 16;

const NOTHING = { from: 0, to: 0, cost: 0, value: 0 };

export interface Excerpt {
  ranked: Ranked;
  lines: Set<number>;
}

/** One block's lines, each with its cost and its chance. */
class Offer implements Excerpt {
  readonly lines = new Set<number>();
  /** The lines to show next, and their worth per token. */
  next = NOTHING;
  private readonly costs: Float32Array;
  private readonly chances: Float32Array;
  /** What a line's chance is multiplied by. It falls as lines are shown. */
  private worth: number;
  /** The lines that have a chance, likeliest first. */
  private readonly likeliest: number[];
  private readonly signatureEnd: number;
  private readonly headerCost: number;

  constructor(
    readonly ranked: Ranked,
    /** By line, 1 if any block of this file has shown it. */
    private readonly shown: Uint8Array,
    weights: LineWeights,
  ) {
    const { file, block } = ranked;
    const texts = file.blocks.lines(block.start, block.end).split("\n");
    this.costs = tokensByLine(texts).map((tokens, at) => (texts[at].length > LONGEST_LINE ? -1 : tokens + 2));
    this.chances = lineChances(ranked, weights);
    this.headerCost = HEADER_TOKENS + estimateTokens(`${file.path} ${block.name}`);
    const starts = [...this.chances.keys()].filter((at) => this.chances[at] && this.costs[at] >= 0);
    this.worth = ranked.chance ** FOCUS * Math.max(1, starts.length) ** LENGTH_CREDIT;
    starts.sort((a, b) => this.chances[b] - this.chances[a]);
    this.likeliest = starts.map((at) => block.start + at);
    const last = Math.min(signatureEnd(file.blocks, block), block.head + MOST_SIGNATURE_LINES - 1);
    this.signatureEnd = block.kind === "lines" ? 0 : last;
  }

  /** Finds the best lines that are not shown yet and cost at most `budget`. */
  choose(budget: number): void {
    const { start, head, end } = this.ranked.block;
    this.next = NOTHING;
    if (budget <= (this.lines.size ? 0 : this.headerCost)) return;
    if (end - head < WHOLE_LINES) this.consider(head - start > STRETCH_LINES ? head : start, end, budget);
    for (const length of [STRETCH_LINES, 2]) {
      if (this.next.value) return;
      for (let at = 0, tried = 0; at < this.likeliest.length && tried < MOST_STARTS; at++) {
        if (this.shown[this.likeliest[at]]) continue;
        // A stretch opens one line before the match, which is often the condition that leads to it.
        const first = Math.max(start, this.likeliest[at] - 1);
        this.consider(first, Math.min(end, first + length - 1), budget);
        tried++;
      }
    }
  }

  /** The signature comes with whatever is shown first. */
  private isShown(line: number): boolean {
    return this.shown[line] === 1 || (line >= this.ranked.block.head && line <= this.signatureEnd);
  }

  private isNew(line: number): boolean {
    return !this.shown[line] && this.costs[line - this.ranked.block.start] >= 0;
  }

  /** Calls `visit` with the place in the block of each line that the stretch would add. */
  private forNewLines(from: number, to: number, visit: (at: number) => void): void {
    const { start, head } = this.ranked.block;
    // A comment of one line above the signature costs little more than the marker of its gap.
    for (let line = head - Number(head === start + 1); line <= this.signatureEnd; line++)
      if ((line < from || line > to) && this.isNew(line)) visit(line - start);
    for (let line = from; line <= to; line++) if (this.isNew(line)) visit(line - start);
  }

  /** Where a stretch that has reached `edge` ends: past a small gap, or else short of a blank line. */
  private settled(edge: number, step: 1 | -1): number {
    const { file, block } = this.ranked;
    const last = step > 0 ? block.end : block.start;
    for (let line = edge, tokens = 0; Math.abs(line - edge) <= SMALL_GAP || tokens <= SMALL_GAP_TOKENS; line += step) {
      if (line === last || this.isShown(line + step)) return line;
      tokens += Math.abs(this.costs[line + step - block.start]);
    }
    return file.blocks.kindOf(edge) === "blank" ? edge - step : edge;
  }

  private consider(first: number, last: number, budget: number): void {
    const { start, end } = this.ranked.block;
    const from = this.settled(first, -1);
    const to = this.settled(last, 1);
    const isJoined = this.isShown(from - 1) || this.isShown(to + 1) || (from === start && to === end);
    let cost = (this.lines.size ? 0 : this.headerCost) + (isJoined ? 0 : GAP_TOKENS);
    let worth = 0;
    this.forNewLines(from, to, (at) => {
      cost += this.costs[at];
      worth += this.chances[at] * this.worth;
    });
    if (cost <= budget && worth / cost > this.next.value) this.next = { from, to, cost, value: worth / cost };
  }

  take(): void {
    this.forNewLines(this.next.from, this.next.to, (at) => {
      this.lines.add(this.ranked.block.start + at);
      this.worth *= Math.exp(-SATIETY * this.chances[at]);
    });
    for (const line of this.lines) this.shown[line] = 1;
  }
}

/** Chooses lines greedily, by their worth per token. The likeliest file's best block comes first. */
export class Excerpts {
  private readonly offers: Offer[];
  private leastValue?: number;

  constructor(files: RankedFile[], budget: number, weights: LineWeights) {
    const shown = new Map(files.map(({ file }) => [file, new Uint8Array(file.blocks.lineCount + 2)]));
    const lead = files[0].blocks[0];
    const others = files
      .slice(0, Math.ceil(budget / TOKENS_PER_FILE))
      .flatMap(({ blocks }) => blocks)
      .filter((ranked) => ranked !== lead && ranked.chance > (lead.chance * LEAST_VALUE) / 4);
    const contenders = [lead, ...others.sort(byChance).slice(0, budget / TOKENS_PER_BLOCK)];
    this.offers = contenders.map((ranked) => new Offer(ranked, shown.get(ranked.file) as Uint8Array, weights));
  }

  /** Adds lines for about this many tokens, and returns all that are chosen so far. */
  spend(tokens: number): Excerpt[] {
    const { offers } = this;
    let left = tokens;
    for (const offer of offers) offer.choose(left);
    this.leastValue ??= offers[0].next.value * LEAST_VALUE;
    while (true) {
      const isFirst = !offers[0].lines.size && offers[0].next.value > 0;
      const best = isFirst ? offers[0] : offers.reduce((a, b) => (b.next.value > a.next.value ? b : a));
      if (best.next.value <= this.leastValue) return offers.filter(({ lines }) => lines.size);
      best.take();
      left -= best.next.cost;
      const { file, block } = best.ranked;
      for (const offer of offers) {
        const other = offer.ranked;
        const overlaps = other.file === file && other.block.start <= block.end && block.start <= other.block.end;
        if (overlaps || offer.next.cost > left) offer.choose(left);
      }
    }
  }
}
