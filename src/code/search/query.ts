// Reads a query: a few words, an identifier, an error message, a stack trace or a whole issue.
import { contentWords } from "../../kernel/index.ts";
import { CHANNELS, type Identifier, identifiersIn, type WeightedKeys } from "../../kernel/search.ts";
import type { Holders, WordIndex } from "../index/word-index.ts";

/** The ways of reading a query, each of which gives a key its own weight. */
export const CHANNEL = {
  /** The stemmed parts of every word. */
  terms: 0,
  /** Those of the first line, which in an issue is its title. */
  title: 1,
  /** Whole identifiers. */
  whole: 2,
  /** Two terms side by side. */
  pairs: 3,
} as const;

/** Of a longer query, the start and the end are read: a log or a trace has its point at one or the other. */
const MOST_CHARACTERS = 12_000;
const MOST_KEYS = 600;
const MOST_PHRASES = 8;
const MOST_TITLE_WORDS = 20;
/** A plain word's exact spelling says less than that of `parse_header`. */
const PLAIN_WORD = 0.3;
/** What the start of a word counts for, beside the word. */
const ABBREVIATION = 0.4;
/** The letters that an abbreviation keeps, and the fewest that it drops. */
const ABBREVIATED_SIZES = [3, 4, 5];
const FEWEST_DROPPED = 3;
/** An abbreviation that is in more files than this tells too little for the time that it takes. */
const MOST_ABBREVIATION_HOLDERS = 200;
/** These start many words that they do not stand for, as `int` does "interpolation". */
const KEYWORDS = "auto char const def fun int not pass pub str use val var";
/** A longer query has so many words that some will be spelled as the code has them. */
const MOST_ABBREVIATED = 30;

/** A file that the query names, perhaps as a frame of a stack trace. */
export interface Mention {
  /** Without its extension if it was written as a module, such as `shop.cart`. */
  path: string;
  line?: number;
  /** From 1 for the innermost frame, falling with each further out. 0 for what is no frame. */
  depth: number;
}

export interface Query extends WeightedKeys {
  /** By entry, the files that hold it. Pairs come last, and have none. */
  holders: Holders[];
  /** Text that the code may have letter for letter. */
  phrases: string[];
  mentions: Mention[];
  /** The first line's words, in lower case and without those that any question has. */
  titleWords: string[];
  /** If the query is one name, such as `Server.Close`, its last part. */
  name?: string;
  /** From 0 for a few words to 1 for an issue. */
  length: number;
}

/** What an issue's form adds: its comments, its checklist, and lists of installed versions. */
const BOILERPLATE =
  /<!--[\s\S]{0,2000}?-->|\n[ \t]*- \[[ xX]\].*|\n[-* \t]*[\w.-]+(?: version)?[ :=@]+v?\d+\.\d+[\w.+-]*(?=[ \t]*\r?\n)/g;
const PATH =
  /(?<![\w./\\-])((?:[\w@.-]*[/\\])*[\w-][\w.-]*\.[A-Za-z]\w{0,5})\b(?:(?::|\(|", line |:line | on line )(\d+))?/g;
const QUOTED =
  /"([^"\n]{8,200})"|`([^`\n]{8,200})`|(?<!\w)'([^'\n]{8,200})'|(?:error|exception|warning|panic)\w*: (.{8,200})/gi;

function mentionsIn(text: string): Mention[] {
  const found = Array.from(text.matchAll(PATH), ([, path, line]) => ({ path: path.replaceAll("\\", "/"), line }));
  const frames = found.filter(({ line }) => line);
  // Python prints the innermost frame last, and other languages first.
  if (/", line \d|\.py:\d/.test(text)) frames.reverse();
  return [
    ...frames.map(({ path, line }, place) => ({ path, line: Number(line), depth: 1 / (1 + place) })),
    ...[...new Set(found.map(({ path }) => path))].map((path) => ({ path, depth: 0 })),
  ];
}

function phrasesIn(text: string): string[] {
  const quoted = Array.from(text.matchAll(QUOTED), (match) => match.slice(1).join(""));
  const phrases = [...(text.includes("\n") ? [] : [text]), ...quoted].map((phrase) => phrase.trim());
  return [...new Set(phrases.filter((phrase) => /\S\W+\S/.test(phrase)))].slice(0, MOST_PHRASES);
}

/** Whether it is written as only code is: in camelCase or snake_case, or beside a dot, a bracket or a backtick. */
function looksLikeCode(word: string, before: string, after: string): boolean {
  return /[a-z][A-Z]|_/.test(word) || /[.`]$/.test(before) || /^(?:[(`]|\.\w)/.test(after);
}

/** Code may write two words as one: "tear down" as `tearDown`, `teardown` or `tear_down`. */
function compoundsOf(words: Identifier[]): number[] {
  const joined = words.slice(1).flatMap(({ text }, at) => [words[at].text + text, `${words[at].text}_${text}`]);
  return identifiersIn(joined.join(" ")).map(({ key }) => key);
}

/** Code shortens words: "authentication" to `auth`, "directory" to `dir`. These are the terms that it might use. */
function abbreviationsOf(words: Identifier[]): number[] {
  const parts = words.flatMap(({ text }) => text.match(/[A-Z]?[a-z]+/g) ?? []);
  const starts = parts.flatMap((part) =>
    ABBREVIATED_SIZES.filter((size) => size + FEWEST_DROPPED <= part.length).map((size) => part.slice(0, size)),
  );
  const termsIn = (text: string): number[] => identifiersIn(text).flatMap(({ terms }) => terms);
  const keywords = termsIn(KEYWORDS);
  return termsIn(contentWords(starts.join(" "))).filter((term) => !keywords.includes(term));
}

export function readQuery(raw: string, index: WordIndex): Query {
  const half = MOST_CHARACTERS / 2;
  const bounded = raw.length > MOST_CHARACTERS ? `${raw.slice(0, half)}\n${raw.slice(-half)}` : raw;
  const text = bounded.replace(BOILERPLATE, " ").trim() || bounded;
  const bytes = Buffer.from(text);
  const titleEnd = bytes.includes(10) ? bytes.indexOf(10) : bytes.length;
  const identifiers = identifiersIn(text);
  const spellings = new Set(identifiers.map((identifier) => identifier.text));
  const contentful = new Set(contentWords([...spellings].join(" ")).split(" "));
  const hasContent = !contentful.has("");

  // By key, how often each channel has it.
  const counts = new Map<number, number[]>();
  const countsOf = (key: number): number[] => counts.getOrInsertComputed(key, () => [0, 0, 0, 0]);
  const pairs = new Map<string, [number, number]>();
  let previous: number | undefined;
  for (const { text: word, key, terms, at } of identifiers) {
    if (counts.size >= MOST_KEYS && !counts.has(key)) continue;
    const weight = Number(contentful.has(word) || !hasContent);
    const end = at + Buffer.byteLength(word);
    const [before, after] = [bytes.toString("latin1", Math.max(0, at - 1), at), bytes.toString("latin1", end, end + 2)];
    const isCode = identifiers.length === 1 || looksLikeCode(word, before, after);
    if (weight) countsOf(key)[CHANNEL.whole] += (isCode ? 1 : PLAIN_WORD) * (at < titleEnd ? 2 : 1);
    for (const term of terms) {
      countsOf(term)[CHANNEL.terms] += weight;
      if (at < titleEnd) countsOf(term)[CHANNEL.title] ||= weight;
      if (previous !== undefined) pairs.set(`${previous} ${term}`, [previous, term]);
      previous = term;
    }
  }

  const titleWords = identifiers
    .filter(({ at, text }) => at < titleEnd && contentful.has(text))
    .slice(0, MOST_TITLE_WORDS);
  for (const key of compoundsOf(titleWords)) countsOf(key)[CHANNEL.whole] ||= 1;
  const ownKeys = counts.size;
  for (const term of identifiers.length < MOST_ABBREVIATED ? abbreviationsOf(titleWords) : []) {
    for (const channel of [CHANNEL.terms, CHANNEL.title]) countsOf(term)[channel] ||= ABBREVIATION;
  }

  const keys = [...counts.keys()];
  const holders = index
    .holdersOf(keys)
    .map((held, entry) =>
      entry >= ownKeys && held.files.length > MOST_ABBREVIATION_HOLDERS ? { files: [], postings: [] } : held,
    );
  const rarities = holders.map(({ files }) => rarity(files.length, index.count));
  const weights = [...counts.values()].flatMap((channels, entry) =>
    channels.map((count) => rarities[entry] * (count > 1 ? 1 + Math.log(count) : count)),
  );
  const entries = keys.flatMap((key) => [key, -1]);
  const entryOf = new Map(keys.map((key, entry) => [key, entry]));
  for (const pair of pairs.values()) {
    const [first, second] = pair.map((key) => entryOf.get(key) as number);
    entries.push(first, second);
    const [a, b] = [first, second].map((entry) => (weights[entry * CHANNELS] ? rarities[entry] : 0));
    weights.push(0, 0, 0, (a + b) / 2);
  }
  return {
    keys: Int32Array.from(entries),
    weights: Float32Array.from(weights),
    holders,
    phrases: phrasesIn(text),
    mentions: mentionsIn(text),
    titleWords: titleWords.map(({ text }) => text.toLowerCase()),
    name: /\s/.test(text) ? undefined : identifiers.at(-1)?.text,
    length: Math.min(1, Math.max(0, Math.log(identifiers.length / 10) / Math.log(8))),
  };
}

/** Inverse document frequency. In a small project even a word that every file has still tells blocks apart. */
export function rarity(holders: number, files: number): number {
  return holders ? Math.log(1 + (files + 5) / (holders + 0.5)) - 0.4 : 0;
}
