// Finds the rule, if any, that names each row.
import type { Format } from "../../formats/schema.ts";
import { LiteralSet } from "../../kernel/literals.ts";
import { ALARM_WORDS } from "../alarms.ts";
import { builtInFormat, GENERIC } from "../formats.ts";
import { matchable } from "../lines.ts";
import type { Recognition } from "../recognise.ts";
import { matches, type Rule, rulesOf } from "../rules.ts";
import { forEachHit, type ScannedLines } from "../scan/scanned-lines.ts";

/** A generic rule hides lines only if it names this many: a few such lines may be the whole story. */
const FEWEST_GENERIC_NOISE = 8;

export type RowRules = (Rule | undefined)[];

export interface Keywords {
  /** Per row, 1 if one of its words starts like an alarm word. */
  alarms: Uint8Array;
  /** Per row, a bit for each generic rule of whose keywords it has one. */
  rules: Uint32Array;
}

const genericRules = (): Rule[] => rulesOf(builtInFormat(GENERIC) as Format);

let keywordSearch: { literals: LiteralSet; ruleBits: number[] } | undefined;

function compileKeywords(): NonNullable<typeof keywordSearch> {
  const bits = new Map(ALARM_WORDS.map((word) => [word, 0]));
  genericRules().forEach(({ spec }, index) => {
    for (const word of spec.keywords ?? []) bits.set(word, (bits.get(word) ?? 0) | (1 << index));
  });
  return { literals: new LiteralSet([...bits.keys()], { ignoreCase: true }), ruleBits: [...bits.values()] };
}

/** A letter, `_` or `-`, after which a word is only part of a name such as `libgpg-error`. */
const isInName = (byte: number): boolean => ((byte | 32) >= 97 && (byte | 32) <= 122) || byte === 95 || byte === 45;

/** One SIMD pass finds the words that make a line worth a closer look, so that most lines meet few patterns. */
export function keywordsIn(lines: Pick<ScannedLines, "texts" | "bytes">): Keywords {
  keywordSearch ??= compileKeywords();
  const { literals, ruleBits } = keywordSearch;
  const [alarms, rules] = [new Uint8Array(lines.texts.length), new Uint32Array(lines.texts.length)];
  forEachHit(lines, literals, (row, literal, offset) => {
    rules[row] |= ruleBits[literal];
    if (literal < ALARM_WORDS.length && !isInName(lines.bytes[offset - 1])) alarms[row] = 1;
  });
  return { alarms, rules };
}

/** A rule, and its bit if it is tried only on rows with its keywords. */
interface Candidate {
  rule: Rule;
  bit: number;
}

function candidatesOf(format: Format): Candidate[] {
  return rulesOf(format)
    .map((rule, index) => ({ rule, bit: format.name === GENERIC && rule.spec.keywords ? 1 << index : 0 }))
    .filter(({ rule }) => !rule.before);
}

function firstMatch(candidates: readonly Candidate[], text: string, bits: number): Rule | undefined {
  for (let index = 0; index < candidates.length; index++) {
    const { rule, bit } = candidates[index];
    if ((bit & bits) === bit && matches(rule, text)) return rule;
  }
  return undefined;
}

/** Each row's first rule, leaving out those that depend on other rows. An empty text has none. */
export function firstRules(texts: readonly string[], keywords: Keywords, recognition: Recognition): RowRules {
  const { filters, builtIns, segments } = recognition;
  const generic = builtInFormat(GENERIC) as Format;
  const orders = new Map<Format, Candidate[]>();
  const rulesLedBy = (leader = builtIns[0] ?? generic): Candidate[] =>
    orders.getOrInsertComputed(leader, () =>
      [...new Set([...filters, leader, ...builtIns, generic])].flatMap(candidatesOf),
    );
  const rowRules: RowRules = new Array(texts.length).fill(undefined);
  let rules = rulesLedBy(segments[0]?.format);
  for (let row = 0, segment = 0; row < texts.length; row++) {
    while (segments[segment]?.row === row) rules = rulesLedBy(segments[segment++].format);
    if (texts[row]) rowRules[row] = firstMatch(rules, matchable(texts[row]), keywords.rules[row]);
  }
  return rowRules;
}

/** Per row, whether a rule of one of these filters names it. */
export function namedByFilters(texts: readonly string[], filters: readonly Format[]): boolean[] {
  const candidates = filters.flatMap(candidatesOf);
  return texts.map((text) => firstMatch(candidates, matchable(text), 0) !== undefined);
}

/** A rule with `before` is too broad for the whole output, so it reaches back only as far as its tool's output does. */
function applyScoped(texts: readonly string[], rowRules: RowRules, rule: Rule): void {
  let isInScope = false;
  if (!texts.some((text) => matches(rule, matchable(text)))) return;
  for (let row = texts.length - 1; row >= 0; row--) {
    const [text, current] = [matchable(texts[row]), rowRules[row]];
    const isAnothers = current !== undefined && current.format !== rule.format;
    const isGeneric = current?.format.name === GENERIC;
    if (rule.before?.test(text)) isInScope = true;
    else if (isAnothers && !isGeneric && current.spec.action === "summary") isInScope = false;
    else if (isInScope && text && (!current || (isAnothers && isGeneric)) && matches(rule, text)) rowRules[row] = rule;
  }
}

/** Drops the rules that apply only where they name many lines, and name few. */
function dropRareRules(rowRules: RowRules, copies: Uint32Array): void {
  const counts = new Map<unknown, number>();
  const isNoise = ({ spec }: Rule): boolean => spec.action === "pass" || spec.action === "remove";
  const keyOf = (rule: Rule): unknown => (isNoise(rule) && !rule.spec.fewest ? rule.spec.action : rule);
  rowRules.forEach((rule, row) => {
    if (rule) counts.set(keyOf(rule), (counts.get(keyOf(rule)) ?? 0) + (copies[row] || 1));
  });
  rowRules.forEach((rule, row) => {
    const fewest = rule?.spec.fewest ?? (rule?.format.name === GENERIC && isNoise(rule) ? FEWEST_GENERIC_NOISE : 0);
    if (rule && fewest && (counts.get(keyOf(rule)) ?? 0) < fewest) rowRules[row] = undefined;
  });
}

export function matchRows(
  texts: readonly string[],
  lines: ScannedLines,
  keywords: Keywords,
  recognition: Recognition,
): RowRules {
  const rowRules = firstRules(texts, keywords, recognition);
  const rules = [...[...recognition.filters, ...recognition.builtIns].flatMap(rulesOf), ...genericRules()];
  for (const rule of rules) if (rule.before) applyScoped(texts, rowRules, rule);
  dropRareRules(rowRules, lines.copies);
  return rowRules;
}
