// The one place that spends the budget. It fills the tiers in order, and ends with the optional lines worth their cost.
import { estimateTokens, tokensByLine } from "../kernel/index.ts";
import type { Limits } from "./limits.ts";
import { headingAfter } from "./lines.ts";
import { isUsersNoise } from "./mark/job.ts";
import { widthOf } from "./render/clip.ts";
import { isRoutine } from "./scan/scanned-lines.ts";
import { isUnderstood } from "./score/features.ts";
import type { ScoredPart } from "./score/index.ts";
import { isStructured, type Tier, type Unit } from "./unit.ts";

const MARKER_TOKENS = 6;
const MARKER_CHARS = 14;
/** However much has to be shown, this share of the budget is left for its context. */
const CONTEXT_SHARE = 0.25;
/** A list that cannot be complete gets this share of the ceiling, and less once a query has its answers. */
const LIST_SHARE = { unasked: 0.6, answered: 0.3, lookUp: 0.15 };
const GUESS_SHARE = 0.15;
const MOST_GUESSES = 40;
const EXAMPLES_SHARE = 0.5;
/** The rest of the host's limit is for captions that name what a list leaves out. */
const LIST_CHARS_SHARE = 0.8;
const MISS = { request: 480, fetchedShare: 0.24, mostFetched: 6000, caution: 2.5, job: 6100 };
const SCARCITY_STEP = 0.8;
const MOST_SCARCITY_STEPS = 40;

/**
 * What a reader would give, in tokens, not to miss a line that it needs. A line is worth that times the chance that it
 * is needed. An agent pays with another request and with more of the output. A CI log's reader has to open the log.
 */
function costOfMiss(scored: ScoredPart): number {
  const { job, lines } = scored.part;
  if (job) return MISS.job;
  // Without a format, less of what matters has been marked as such, and the score knows less.
  const caution = isUnderstood(scored) ? 1 : MISS.caution;
  // A reader would fetch the lines around a failure, and not the routine ones that bury it.
  const tokens = lines.tokens.reduce((sum, own, row) => (isRoutine(lines, row) ? sum : sum + own), 0);
  return caution * (MISS.request + Math.min(tokens, MISS.mostFetched) * MISS.fetchedShare);
}

/** Which units of one part are shown, and what that costs. */
class Choice {
  /** By unit id. */
  readonly shown: Uint8Array;
  private readonly size: number;
  private readonly costs: Float32Array;
  private readonly notes = new Map<number | undefined, string>();
  /** The units shown so far, in order, so that the latest can be taken back. */
  private readonly log: number[] = [];

  constructor(
    readonly scored: ScoredPart,
    private readonly spent: { tokens: number; chars: number },
  ) {
    const { units, part, notes } = scored;
    this.size = part.lines.texts.length;
    this.shown = new Uint8Array(units.length);
    this.costs = new Float32Array(units.length);
    for (const { unit, text } of notes) this.notes.set(unit, (this.notes.get(unit) ?? "") + text);
    const reworded = units.filter(({ id, forms }, row) => forms && id === row);
    const tokens = tokensByLine(
      reworded.map((unit) => this.textsOf(unit).filter(Boolean).join(";").replaceAll("\n", ";")),
    );
    reworded.forEach(({ id }, index) => {
      this.costs[id] = tokens[index];
    });
  }

  /** Returns a function that takes back all that is shown from now on. */
  checkpoint(): () => void {
    const [count, { tokens, chars }] = [this.log.length, this.spent];
    return () => {
      for (const id of this.log.splice(count)) this.shown[id] = 0;
      [this.spent.tokens, this.spent.chars] = [tokens, chars];
    };
  }

  /** Shows a unit with those that it requires. */
  show(first: number): void {
    const { units, part } = this.scored;
    for (const pending = [first]; pending.length; ) {
      const id = pending.pop() as number;
      if (this.shown[id]) continue;
      const unit = units[id];
      const { rows } = unit;
      const isAfterGap = rows.length > 0 && !this.isShown(rows[0] - 1);
      const gaps = rows.length ? Number(isAfterGap) - Number(this.isShown(rows[rows.length - 1] + 1)) : 0;
      const heading = unit.heading ?? part.headings?.[rows[0]];
      const before = isAfterGap ? undefined : (units[rows[0] - 1]?.heading ?? part.headings?.[rows[0] - 1]);
      const extra = (headingAfter(heading, before) ?? "") + (this.notes.get(id) ?? "");
      this.spent.tokens += this.tokensOf(unit) + gaps * MARKER_TOKENS + (extra ? estimateTokens(extra) : 0);
      this.spent.chars += this.charsOf(unit) + gaps * MARKER_CHARS + extra.length;
      this.shown[id] = 1;
      this.log.push(id);
      for (const companion of unit.requires) pending.push(companion);
    }
  }

  /**
   * The lines to show beside those shown already, for the most worth less the cost of their tokens and of the
   * markers between them (the Viterbi algorithm, over "shown" and "hidden"). So a cheap line fills a gap, and a
   * lone line has to pay for its own marker.
   */
  linesWorthShowing(scarcity: number): number[] {
    const { units, priorities, part } = this.scored;
    const { numbers } = part.lines;
    const stake = costOfMiss(this.scored) * scarcity;
    const [cameFromHidden, stayedHidden] = [new Uint8Array(this.size), new Uint8Array(this.size)];
    let [ifShown, ifHidden] = [0, Number.NEGATIVE_INFINITY];
    for (let row = 0; row < this.size; row++) {
      const unit = units[row];
      const isOpen = !isStructured(unit) && (unit.tier !== "hidden" || !isUsersNoise(part, unit.owner));
      const chance = unit.tier === "optional" ? Math.exp(priorities[row]) : 0;
      const gain = this.shown[unit.id] ? 0 : isOpen ? chance * stake - this.tokensOf(unit) : Number.NEGATIVE_INFINITY;
      const followsSkip = !part.isRearranged && numbers[row] > (numbers[row - 1] ?? part.span[0] - 1) + 1;
      const [onward, opening] = [ifShown - (followsSkip ? MARKER_TOKENS : 0), ifShown - MARKER_TOKENS];
      cameFromHidden[row] = Number(ifHidden > onward);
      stayedHidden[row] = Number(ifHidden > opening);
      ifShown = Math.max(onward, ifHidden) + gain;
      ifHidden = this.shown[unit.id] ? Number.NEGATIVE_INFINITY : Math.max(opening, ifHidden);
    }
    const rows: number[] = [];
    for (let row = this.size - 1, isHidden = ifHidden > ifShown; row >= 0; row--) {
      if (!isHidden && !this.shown[units[row].id]) rows.push(row);
      isHidden = (isHidden ? stayedHidden : cameFromHidden)[row] === 1;
    }
    return rows.reverse();
  }

  private isShown(row: number): boolean {
    return row < 0 || row >= this.size || this.shown[this.scored.units[row].id] === 1;
  }

  private textsOf(unit: Unit): string[] {
    const width = widthOf(this.scored, unit);
    return unit.rows.map((row, index) => (unit.forms?.[index] ?? this.scored.part.lines.texts[row]).slice(0, width));
  }

  private tokensOf(unit: Unit): number {
    if (unit.tokens !== undefined || unit.forms) return unit.tokens ?? this.costs[unit.id];
    const { texts, tokens } = this.scored.part.lines;
    let sum = 0;
    for (const row of unit.rows)
      sum += tokens[row] * (texts[row].length > 200 ? Math.min(widthOf(this.scored, unit) / texts[row].length, 1) : 1);
    return sum;
  }

  private charsOf(unit: Unit): number {
    if (unit.tokens !== undefined) return unit.document?.isWhole ? unit.document.value.size : unit.tokens * 3.5;
    return this.textsOf(unit).reduce((sum, text) => sum + text.length + 1, 0);
  }
}

class Selection {
  readonly spent = { tokens: 0, chars: 0 };
  readonly choices: Choice[];

  constructor(parts: readonly ScoredPart[]) {
    this.choices = parts.map((part) => new Choice(part, this.spent));
  }

  /** Does `work`, and takes it back unless the digest then stays within both limits. */
  attempt(work: () => void, maxTokens: number, maxChars: number, choices = this.choices): boolean {
    const undos = choices.map((choice) => choice.checkpoint());
    work();
    const fits = this.spent.tokens <= maxTokens && this.spent.chars <= maxChars;
    if (!fits) for (const undo of undos) undo();
    return fits;
  }

  /** Shows the whole tier if it fits `maxTokens`. Otherwise it shows the best units that fit `fallback`. */
  fill(tier: Tier, maxTokens: number, maxChars: number, fallback = { maxTokens, maxChars }): void {
    const candidates = this.choices.flatMap((choice) =>
      choice.scored.units.flatMap(({ id, tier: own }, index) => (own === tier && id === index ? { choice, id } : [])),
    );
    const showAll = (): void => {
      for (const { choice, id } of candidates) if (this.spent.tokens <= maxTokens) choice.show(id);
    };
    if (!candidates.length || this.attempt(showAll, maxTokens, maxChars)) return;
    candidates.sort((a, b) => b.choice.scored.priorities[b.id] - a.choice.scored.priorities[a.id]);
    let misses = 0;
    for (const { choice, id } of candidates) {
      // Once the room is used up, the odd small unit that still fits would only scatter the digest.
      const isNearlyFull = this.spent.tokens > fallback.maxTokens * 0.9 || this.spent.chars > fallback.maxChars * 0.9;
      const fits = this.attempt(() => choice.show(id), fallback.maxTokens, fallback.maxChars, [choice]);
      if (!fits && isNearlyFull && tier !== "must" && ++misses > 3) return;
    }
  }

  /** Where the optional lines that are worth their tokens exceed the budget, tokens count for more until they fit. */
  fillOptional(maxTokens: number, maxChars: number): void {
    for (let step = 0; step <= MOST_SCARCITY_STEPS; step++) {
      const scarcity = step < MOST_SCARCITY_STEPS ? SCARCITY_STEP ** step : 0;
      const showAll = (): void => {
        for (const choice of this.choices) for (const row of choice.linesWorthShowing(scarcity)) choice.show(row);
      };
      if (this.attempt(showAll, maxTokens, maxChars)) return;
      if (this.spent.tokens + MARKER_TOKENS > maxTokens) step = Math.max(step, MOST_SCARCITY_STEPS - 1);
    }
  }
}

/** For each part, 1 for each unit to show. */
export function select(parts: readonly ScoredPart[], { budget, ceiling }: Limits, maxChars: number): Uint8Array[] {
  const selection = new Selection(parts);
  const { spent } = selection;
  selection.fill("must", Number.POSITIVE_INFINITY, maxChars);
  const promised = spent.tokens;
  const isLookUp = parts.every(({ isLookUp, part }) => isLookUp || part.passes);
  const share =
    LIST_SHARE[
      isLookUp
        ? "lookUp"
        : parts.some(({ answers, part }) => answers.length && !part.options.queryIsGuess)
          ? "answered"
          : "unasked"
    ];
  selection.fill("complete", promised + (isLookUp ? budget : ceiling), maxChars, {
    maxTokens: promised + ceiling * share,
    maxChars: maxChars * LIST_CHARS_SHARE,
  });
  // Source that passes through, and a list beside a run, take nothing from that run's budget.
  const aside = parts.length > 1 ? spent.tokens : 0;
  const maxTokens = Math.max(aside + budget, spent.tokens + budget * CONTEXT_SHARE);
  selection.fill("wanted", maxTokens, maxChars);
  selection.fill("example", aside + budget * EXAMPLES_SHARE, maxChars);
  selection.fillOptional(maxTokens, maxChars);
  // What a guessed query finds is added last, and so displaces nothing.
  const withGuesses = spent.tokens + budget * GUESS_SHARE;
  for (const choice of selection.choices) {
    const guesses = choice.scored.part.options.queryIsGuess ? choice.scored.answers.slice(0, MOST_GUESSES) : [];
    for (const id of guesses) selection.attempt(() => choice.show(id), withGuesses, maxChars, [choice]);
  }
  return selection.choices.map(({ shown }) => shown);
}
