// Finds the rule, if any, that names each row.

import type { Format } from "../formats/schema.ts";
import { builtInFormat, GENERIC } from "./formats.ts";
import { rowsWithKeywords } from "./keywords.ts";
import { indentOf, matchable } from "./lines.ts";
import type { Recognition } from "./recognise.ts";
import { matches, type Rule, rulesOf } from "./rules.ts";
import { Role, type Sheet } from "./sheet.ts";

/** A generic rule hides lines only if it names this many: a few such lines may be the whole story. */
const FEWEST_GENERIC_NOISE = 8;

export type RowRules = (Rule | undefined)[];

function stripPrefixes({ texts }: Sheet, formats: readonly Format[]): void {
  for (const format of formats) {
    if (format.prefix === undefined) continue;
    const prefix = format.compile(format.prefix);
    texts.forEach((text, row) => {
      const found = prefix.exec(matchable(text))?.[0];
      if (found && text.startsWith(found)) texts[row] = text.slice(found.length);
    });
  }
}

/** A rule with the rows that have its keywords, if it names any. */
type Candidate = { rule: Rule; rows?: Uint8Array };

function firstMatch(candidates: readonly Candidate[], text: string, row: number): Rule | undefined {
  for (let index = 0; index < candidates.length; index++) {
    const { rule, rows } = candidates[index];
    if ((!rows || rows[row]) && matches(rule, text)) return rule;
  }
  return undefined;
}

function candidatesOf({ page }: Sheet, format: Format): Candidate[] {
  return rulesOf(format)
    .filter((rule) => !rule.before)
    .map((rule) => ({ rule, rows: rule.spec.keywords && rowsWithKeywords(page, rule, rule.spec.keywords) }));
}

/** A rule with `before` is too broad for the whole output, so it reaches back only as far as its tool's does. */
function applyScoped({ texts, roles }: Sheet, rowRules: RowRules, rule: Rule): void {
  let isInScope = false;
  if (!texts.some((text) => matches(rule, matchable(text)))) return;
  for (let row = texts.length - 1; row >= 0; row--) {
    const text = matchable(texts[row]);
    const current = rowRules[row];
    if (rule.before?.test(text)) isInScope = true;
    else if (current?.spec.action === "summary" && current.format.name !== GENERIC && current.format !== rule.format)
      isInScope = false;
    else if (
      isInScope &&
      roles[row] === Role.Unknown &&
      (!current || (current.format.name === GENERIC && current.format !== rule.format))
    ) {
      if (matches(rule, text)) rowRules[row] = rule;
    }
  }
}

function dropRareGenericNoise(sheet: Sheet, rowRules: RowRules): void {
  for (const action of ["pass", "remove"]) {
    const count = rowRules.reduce(
      (sum, rule, row) => sum + (rule?.spec.action === action ? sheet.page.weights[row] : 0),
      0,
    );
    if (!count || count >= FEWEST_GENERIC_NOISE) continue;
    rowRules.forEach((rule, row) => {
      if (rule?.spec.action === action && rule.format.name === GENERIC) rowRules[row] = undefined;
    });
  }
}

function dropIfRare(rowRules: RowRules, rule: Rule, fewest: number): void {
  const rows = [...rowRules.keys()].filter((row) => rowRules[row] === rule);
  if (rows.length < fewest) for (const row of rows) rowRules[row] = undefined;
}

/** Terminals and editors pad lines, which would defeat every rule that ends in `$`. */
function trimEnds({ texts, roles }: Sheet): void {
  for (let row = 0; row < texts.length; row++) {
    if (roles[row] !== Role.Structured) texts[row] = texts[row].trimEnd() || texts[row];
  }
}

export function matchRows(sheet: Sheet, { filters, builtIns, segments }: Recognition): RowRules {
  const { texts, roles } = sheet;
  const generic = builtInFormat(GENERIC) as Format;
  stripPrefixes(sheet, [...filters, ...builtIns]);
  trimEnds(sheet);
  const candidates = new Map([...filters, ...builtIns, generic].map((format) => [format, candidatesOf(sheet, format)]));
  const rulesOfAll = (formats: Format[]): Candidate[] =>
    [...new Set(formats)].flatMap((format) => candidates.get(format) ?? []);
  const orders = new Map<Format, Candidate[]>();
  const rulesLedBy = (leader = builtIns[0] ?? generic): Candidate[] =>
    orders.getOrInsertComputed(leader, () => rulesOfAll([...filters, leader, ...builtIns, generic]));

  const rowRules: RowRules = new Array(sheet.size).fill(undefined);
  const filterRules = rulesOfAll(filters);
  let rules = rulesLedBy(segments[0]?.format);
  for (let row = 0, segment = 0; row < sheet.size; row++) {
    while (segments[segment]?.row === row) rules = rulesLedBy(segments[segment++].format);
    const text = matchable(texts[row]);
    if (roles[row] === Role.Structured) rowRules[row] = firstMatch(filterRules, text, row);
    else if (indentOf(text) < 0) roles[row] = Role.Blank;
    else rowRules[row] = firstMatch(rules, text, row);
  }
  for (const rule of [...filters, ...builtIns, generic].flatMap(rulesOf)) {
    if (rule.before) applyScoped(sheet, rowRules, rule);
    if (rule.spec.fewest) dropIfRare(rowRules, rule, rule.spec.fewest);
  }
  dropRareGenericNoise(sheet, rowRules);
  return rowRules;
}
