// Decides what is kept of a tree of data. Its writers then only read `keep`.

import { rankLines } from "../../../kernel/index.ts";
import type { Sheet } from "../../sheet.ts";
import { isNarrow } from "./answers.ts";
import { childrenOf, type Datum, identifiersOf, Keep, textOf } from "./datum.ts";
import { type Reach, Urgency, type Want, Wants } from "./wants.ts";

/** What it takes to say that part of a record or list is left out. */
const MARKER_CHARS = 16;
/** What is first shown of a long text, before any text is shown in full. */
const OPENING_CHARS = 160;
const LONG_TEXT = 400;
const LEAST_RELEVANCE = 0.4;
/** The rest of the host's limit is for markers and for what surrounds the data. */
const HOST_SHARE = 0.8;
const ANSWERED_SHARE = 0.5;
const GUESS_SHARE = 0.25;

const isLongText = (datum: Datum): boolean => !datum.children && datum.value.length > LONG_TEXT;

function proseSize(datum: Datum): number {
  if (datum.size < OPENING_CHARS) return 0;
  if (!datum.children) return datum.value.includes(" ") ? datum.size : 0;
  return datum.children.reduce((sum, child) => sum + proseSize(child), 0);
}

/** Keeps `size` characters of the datum, with what identifies each record around it, if `limit` allows. */
function take(root: Datum, datum: Datum, size: number, limit: number): boolean {
  const companions: Datum[] = [];
  let cost = size - datum.keptSize;
  for (let above = datum.parent; above; above = above.parent) {
    if (above.keep === Keep.Whole) return true;
    if (above.keep === Keep.Part) continue;
    const identifiers =
      above.parent?.isList || above.parent?.tally ? identifiersOf(above).filter((other) => other !== datum) : [];
    companions.push(...identifiers);
    cost += identifiers.reduce((sum, other) => sum + other.size, above.key.length + MARKER_CHARS);
  }
  if (size <= datum.keptSize && datum.keep) return true;
  if (root.keptSize + cost > limit) return false;
  let added = size - datum.keptSize;
  [datum.keep, datum.keptSize] = [size < datum.size ? Keep.Part : Keep.Whole, size];
  for (let above = datum.parent; above; above = above.parent) {
    if (above.keep === Keep.None) added += above.key.length + MARKER_CHARS;
    above.keep = Keep.Part;
    above.keptSize += added;
  }
  for (const companion of companions) take(root, companion, companion.size, Number.POSITIVE_INFINITY);
  return true;
}

function pathOf(datum: Datum): string {
  return datum.parent ? `${pathOf(datum.parent)} ${datum.parent.key}` : "";
}

/** Wants the fields, outside the runs' ordinary records, whose path or value answers the query. */
function answersAmong(wants: readonly Want[], query: string, isGuess: boolean): Want[] {
  const fields = wants.filter(({ urgency, reach }) => reach === "plain" || Math.floor(urgency) === Urgency.Picked);
  const texts = fields.map(({ datum }) => `${pathOf(datum)} ${textOf(datum, true)}`);
  const scores = rankLines(texts, query);
  const best = scores.reduce((most, score) => Math.max(most, score), Number.MIN_VALUE);
  return fields.flatMap(({ datum }, index): Want[] => {
    const relevance = scores[index] / best;
    if (!relevance) return [];
    if (isGuess)
      return relevance < LEAST_RELEVANCE ? [] : [{ datum, urgency: Urgency.Rest + 2 - relevance, reach: "guess" }];
    return [{ datum, urgency: Urgency.Picked - relevance, reach: relevance < LEAST_RELEVANCE ? "budget" : "ceiling" }];
  });
}

function spend(root: Datum, wants: Want[], limits: Record<Reach, number>, maxChars: number): void {
  const fullTexts = wants.filter(({ datum, reach }) => isLongText(datum) && reach !== "guess");
  const steps = [
    ...wants.map((want) => ({ ...want, isOpening: isLongText(want.datum) })),
    ...fullTexts.map((want) => ({
      ...want,
      urgency: Math.floor(Math.max(want.urgency, Urgency.Picked)) + 0.99,
      isOpening: false,
    })),
  ].sort((a, b) => a.urgency - b.urgency);
  let guessLimit: number | undefined;
  const exhausted = new Set<string>();
  for (const { datum, urgency, reach, isOpening } of steps) {
    if (reach === "guess") guessLimit ??= root.keptSize + limits.guess;
    const limit = Math.min(maxChars, reach === "guess" ? (guessLimit ?? 0) : limits[reach]);
    // Once a turn's room is used up, the odd small value that still fits would only scatter the digest.
    const turn = `${urgency} ${reach}`;
    if (exhausted.has(turn) || take(root, datum, isOpening ? OPENING_CHARS : datum.size, limit)) continue;
    const room = limit - root.keptSize;
    if (isLongText(datum) && room > LONG_TEXT) take(root, datum, datum.keptSize + room - OPENING_CHARS, limit);
    if (limit - root.keptSize < LONG_TEXT) exhausted.add(turn);
  }
}

/** Sets `keep` throughout a tree that takes `tokens` to print. `isFlat`: its records are rows, shown whole or not. */
export function plan(sheet: Sheet, root: Datum, tokens: number, isFlat = false): void {
  const { budget, ceiling, maxChars } = sheet.limits;
  const { query = "", queryIsGuess = false, lossless } = sheet.options;
  const room = maxChars * HOST_SHARE;
  const fits = (limit: number): boolean => sheet.page.isComplete && tokens <= limit && root.size <= room;
  root.keep = Keep.Whole;
  if (lossless || fits(budget / 3) || (fits(ceiling) && proseSize(root) > root.size * 0.4)) return;

  const charsPerToken = root.size / tokens;
  const wants = new Wants(sheet, charsPerToken, isFlat);
  if (isFlat) for (const table of childrenOf(root)) wants.offer(table, Urgency.Plain, "plain");
  else wants.offer(root, Urgency.Plain, "plain");
  if (fits(budget) && !wants.hidesRecords) return;

  const answers = query ? answersAmong(wants.list, query, queryIsGuess) : [];
  const isPointed = !queryIsGuess && isNarrow(query) && !fits(budget);
  const [full, answered] = [ceiling * charsPerToken, budget * ANSWERED_SHARE * charsPerToken];
  // Data that fits the ceiling is not cut for the sake of the markers that it will not need.
  const whole = fits(ceiling) ? Number.POSITIVE_INFINITY : full;
  const limits: Record<Reach, number> = {
    ceiling: whole,
    budget: budget * charsPerToken,
    examples: answered,
    plain: isPointed && (wants.isAnswered || answers.length) ? answered : whole,
    rest: isPointed && wants.isAnswered ? answered : whole,
    guess: budget * GUESS_SHARE * charsPerToken,
  };
  // Ordinary records that cannot all be shown are only examples, for which a part of the budget is enough.
  const ordinary = wants.list.filter(({ urgency, reach }) => urgency >= Urgency.Rest && reach === "rest");
  if (limits.rest === whole && ordinary.reduce((sum, { datum }) => sum + datum.size, 0) > whole)
    for (const want of ordinary) want.reach = "examples";
  // The few scalars around the records, such as a total or a cursor, always stay.
  const envelope = wants.list.filter(({ datum, reach }) => reach === "plain" && isEnvelope(root, datum));
  for (const want of envelope) Object.assign(want, { urgency: Urgency.Oddity, reach: "ceiling" });
  root.keep = Keep.None;
  spend(root, [...wants.list, ...answers], limits, room);
}

function isEnvelope(root: Datum, { parent, size }: Datum): boolean {
  const isTop = parent === root || parent?.parent === root;
  return isTop && size < OPENING_CHARS && childrenOf(parent as Datum).length <= 16;
}
