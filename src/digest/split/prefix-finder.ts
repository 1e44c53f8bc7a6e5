// Learns from an output what a launcher put before its lines. It takes one word after another off the lines, for as
// long as they are the same few words apart from times, and cuts after the last word that proves to end a prefix.
import { indentOf } from "../lines.ts";
import { firstRules, keywordsIn } from "../mark/match.ts";
import { recognise } from "../recognise.ts";
import type { Part } from "./part.ts";

/** With the spaces before it. Brackets and dates may hold spaces, and torchrun's `[rank3]:` ends without one. */
const WORD =
  /^ *(?:\[[\w-]{1,40}\]:|(?:(?:[A-Z][a-z]{2} +\d\d?|\d{4}[-/]\d\d[-/]\d\d) (?=\d\d:\d\d:))?(?:\[[^[\]]{0,60}\]|\([^()]{0,60}\)|<[^<>]{0,60}>|\S)+\t?)/;
const TIMES =
  /(?:[A-Z][a-z]{2} +\d\d? |\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?|(?<![\w.:])\+?(?:\d+\.\d+s?|\d+ ?m?s|\d+:\d\d)(?![\w.:])/g;
const EMPTY_BRACKETS = /[[(<] *[\])>]:?| +(?=[\])>])|(?<=[[(<]) +/g;
const CLOCK = /\d\d:\d\d:\d\d/;
/** Forms that only launchers use, and that so need no proof: `[rank3]:`, `web-1 |`, `web:build:`. */
const LAUNCHER =
  /^(?:[[(<{]{1,2}(?:\d|[\w .:@/#=-]*[A-Za-z][\w .:@/#=-]*)[\])>}]{1,2}:?|(?:\d+\|)?[A-Za-z@][\w.:@/#=-]* ?(?:\||>{1,2}|::|│|»)|[A-Za-z@][\w.@/-]*(?::[A-Za-z][\w-]*){1,2}:)$/;
const ELAPSED = /^\[ *\+?(?:\d[\d.:]* ?(?:m?s)?)? *\]:?$/;
const SEPARATOR = /[:|>\])}│»\t]$/;
const LONE_SEPARATOR = /^ *[:|>│»]{1,2}(?: |$)/;
/** A level or a verdict says something of its line, and so is no prefix. */
const LEVEL =
  /^\W*(?:info|warn(?:ing)?|err(?:or)?|debug|trace|fatal|notice|note|crit\w*|severe|ok|run|pass\w*|fail\w*|skip\w*|[IWED](?!\/))\b/i;
/** Nor is a place in a file, or the program and process in a syslog's header. */
const ORIGIN = /^ *[\w./-]+\.[A-Za-z]\w*(?::\d+)*:$|\w\[\d+\]:$/;
const SAMPLED_ROWS = 40;
const LAYOUT_ROWS = 2000;
const LONGEST_PREFIX = 160;
const MOST_WORDS = 6;
const MOST_SAMPLED_SOURCES = 12;
/** Of the sampled lines, how many must have the prefix. */
const LEAST_SHARE = { known: 0.7, other: 0.85 };

export interface Prefix {
  length: number;
  /** What it says apart from times. */
  source: string;
  hasTime: boolean;
}

const NONE: Prefix = { length: 0, source: "", hasTime: false };

/** The prefix with the next word of its line, or nothing if there is none that could belong to it. */
function extended(text: string, prefix: Prefix | undefined): Prefix | undefined {
  const word = prefix && WORD.exec(text.slice(prefix.length, LONGEST_PREFIX))?.[0];
  if (!prefix || !word || LEVEL.test(word) || ORIGIN.test(word)) return undefined;
  const untimed = word.replace(TIMES, "");
  const source = `${prefix.source} ${untimed.replace(EMPTY_BRACKETS, "").trim()}`.trim();
  return { length: prefix.length + word.length, source, hasTime: prefix.hasTime || untimed !== word };
}

/** The few sources from which most of the lines come, if there are such. */
function commonSources(prefixes: readonly (Prefix | undefined)[]): string[] | undefined {
  const groups = Map.groupBy(prefixes, (prefix) => prefix?.source);
  const common = [...groups].filter(([source, { length }]) => source !== undefined && length > 1);
  const count = common.reduce((sum, [, { length }]) => sum + length, 0);
  const isFew = common.length <= Math.min(MOST_SAMPLED_SOURCES, count / 3);
  return isFew && count >= prefixes.length * LEAST_SHARE.known ? common.map(([source = ""]) => source) : undefined;
}

/** How many of the texts the rules of the part's tools name. */
function namedCount(texts: readonly string[], { lines, options }: Part): number {
  const keywords = keywordsIn({ texts, bytes: Buffer.from(`${texts.join("\n")}\n`) });
  const rules = firstRules(texts, keywords, { ...recognise(lines, options), segments: [] });
  return rules.filter((rule) => rule?.format.signatures).length;
}

/** A place at which the lines may be cut. */
class Cut {
  /** Whether the prefix ends in a space. Without one, a space there is the tool's own indentation. */
  private readonly hasSpace: boolean;

  /** `earlier` is the shorter cut that has been proved. Lines that lack the later words are cut there. */
  constructor(
    private readonly words: number,
    private readonly sources: readonly string[],
    nextCharacters: readonly string[],
    readonly earlier?: Cut,
  ) {
    this.hasSpace = nextCharacters.every((character) => character === "" || character === " ");
  }

  prefixOf(text: string): Prefix {
    let prefix: Prefix | undefined = NONE;
    for (let word = 0; word < this.words; word++) prefix = extended(text, prefix);
    if (!prefix || !this.admits(prefix.source)) return this.earlier?.prefixOf(text) ?? NONE;
    return this.hasSpace && text[prefix.length] === " " && text[prefix.length - 1] !== "\t"
      ? { ...prefix, length: prefix.length + 1 }
      : prefix;
  }

  /** A source that says little may not be in the sample. It then ends in the same sign as the others. */
  private admits(source: string): boolean {
    return this.sources.includes(source) || (SEPARATOR.test(source) && source.at(-1) === this.sources[0].at(-1));
  }
}

/** A line that a cut shortens: the words that it takes, and what is left. */
interface Halves {
  words: string;
  source: string;
  rest: string;
}

function halvesOf(cut: Cut, text: string): Halves[] {
  const [start, { length: end, source }] = [cut.earlier?.prefixOf(text).length ?? 0, cut.prefixOf(text)];
  return end > start ? [{ words: text.slice(start, end).replace(/ $/, ""), source, rest: text.slice(end) }] : [];
}

const isLaunchers = (words: string): boolean => ELAPSED.test(words) || LAUNCHER.test(words.replace(/ +/g, " "));
/** The sign that ends the words, or nothing. */
const signOf = (words: string): string => SEPARATOR.exec(words)?.[0] ?? "";

/**
 * Whether one source stands before blank, indented and other lines alike, as only a launcher does. Without a
 * separator, more spaces may be mere padding.
 */
function hasLayout(cut: Cut, { lines }: Part, isSeparated: boolean): boolean {
  const all = lines.texts.slice(0, LAYOUT_ROWS).flatMap((text) => halvesOf(cut, text));
  // The keys of records take turns. A value may be empty or aligned, but one key's are seldom both.
  const mayBeKeys = all.filter(({ source }, index) => source === all[index - 1]?.source).length * 2 < all.length;
  return [...Map.groupBy(all, ({ source }) => source).values()].some((own) => {
    const [blank, margin, indented] = [-1, 0, 1].map((kind) =>
      own.some(({ rest }) => Math.sign(indentOf(rest)) === kind),
    );
    if (mayBeKeys) return margin && blank && indented;
    return (blank && (margin || indented)) || (isSeparated && margin && indented);
  });
}

/** Whether a prefix ends at `cut`, and not just a word with which many of the tool's own lines begin. */
function isProved(cut: Cut, sample: readonly string[], part: Part): boolean {
  const all = sample.flatMap((text) => halvesOf(cut, text));
  const isKnown = all.filter(({ words }) => isLaunchers(words)).length >= sample.length * LEAST_SHARE.known;
  const alike = [...Map.groupBy(all, ({ words }) => signOf(words)).values()].sort((a, b) => b.length - a.length)[0];
  if (!alike || (!isKnown && alike.length < sample.length * LEAST_SHARE.other)) return false;
  const shareOf = (holds: (halves: Halves) => boolean): number => alike.filter(holds).length / alike.length;
  const [{ words }] = alike;
  const sign = signOf(words);
  const isTable = /[\t|]/.test(sign) && shareOf(({ rest }) => rest.includes(sign)) > LEAST_SHARE.other;
  const goesOn = alike.every(({ rest }) => LONE_SEPARATOR.test(rest));
  if (isTable || goesOn || shareOf(({ rest }) => indentOf(rest) < 0) > 0.5) return false;
  const hasClock = CLOCK.test(words);
  if (isKnown && !hasClock) return true;

  const { builtIns } = recognise(part.lines, part.options);
  const [hasTime, name] = [words.replace(TIMES, "") !== words, words.replace(TIMES, "")];
  // Signs alone are a gutter or a diff's. Numbers are valgrind's `==12==` or BuildKit's `#8`, which their formats read.
  const isLeftToFormat = /\d/.test(name) ? builtIns.some(({ prefix }) => prefix) : !hasTime;
  if (!/[A-Za-z]/.test(name) && isLeftToFormat) return false;
  // A log's own timestamps are facts. A launcher's stand before another tool's lines, and before no level.
  if (hasClock && !/\w/.test(name) && builtIns.some(({ shape }) => shape !== "log")) return true;
  if (hasClock && shareOf(({ rest }) => LEVEL.test(rest)) >= 0.5) return false;

  if (hasLayout(cut, part, sign !== "" || (hasTime && !/\w$/.test(name)))) return true;
  if (!hasClock && shareOf(({ rest }) => rest.startsWith('{"')) > LEAST_SHARE.other) return true;
  const [whole, rests] = [alike.map(({ words, rest }) => `${words} ${rest}`), alike.map(({ rest }) => rest)];
  return builtIns.length > 0 && namedCount(rests, part) > namedCount(whole, part);
}

/** Returns what finds a line's prefix, or nothing if the part's lines have none. */
export function prefixFinder(part: Part, rows: readonly number[]): ((text: string) => Prefix) | undefined {
  const step = Math.max(rows.length / SAMPLED_ROWS, 1);
  const sample = rows.slice(0, SAMPLED_ROWS).map((_, index) => part.lines.texts[rows[Math.floor(index * step)]]);
  let prefixes: (Prefix | undefined)[] = sample.map(() => NONE);
  let proved: Cut | undefined;
  for (let words = 1; words <= MOST_WORDS; words++) {
    prefixes = prefixes.map((prefix, index) => extended(sample[index], prefix));
    const sources = commonSources(prefixes);
    if (!sources) break;
    const next = prefixes.map((prefix, index) =>
      prefix && sources.includes(prefix.source) ? sample[index].charAt(prefix.length) : "",
    );
    const cut: Cut = new Cut(words, sources, next, proved);
    if (isProved(cut, sample, part)) proved = cut;
  }
  return proved?.prefixOf.bind(proved);
}

/** One line without any prefix that it may have, for a guess at what it says. */
export function withoutAnyPrefix(text: string): string {
  let [start, prefix] = [0, extended(text, NONE)];
  for (let words = 1; prefix && words <= MOST_WORDS; words++) {
    const isEnd = prefix.source ? LAUNCHER.test(prefix.source) : prefix.hasTime;
    if (isEnd) start = prefix.length + Number(text[prefix.length] === " ");
    else if (prefix.source.includes(" ")) break;
    prefix = extended(text, isEnd ? { ...NONE, length: start } : prefix);
  }
  return text.slice(start);
}
