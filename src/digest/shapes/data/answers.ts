// Finds the records and columns that a query, or the command itself, asks for.
import { contentWords, rankLines } from "../../../kernel/index.ts";
import { quantityOf } from "./anomalies.ts";
import type { Column } from "./columns.ts";
import { type Datum, identifiersOf, textOf } from "./datum.ts";

const WORD = /[\p{L}\d](?:[\p{L}\d_.@/-]*[\p{L}\d])?/gu;
const NAME_PART = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+/gu;
const GENERAL_KEY = /^(?:kind|type|namespace)$/i;
const BOUND =
  /(?:(over|above|exceed\w*|(?:more|greater|larger|higher|longer|slower) than|at least|>=?)|under|below|(?:less|fewer|smaller|lower) than|at most|<=?) ?([$€£]?-?\d[\d,.]*[a-z%]{0,3})/i;
const MOST_WORDS = 12;
const MOST_CANDIDATES = 2000;
const NEAR_BEST = 0.7;
/** A word that this few records hold names them, whatever else the query says. */
const FEW_HOLDERS = 8;

/** Whether a few records could answer the query: it is not about all of them, nor so long that it matches by chance. */
export const isNarrow = (query: string): boolean =>
  wordsIn(query).length <= MOST_WORDS &&
  !/\b(?:all|each|every|list|compare|overview|sum|average|distinct|unique)\b/i.test(query);

export const asksAboutTrouble = (query: string): boolean =>
  /\b(?:why|not|fail|err|wrong|broke|unhealth|health|crash|restart|problem|issue|stuck|down\b|unusual|anomal|odd\b|bad\b)/i.test(
    query,
  );

export const asksForExtremes = (query: string): boolean =>
  /\b(?:most|least|top|max|min|best|worst|recent|first|last)|[a-z]{3}est\b/i.test(query);

const wordsIn = (text: string): string[] => [...new Set(contentWords(text).toLowerCase().match(WORD))];

function nearBest(scores: Float32Array): number[] {
  const least = scores.reduce((most, score) => Math.max(most, score), Number.MIN_VALUE) * NEAR_BEST;
  const found: number[] = [];
  for (let index = 0; index < scores.length; index++) if (scores[index] && scores[index] >= least) found.push(index);
  return found.sort((a, b) => scores[b] - scores[a]);
}

/** The records that are in the most of the categories that the query spells out, such as a status. */
function inNamedCategories(columns: readonly Column[], words: readonly string[], count: number): number[] {
  const matches = new Float32Array(count);
  for (const { categories, records } of columns) {
    for (const [value, indices] of categories ?? []) {
      if (value.length < 2 || indices.length * 2 > count || !words.includes(value.toLowerCase())) continue;
      for (const record of new Set(indices.map((index) => records[index]))) matches[record]++;
    }
  }
  return nearBest(matches);
}

/** The records whose values answer the query, best first. What most records hold singles out none. */
export function hitsIn(records: readonly Datum[], columns: readonly Column[], query: string): number[] {
  const texts = records.map((record) => `${record.key} ${textOf(record)}`);
  const scores = rankLines(texts, query);
  const best = nearBest(scores);
  const candidates = [...scores.keys()].filter((index) => scores[index]).sort((a, b) => scores[b] - scores[a]);
  const candidateTexts = candidates.slice(0, MOST_CANDIDATES).map((index) => texts[index]);
  const words = wordsIn(query);
  const named = words.slice(0, MOST_WORDS).flatMap((word) => {
    const holders = candidates.length ? nearBest(rankLines(candidateTexts, word)) : [];
    return holders.length <= Math.min(FEW_HOLDERS, records.length / 3) ? holders.map((at) => candidates[at]) : [];
  });
  const top = best.length * 2 <= records.length ? best : [];
  return [...new Set([...top, ...named, ...inNamedCategories(columns, words, records.length)])];
}

/** The records with a value of their own, such as an id, that is a whole word of the command. */
export function namedInCommand(columns: readonly Column[], command: string): number[] {
  const words = command.slice(0, 2000).match(/[\w.@-]{4,}/g) ?? [];
  if (!words.length) return [];
  const [wanted, lengths] = [new Set(words), new Set(words.map((word) => word.length))];
  return columns.flatMap(({ categories, cells, records }) => {
    if (categories) return [];
    const found = records.filter((_, at) => lengths.has(cells[at].value.length) && wanted.has(cells[at].value));
    return found.length <= FEW_HOLDERS ? found : [];
  });
}

/** The columns of whose name the query has at least half. */
export function namedColumns(columns: readonly Column[], query: string): Column[] {
  const names = columns.map(({ key }) => key.match(NAME_PART) ?? []);
  const scores = rankLines(names.flat(), query);
  const words = wordsIn(query);
  let at = 0;
  return columns.filter((_, index) => {
    // Headers abbreviate: MEM stands for "memory".
    const matched = names[index].filter(
      (part) => scores[at++] > 0 || (part.length > 2 && words.some((word) => word.startsWith(part.toLowerCase()))),
    );
    return matched.length > 0 && matched.length * 2 >= names[index].length;
  });
}

/** The records in which a named column passes a bound such as "over 500", if the query sets one. */
export function withinBound(asked: readonly Column[], query: string): number[] | undefined {
  const [, isAbove, spelling = ""] = BOUND.exec(query) ?? [];
  const bound = quantityOf(spelling.replace(/[,.]$/, ""));
  if (Number.isNaN(bound)) return undefined;
  const passes = (value: number): boolean => (isAbove ? value >= bound : value <= bound);
  const found = asked.flatMap(({ cells, records }) => records.filter((_, at) => passes(quantityOf(cells[at].value))));
  return [...new Set(found)];
}

/** Whether the query calls the record by its name or id. */
export function isNamedIn(query: string, record: Datum): boolean {
  const words = wordsIn(query);
  const names = identifiersOf(record).flatMap(({ key, value }) => (GENERAL_KEY.test(key) ? [] : [value]));
  return [record.key, ...names].some((name) => words.includes(name.toLowerCase()));
}
