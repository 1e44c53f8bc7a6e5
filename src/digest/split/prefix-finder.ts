// Learns from an output what a launcher put before its lines. It takes one word after another off the lines, for as
// long as they are the same few words apart from times, and cuts after the last word that proves to end a prefix.
import { indentOf, isDecoration } from "../lines.ts";
import { firstRules, keywordsIn } from "../mark/match.ts";
import { type Recognition, recognise } from "../recognise.ts";
import type { Part } from "./part.ts";
import { extended, isKnownForm, LEVEL, MOST_WORDS, NO_PREFIX, type Prefix, withoutTimes } from "./prefix-words.ts";

const CLOCK = /\d\d:\d\d:\d\d/;
const LONE_SIGN = /^ *[:|>│»]{1,2}(?: |$)/;
const SAMPLED_ROWS = 40;
const LAYOUT_ROWS = 2000;
const MOST_SAMPLED_SOURCES = 12;
/** Of the sampled lines, how many must have the prefix. */
const LEAST_SHARE = { known: 0.7, other: 0.85 };

interface Line {
  text: string;
  prefix: Prefix;
}

/** The lines that come from a few sources, if most do. */
function ofCommonSources(lines: readonly Line[], sampled: number): Line[] | undefined {
  const groups = [...Map.groupBy(lines, ({ prefix }) => prefix.source).values()].filter(({ length }) => length > 1);
  const common = groups.flat();
  const isFew = groups.length <= Math.min(MOST_SAMPLED_SOURCES, common.length / 3);
  return isFew && common.length >= sampled * LEAST_SHARE.known ? common : undefined;
}

/** One launcher ends all its prefixes in one sign. Without any, they may differ only in numbers, as `node7` does. */
function inCommonestStyle(lines: readonly Line[]): Line[] {
  const styles = Map.groupBy(lines, ({ prefix }) => prefix.sign || prefix.source.replace(/\d+/g, ""));
  return [...styles.values()].sort((a, b) => b.length - a.length)[0];
}

/** A line that a cut shortens: the words that it takes, and what is left. */
interface Halves {
  words: string;
  source: string;
  rest: string;
}

/** A place at which the lines may be cut. */
class Cut {
  readonly sign: string;
  private readonly sources: ReadonlySet<string>;
  /** Whether the prefix ends in a space. Without one, a space there is the tool's own indentation. */
  private readonly hasSpace: boolean;
  private readonly hasKnownForm: boolean;

  /** `earlier` is the shorter cut that has been proved. Lines that lack the later words are cut there. */
  constructor(
    private readonly words: number,
    examples: readonly Line[],
    private readonly earlier?: Cut,
  ) {
    this.sign = examples[0].prefix.sign;
    this.sources = new Set(examples.map(({ prefix }) => prefix.source));
    this.hasKnownForm = isKnownForm(examples[0].prefix.source);
    this.hasSpace = this.sign !== "\t" && examples.every(({ text, prefix }) => (text[prefix.length] ?? " ") === " ");
  }

  prefixOf(text: string): Prefix {
    let prefix: Prefix | undefined = NO_PREFIX;
    for (let word = 0; word < this.words; word++) prefix = extended(text, prefix);
    if (!prefix || !this.admits(prefix)) return this.earlier?.prefixOf(text) ?? NO_PREFIX;
    return this.hasSpace && text[prefix.length] === " " ? { ...prefix, length: prefix.length + 1 } : prefix;
  }

  /** A source that says little may not be in the sample. It then has the same form as the others. */
  private admits({ source, sign }: Prefix): boolean {
    if (this.sources.has(source)) return sign === this.sign;
    return sign !== "" && sign === this.sign && isKnownForm(source) === this.hasKnownForm;
  }

  halvesOf(text: string): Halves[] {
    const [start, { length: end, source }] = [this.earlier?.prefixOf(text).length ?? 0, this.prefixOf(text)];
    return end > start ? [{ words: text.slice(start, end).replace(/ $/, ""), source, rest: text.slice(end) }] : [];
  }
}

/** -1 for a blank line or a rule, 1 for an indented line, and 0 for others. A padded number is not indented. */
const layoutOf = (text: string): number =>
  isDecoration(text) ? -1 : /^ +\d/.test(text) ? 0 : Math.sign(indentOf(text));

/**
 * Whether one source stands before blank, indented and other lines alike, as only a launcher does. Without a sign or a
 * time at its end, more spaces may be mere padding.
 */
function hasLayout(all: readonly Halves[], isSeparated: boolean): boolean {
  // The keys of records take turns. A value may be empty or aligned, but one key's are seldom both.
  const mayBeKeys = all.filter(({ source }, index) => source === all[index - 1]?.source).length * 2 < all.length;
  return [...Map.groupBy(all, ({ source }) => source).values()].some((own) => {
    const layouts = new Set(own.map(({ rest }) => layoutOf(rest)));
    return layouts.size === 3 || (!mayBeKeys && layouts.size === 2 && (isSeparated || layouts.has(-1)));
  });
}

/** How many of the texts the recognised tools know. */
function knownCount(texts: readonly string[], recognition: Recognition): number {
  const keywords = keywordsIn({ texts, bytes: Buffer.from(`${texts.join("\n")}\n`) });
  const rules = firstRules(texts, keywords, { ...recognition, segments: [] });
  const prefixes = recognition.builtIns.flatMap(({ prefix, compile }) => (prefix ? compile(prefix) : []));
  return texts.filter((text, row) => rules[row]?.format.signatures || prefixes.some((own) => own.test(text))).length;
}

/** Whether a prefix ends at `cut`, and not just a word with which many of the tool's own lines begin. */
function isProved(
  cut: Cut,
  sample: readonly string[],
  texts: readonly string[],
  recognised: () => Recognition,
): boolean {
  const all = sample.flatMap((text) => cut.halvesOf(text));
  const shareOf = (holds: (halves: Halves) => boolean): number => all.filter(holds).length / sample.length;
  const isKnown = shareOf(({ words }) => isKnownForm(words.trimStart())) >= LEAST_SHARE.known;
  if (!isKnown && all.length < sample.length * LEAST_SHARE.other) return false;
  const isTable = /[\t|]/.test(cut.sign) && shareOf(({ rest }) => rest.includes(cut.sign)) > LEAST_SHARE.other;
  const goesOn = all.every(({ rest }) => LONE_SIGN.test(rest));
  if (isTable || goesOn || shareOf(({ rest }) => indentOf(rest) < 0) > 0.5) return false;
  const [{ words }] = all;
  const [name, hasClock] = [withoutTimes(words), CLOCK.test(words)];
  if (isKnown && !hasClock) return true;

  const recognition = recognised();
  const { builtIns } = recognition;
  // Signs alone are a gutter or a diff's. Numbers are valgrind's `==12==` or BuildKit's `#8`, which their formats read.
  const isToolsOwn = /\d/.test(name) ? builtIns.some(({ prefix }) => prefix) : name === words;
  if (isToolsOwn && !/[A-Za-z]/.test(name)) return false;
  // A log's own timestamps are facts. A launcher's stand before another tool's lines, and before no level.
  if (hasClock && !/\w/.test(name) && builtIns.some(({ shape }) => shape !== "log")) return true;
  if (hasClock && shareOf(({ rest }) => LEVEL.test(rest)) >= 0.5) return false;

  const first = texts.slice(0, LAYOUT_ROWS).flatMap((text) => cut.halvesOf(text));
  if (hasLayout(first, cut.sign !== "" || !/\w$/.test(name))) return true;
  if (!hasClock && shareOf(({ rest }) => rest.startsWith('{"')) > LEAST_SHARE.other) return true;
  const [whole, rests] = [all.map(({ words, rest }) => `${words} ${rest}`), all.map(({ rest }) => rest)];
  return builtIns.length > 0 && knownCount(rests, recognition) > knownCount(whole, recognition);
}

/** Returns what finds a line's prefix, or nothing if these lines of the part have none. */
export function prefixFinder(part: Part, texts: readonly string[]): ((text: string) => Prefix) | undefined {
  const step = Math.max(texts.length / SAMPLED_ROWS, 1);
  const sample = texts.slice(0, SAMPLED_ROWS).map((_, index) => texts[Math.floor(index * step)]);
  let lines = sample.map((text) => ({ text, prefix: NO_PREFIX }));
  let proved: Cut | undefined;
  // Recognising reads the whole output, so it is done once, and only for a cut that needs it.
  let recognition: Recognition | undefined;
  const recognised = (): Recognition => {
    recognition ??= recognise(part.lines, part.options);
    return recognition;
  };
  for (let words = 1; words <= MOST_WORDS; words++) {
    lines = lines.flatMap(({ text, prefix: shorter }) => {
      const prefix = extended(text, shorter);
      return prefix ? { text, prefix } : [];
    });
    const common = ofCommonSources(lines, sample.length);
    if (!common) break;
    const cut: Cut = new Cut(words, inCommonestStyle(common), proved);
    if (isProved(cut, sample, texts, recognised)) proved = cut;
  }
  return proved?.prefixOf.bind(proved);
}
