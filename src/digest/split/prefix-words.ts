// Reads the start of one line as words that may be a launcher's prefix.

/** With the spaces before it. Brackets and dates may hold spaces, and torchrun's `[rank3]:` ends without one. */
const WORD =
  /^ *(?:\[[\w-]{1,40}\]:|(?:(?:[A-Z][a-z]{2} +\d\d?|[\d/-]{5,10}) (?=\d\d:\d\d:))?(?:\[[^[\]]{0,60}\]|\([^()]{0,60}\)|<[^<>]{0,60}>|\S)+\t?)/;
const TIMES =
  /(?:[A-Z][a-z]{2} +\d\d? |(?:\d{4}[-/])?\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?|(?<![\w.:])\+?(?:\d+\.\d+s?|\d+ ?m?s|\d+:\d\d)(?![\w.:])/g;
const EMPTY_BRACKETS = /(?<!\S)[[(<] *[\])>]:?| +(?=[\])>])|(?<=[[(<]) +/g;
const SIGN = /[:|>\])│»\t]$|(?<=\w)\}$/;
/** Forms that only launchers use, and that so need no proof: `[rank3]:`, `web-1 |`, `web:build:`, `[ +12 ms]`. */
const LAUNCHER =
  /^(?:[[(<{]{1,2}(?:\d|[\w .:@/#=-]*[A-Za-z][\w .:@/#=-]*)[\])>}]{1,2}:?|(?:\d+\|)?[A-Za-z@][\w.:@/#=-]* *(?:\||>{1,2}|::|│|»)|[A-Za-z@][\w.@/-]*(?::[A-Za-z][\w-]*){1,2}:|\[ *(?:\+?\d[\d.:]* ?(?:m?s)?)? *\]:?)$/;
/** A level or a verdict says something of its line, and so is no prefix. */
export const LEVEL =
  /^\W*(?:info|warn(?:ing)?|err(?:or)?|debug|trace|fatal|notice|note|crit\w*|severe|[IWED](?!\/))\b/i;
const VERDICT = /^\W*(?:ok|run|pass\w*|fail\w*|skip\w*)\b/i;
/** Nor is a place in a file, or the program and process in a syslog's header. */
const ORIGIN = /^ *[\w./-]+\.[A-Za-z]\w*(?::\d+)*:$|\w\[\d+\]:$/;
/** A quick test that spares most lines the full one. */
const MAY_HAVE_PREFIX = /^(?: *[[(<{]|\+?\d|[A-Z][a-z]{2} +\d|[\w.@/#=-]{1,60}(?::\w|::| *[|>│»]))/;
const LONGEST_PREFIX = 160;
export const MOST_WORDS = 6;

export interface Prefix {
  length: number;
  /** What it says apart from times. */
  source: string;
  /** What it ends in, such as `|`, `:` or a tab. Empty after a bare word. */
  sign: string;
  hasTime: boolean;
}

export const NO_PREFIX: Prefix = { length: 0, source: "", sign: "", hasTime: false };

export const isKnownForm = (words: string): boolean => LAUNCHER.test(words);
export const withoutTimes = (words: string): string => words.replace(TIMES, "");

/** The prefix with the next word of its line, or nothing if there is none that could belong to it. */
export function extended(text: string, prefix: Prefix | undefined): Prefix | undefined {
  const word = prefix && WORD.exec(text.slice(prefix.length, LONGEST_PREFIX))?.[0];
  if (!prefix || !word || LEVEL.test(word) || VERDICT.test(word) || ORIGIN.test(word)) return undefined;
  const untimed = withoutTimes(word);
  return {
    length: prefix.length + word.length,
    source: `${prefix.source} ${untimed.replace(EMPTY_BRACKETS, "").trim()}`.trim(),
    sign: SIGN.exec(word)?.[0] ?? "",
    hasTime: prefix.hasTime || untimed !== word,
  };
}

/** One line without any prefix of a known form, for a guess at what it says. */
export function withoutAnyPrefix(text: string): string {
  if (!MAY_HAVE_PREFIX.test(text)) return text;
  let [start, prefix] = [0, extended(text, NO_PREFIX)];
  for (let words = 1; prefix && words <= MOST_WORDS; words++) {
    const isEnd = prefix.source ? isKnownForm(prefix.source) : prefix.hasTime;
    if (isEnd) start = prefix.length + Number(text[prefix.length] === " ");
    else if (prefix.source.includes(" ")) break;
    prefix = extended(text, isEnd ? { ...NO_PREFIX, length: start } : prefix);
  }
  return text.slice(start);
}
