// Gives each candidate part of a tree of data its tier, and makes units of them.
import { rankLines } from "../../../kernel/index.ts";
import { type Tier, type Unit, unitOf } from "../../unit.ts";
import type { ShapeInput } from "../index.ts";
import { isNarrow } from "./answers.ts";
import { type Candidate, Candidates, type Reach, Urgency } from "./candidates.ts";
import { childrenOf, type Datum, identifiersOf, textOf } from "./datum.ts";

/** What is first shown of a long text, before any text is shown in full. */
const OPENING_CHARS = 160;
const LONG_TEXT = 400;
const CHARS_PER_STEP = 1200;
const MOST_STEPS = 100;
/** Data that takes more of the budget than this is cut down to what a narrow query asks for. */
const LOOK_UP_SHARE = 0.6;
const LEAST_RELEVANCE = 0.4;
/** The rest of the host's limit is for markers and for what surrounds the data. */
const HOST_SHARE = 0.8;

export interface Choice {
  datum: Datum;
  tier: Tier;
  prior: number;
}

function proseSize(datum: Datum): number {
  if (datum.size < OPENING_CHARS) return 0;
  if (!datum.children) return datum.value.includes(" ") ? datum.size : 0;
  return datum.children.reduce((sum, child) => sum + proseSize(child), 0);
}

function pathOf(datum: Datum): string {
  return datum.parent ? `${pathOf(datum.parent)} ${datum.parent.key}` : "";
}

/** The fields, outside the runs' ordinary records, whose path or value answers the query. */
function answersAmong(candidates: readonly Candidate[], query: string, isGuess: boolean): Candidate[] {
  const fields = candidates.filter(({ urgency, reach }) => reach === "plain" || Math.floor(urgency) === Urgency.Picked);
  const texts = fields.map(({ datum }) => `${pathOf(datum)} ${textOf(datum, true)}`);
  const scores = rankLines(texts, query);
  const best = scores.reduce((most, score) => Math.max(most, score), Number.MIN_VALUE);
  return fields.flatMap(({ datum }, index): Candidate[] => {
    const relevance = scores[index] / best;
    if (!relevance || (isGuess && relevance < LEAST_RELEVANCE)) return [];
    if (isGuess) return [{ datum, urgency: Urgency.Rest + 2 - relevance, reach: "guess" }];
    return [{ datum, urgency: Urgency.Picked - relevance, reach: relevance < LEAST_RELEVANCE ? "budget" : "ceiling" }];
  });
}

/** One of the few scalars around the records, such as a total or a cursor. */
function isEnvelope(root: Datum, { parent, size }: Datum): boolean {
  const isTop = parent === root || parent?.parent === root;
  return isTop && size < OPENING_CHARS && childrenOf(parent as Datum).length <= 16;
}

/** What may be shown of a tree that takes `tokens` to print, or nothing if all of it is. `isFlat`: its records are rows. */
export function choicesIn(input: ShapeInput, root: Datum, tokens: number, isFlat = false): Choice[] | undefined {
  const { budget, ceiling, maxChars } = input.limits;
  const { query = "", queryIsGuess = false, lossless } = input.options;
  const fits = (limit: number): boolean =>
    input.lines.isComplete && tokens <= limit && root.size <= maxChars * HOST_SHARE;
  if (lossless || fits(budget / 3) || (fits(ceiling) && proseSize(root) > root.size * 0.4)) return undefined;

  const charsPerToken = root.size / tokens;
  const candidates = new Candidates(input, charsPerToken, isFlat);
  for (const datum of isFlat ? childrenOf(root) : [root]) candidates.offer(datum, Urgency.Plain, "plain");
  const { list, isAnswered, hidesRecords } = candidates;
  const isPointed = !queryIsGuess && isNarrow(query) && !fits(query ? budget * LOOK_UP_SHARE : budget);
  if (fits(budget) && !hidesRecords && !isPointed) return undefined;

  const answers = query ? answersAmong(list, query, queryIsGuess) : [];
  // Ordinary records that cannot all be shown are only examples.
  const isOrdinary = ({ urgency, reach }: Candidate): boolean => urgency >= Urgency.Rest && reach === "rest";
  const ordinarySize = list.filter(isOrdinary).reduce((sum, { datum }) => sum + datum.size, 0);
  const areTooMany = !fits(ceiling) && ordinarySize > ceiling * charsPerToken;
  const tiers: Record<Reach, Tier> = {
    ceiling: "complete",
    budget: "wanted",
    guess: "wanted",
    plain: isPointed && (isAnswered || answers.length) ? "example" : "complete",
    rest: isPointed && isAnswered ? "example" : "complete",
  };
  return [...list, ...answers].map((candidate) => {
    const { datum, urgency, reach } = candidate;
    if (reach === "plain" && isEnvelope(root, datum)) return { datum, tier: "complete", prior: -Urgency.Anomaly };
    return { datum, tier: areTooMany && isOrdinary(candidate) ? "example" : tiers[reach], prior: -urgency };
  });
}

/** How a syntax prints a datum: the units of rows that it needs, and what it costs beside them. */
export interface Printing {
  /** `chars` is how much of the datum is shown. At 0, only its key and its brackets are. */
  rowsFor(datum: Datum, chars: number): number[];
  tokensFor(chars: number): number;
}

/** Makes units without rows, from `firstId` on. Each brings the keys above it, and the ids of the records that it is in. */
export function unitsOfChoices(owner: string, choices: readonly Choice[], firstId: number, printing: Printing): Unit[] {
  const units: Unit[] = [];
  const [openings, wholes] = [new Map<Datum, number>(), new Map<Datum, number>()];
  const add = (tier: Tier, fields: Partial<Unit>): number =>
    firstId + units.push(unitOf([], "value", tier, { owner, tokens: 0, ...fields, id: firstId + units.length })) - 1;
  const addPart = (datum: Datum, chars: number, cost: number, requires: number[]): number => {
    requires.push(...printing.rowsFor(datum, chars));
    return add("hidden", { requires, tokens: printing.tokensFor(cost), pick: { datum, chars } });
  };
  const openingOf = (datum: Datum | undefined): number[] => {
    if (!datum?.parent) return [];
    const known = openings.get(datum);
    if (known !== undefined) return [known];
    const requires = openingOf(datum.parent);
    const id = addPart(datum, 0, datum.key.length + 8, requires);
    openings.set(datum, id);
    if (datum.parent.isList || datum.parent.tally) requires.push(...identifiersOf(datum).map(wholeOf));
    return [id];
  };
  const wholeOf = (datum: Datum): number => {
    const requires = openingOf(datum.parent);
    return wholes.getOrInsertComputed(datum, () => addPart(datum, datum.size, datum.size, requires));
  };

  for (const { datum, tier, prior } of choices) {
    if (datum.children || datum.value.length <= LONG_TEXT) {
      add(tier, { prior, requires: [wholeOf(datum)] });
      continue;
    }
    // Every long text shows how it opens before any shows more.
    let step = addPart(datum, OPENING_CHARS, OPENING_CHARS, openingOf(datum.parent));
    add(tier, { prior, requires: [step] });
    const later = -Math.floor(Math.max(-prior, Urgency.Picked)) - 0.99;
    for (
      let chars = OPENING_CHARS;
      chars < Math.min(datum.size, CHARS_PER_STEP * MOST_STEPS);
      chars += CHARS_PER_STEP
    ) {
      const size = Math.min(CHARS_PER_STEP, datum.size - chars);
      step = addPart(datum, chars + size, size, [step]);
      add(tier, { prior: later, requires: [step] });
    }
  }
  return units;
}
