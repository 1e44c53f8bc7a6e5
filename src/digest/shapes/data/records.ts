// The one way in which records are picked, whichever syntax they came in.
import type { ShapeInput } from "../index.ts";
import { anomaliesIn, extremesIn, failuresIn, type Group, isRanking, isStateColumn } from "./anomalies.ts";
import {
  asksAboutTrouble,
  asksForExtremes,
  hitsIn,
  isNamedIn,
  isNarrow,
  namedColumns,
  namedInCommand,
  withinBound,
} from "./answers.ts";
import { type Column, columnsOf, templateOf } from "./columns.ts";
import { childrenOf, type Datum, identifiersOf } from "./datum.ts";

/** A record this large is a document of its own, which may be shown in part. */
export const LARGE_RECORD = 500;
const FEWEST_TO_SAMPLE = 20;
const FEWEST_TO_SEARCH = 6;
const MOST_TALLIED = 8;
const TOP_OF_A_RANKING = 25;
const MOST_NAMED = 40;
const FEWEST_OF_A_MAP = 8;

export interface Picks {
  /** Answers to an explicit query, best first. */
  hits: number[];
  /** Records that may be what the reader is after. They displace nothing. */
  guesses: number[];
  failures: Group[];
  anomalies: Group[];
  samples: number[];
  /** The fields that the query asks about, and those that give a record's state. */
  telling: Column[];
  /** What is done with the other records: nothing, or they are named, or they are shown as room allows. */
  rest: "hidden" | "named" | "shown";
  isAnswered: boolean;
  tally: string;
}

/** Whether its children are records: a list, or a map from names to objects of one kind. */
export function isRun({ children = [], isList }: Datum): boolean {
  if (isList) return children.length >= 3;
  if (children.length < FEWEST_OF_A_MAP) return false;
  const firstKeys = children.slice(0, 50).map((child) => childrenOf(child)[0]?.key);
  const usual = firstKeys[firstKeys.length >> 1];
  return Boolean(usual) && firstKeys.filter((key) => key === usual).length > firstKeys.length * 0.7;
}

/** Whether the records are things with names of their own, any of which may be the one that is wanted. */
function isCatalogue(run: Datum, columns: readonly Column[], count: number): boolean {
  return (
    !run.isList ||
    columns.some((column) => {
      if (column.cells.length * 2 < count || column.categories) return false;
      const { sample } = column;
      return new Set(sample.map(templateOf)).size * 2 > sample.length;
    })
  );
}

function tallyOf(states: readonly Column[], count: number): string {
  const tallies = states.slice(0, 2).map(({ key, categories }) => {
    const counts = [...(categories ?? [])].sort((a, b) => b[1].length - a[1].length);
    return `; ${key}: ${counts.map(([value, cells]) => `${cells.length} ${value || "empty"}`).join(", ")}`;
  });
  return `${count} records${tallies.join("")}`;
}

function namesOf(records: readonly Datum[]): string {
  const names = records.slice(0, MOST_NAMED).map((record) => identifiersOf(record).find(({ key }) => key === "name"));
  return records.length <= MOST_NAMED && names.every(Boolean) ? `: ${names.map((name) => name?.value).join(", ")}` : "";
}

function isTallied({ categories, cells, records }: Column, count: number): boolean {
  if (!categories || categories.size > MOST_TALLIED || cells.length !== count) return false;
  return records.every((record, index) => record === index) && [...categories.keys()].every((name) => name.length < 40);
}

/** What an explicit query asks of a run. A guessed one asks nothing. */
interface Question {
  query: string;
  columns: Column[];
  hits: number[];
}

function questionFor({ options }: ShapeInput, records: readonly Datum[], columns: readonly Column[]): Question {
  const query = options.queryIsGuess ? "" : (options.query ?? "");
  if (!query) return { query, columns: [], hits: [] };
  const asked = namedColumns(columns, query);
  const bounded = withinBound(asked, query);
  // With a bound that fits no named column, a record that happens to hold its number is no answer.
  const hits = bounded?.length === 0 ? [] : [...new Set([...(bounded ?? []), ...hitsIn(records, columns, query)])];
  return { query, columns: asked, hits };
}

/** Picks from a run that takes `tokens` to print. */
export function pickRecords(input: ShapeInput, run: Datum, tokens: number): Picks {
  const { options, limits } = input;
  const records = childrenOf(run);
  const count = records.length;
  const columns = columnsOf(records);
  const { query, columns: asked, hits } = questionFor(input, records, columns);
  const failures = failuresIn(columns);
  const askedAnomalies = asked.flatMap((column) => anomaliesIn(column, count));

  const isLarge = run.size > count * LARGE_RECORD;
  const isDistinct = isCatalogue(run, columns, count);
  const isByName = hits.slice(0, MOST_TALLIED).some((index) => isNamedIn(query, records[index]));
  const isWorthSearching = tokens > limits.budget || (count >= FEWEST_TO_SEARCH && (isLarge ? isByName : !isDistinct));
  const isSearched = hits.length > 0 && hits.length < count && isWorthSearching;
  const isTriaged =
    failures.length > 0 &&
    failures.flat().length * 2 <= count &&
    (query ? asksAboutTrouble(query) : count >= FEWEST_TO_SAMPLE && !isLarge);
  const isOddOneOut = askedAnomalies.length > 0 && tokens > limits.budget && /\b(?:which|who|any|find)\b/i.test(query);
  const isAnswered = (isSearched || isTriaged || isOddOneOut) && isNarrow(query) && tokens > limits.budget / 3;
  // A question that no value answers may turn on any record, so only size is then a reason to sample.
  const room = query && !askedAnomalies.length ? limits.ceiling : limits.budget;
  const isSampled = count >= FEWEST_TO_SAMPLE && tokens > room && !isLarge && !isDistinct;

  // In a catalogue most things are unusual in some way, which is of no use to a reader who looks one up.
  const isLookUp = isAnswered && isSearched && isDistinct && !asksAboutTrouble(query);
  const others = columns.filter((column) => !asked.includes(column));
  const top = !isByName && columns.some(isRanking) ? Math.min(count, TOP_OF_A_RANKING) : 0;
  const isTopEnough = top > 0 && !query && tokens > limits.budget * 2;
  const anomalies = isLookUp ? [] : others.flatMap((column) => anomaliesIn(column, count));
  const ranked = asksForExtremes(query) ? [...asked, ...others.slice(0, MOST_TALLIED)] : isSearched ? [] : asked;
  const states = [...new Set([...asked, ...columns.filter(isStateColumn)])].filter((column) =>
    isTallied(column, count),
  );
  const firstOfEachState = states.flatMap(({ categories }) =>
    [...(categories?.values() ?? [])].map(([first]) => first),
  );
  const guessed = options.query && !query ? hitsIn(records, columns, options.query) : [];
  return {
    hits,
    guesses: [...namedInCommand(columns, options.command ?? ""), ...guessed],
    failures,
    anomalies: [
      ...(isLookUp && isByName ? [] : askedAnomalies),
      ...ranked.flatMap(extremesIn),
      ...anomalies.sort((a, b) => a.length - b.length),
    ],
    samples: isLarge ? [] : [0, count - 1, ...Array(top).keys(), ...(isSearched ? [] : [1, ...firstOfEachState])],
    telling: [
      ...asked.filter(({ categories }) => categories?.size !== 1),
      ...columns.filter((column) => isStateColumn(column) && column.depth <= 2),
    ],
    rest: isAnswered && isLarge && !isByName ? "named" : isAnswered || isSampled || isTopEnough ? "hidden" : "shown",
    isAnswered,
    tally:
      tallyOf(states, run.isList ? count : records.filter(({ children }) => children).length) +
      (isAnswered && isLarge && isByName ? namesOf(records) : ""),
  };
}
