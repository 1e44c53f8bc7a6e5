// Rates the rows that no rule knows: what is new is kept, what repeats is folded, the odd one out stays.

import { findRepeats } from "../kernel/index.ts";
import { fewAnswers } from "./emphasis.ts";
import { alarmingRows } from "./keywords.ts";
import { hasTimestamp, indentOf, isDecoration } from "./lines.ts";
import { isNarrow } from "./shapes/data/answers.ts";
import { Role, type Sheet, Worth } from "./sheet.ts";

const FEWEST_TWINS = 8;
const FEWEST_LOOK_ALIKES = 4;
const FEWEST_DUMPED_FRAMES = 50;
const LOOK_UP_SHARE = 0.6;
const ALARM_SHARE = 0.5;
const UNKNOWN_SHARE = 0.8;
const SIMILAR = "similar lines";

function unknownRows({ roles, size }: Sheet): number[] {
  const rows: number[] = [];
  for (let row = 0; row < size; row++) if (roles[row] === Role.Unknown) rows.push(row);
  return rows;
}

const tokensOf = (sheet: Sheet, rows: readonly number[]): number =>
  rows.reduce((sum, row) => sum + sheet.page.tokens[row] * sheet.page.weights[row], 0);

/** Hides exact repeats, of single lines and of blocks. Returns the other rows. */
function foldRepeats(sheet: Sheet, rows: readonly number[]): number[] {
  const { firsts, blockSources } = findRepeats(sheet.texts);
  const counts = new Uint32Array(sheet.size);
  for (const row of rows) counts[firsts[row]]++;
  return rows.filter((row) => {
    const first = firsts[row];
    const isRepeat = first !== row && (blockSources[row] >= 0 || firsts[row - 1] === first || counts[first] > 3);
    if (isRepeat) sheet.rate(row, Worth.Repeat, "repeated lines");
    return !isRepeat;
  });
}

/**
 * An indented row is shown with its title, or it would seem part of the last one shown. A title that ends
 * in a colon is shown with the row that it announces.
 */
function keepTitles(sheet: Sheet, rows: readonly number[]): void {
  const { roles, texts, worths } = sheet;
  let title: number | undefined;
  for (const row of rows) {
    if (roles[row - 1] !== Role.Unknown) title = undefined;
    if (indentOf(texts[row]) === 0) title = row;
    else if (title !== undefined) {
      const isNext = title === row - 1;
      if (isNext || (worths[title] === Worth.Repeat && worths[row] !== Worth.Repeat)) sheet.need(row, title);
      if (isNext && texts[title].endsWith(":")) sheet.need(title, row);
    }
  }
}

/** Keeps the first, the last and the unusual members of a group. */
function foldRows(sheet: Sheet, group: readonly number[]): void {
  const { rarities } = sheet.folds;
  const unusual = new Set(
    group
      .filter((row) => rarities[row] > 0)
      .sort((a, b) => rarities[b] - rarities[a])
      .slice(0, 8),
  );
  group.forEach((row, index) => {
    if (unusual.has(row)) sheet.raise(row, Worth.Rare + rarities[row]);
    else if (index === 0) sheet.worths[row] -= Math.log2(group.length) / 2;
    else if (index === group.length - 1 && group[0] + index === row) sheet.worths[row] = Worth.Context;
    else sheet.rate(row, Worth.Repeat, SIMILAR);
  });
}

const countOf = (sheet: Sheet, rows: readonly number[]): number =>
  rows.reduce((sum, row) => sum + sheet.page.weights[row], 0);

/** Lines that differ only in numbers and ids always fold. Those that differ in words fold only to meet the budget. */
function foldLookAlikes(sheet: Sheet, rows: readonly number[], room: number): void {
  if (rows.length < FEWEST_LOOK_ALIKES) return;
  const { twins, templates } = sheet.folds;
  const isTight = tokensOf(sheet, rows) > room;
  for (const group of Map.groupBy(rows, (row) => twins[row]).values()) {
    const isChatter = hasTimestamp(sheet.texts[group[0]]) || isTight;
    if (countOf(sheet, group) >= (isChatter ? FEWEST_LOOK_ALIKES : FEWEST_TWINS * 3)) foldRows(sheet, group);
  }
  const left = rows.filter((row) => sheet.worths[row] >= Worth.Floor);
  let excess = left.reduce((sum, row) => sum + sheet.page.tokens[row], 0) - room;
  const groups = [...Map.groupBy(left, (row) => templates[row]).values()].filter(
    (group) => group.length >= FEWEST_LOOK_ALIKES,
  );
  for (const group of groups.sort((a, b) => b.length - a.length)) {
    if (excess <= 0 && group.length < 50) break;
    foldRows(sheet, group);
    for (const row of group) if (sheet.worths[row] < Worth.Floor) excess -= sheet.page.tokens[row];
  }
}

/** Whether the output reads as the log of a run. Anything else is prose or a listing, where any line may be the answer. */
function isRunLog(sheet: Sheet, rows: readonly number[]): boolean {
  const { page, texts } = sheet;
  if (sheet.options.exitCode || !page.isComplete) return true;
  const knownTools = new Set(sheet.formats.map((format) => format.name));
  let [known, loose, frames] = [0, 0, 0];
  for (let row = 0; row < sheet.size; row++) {
    if (knownTools.has(sheet.owners[row] ?? "")) known++;
    if (sheet.roles[row] === Role.Context && sheet.labels[row]?.endsWith("frames")) frames++;
    if (sheet.roles[row] !== Role.Structured) loose += page.tokens[row];
  }
  const plain = rows.filter((row) => !hasTimestamp(texts[row]));
  return known >= 3 || frames >= FEWEST_DUMPED_FRAMES || tokensOf(sheet, plain) < loose * 0.65;
}

/** Whether an explicit query singles out a few lines of a text that is well past the budget. */
function isLookUp(sheet: Sheet, tokens: number): boolean {
  return tokens > sheet.limits.budget * 2 && isNarrow(sheet.options.query ?? "") && fewAnswers(sheet).length > 0;
}

export function foldUnknownRows(sheet: Sheet): void {
  const { texts, size } = sheet;
  const unknown = unknownRows(sheet);
  if (!unknown.length) return;
  const alarming = alarmingRows(sheet.page);
  for (const row of unknown) {
    // Between equals, both ends of the output come first, so that what is shown stays in runs.
    const fromEnd = Math.min(row * 2, size - 1 - row) / size;
    const worth = alarming[row] ? Worth.Alarming : Worth.Unknown;
    sheet.rate(row, worth - 4 * fromEnd);
  }
  const fresh = foldRepeats(sheet, unknown);
  keepTitles(sheet, unknown);
  const tokens = tokensOf(sheet, unknown);
  const isMostlyRepeats = tokensOf(sheet, fresh) * 3 < tokens;
  const isText = !isRunLog(sheet, unknown);
  if (isText && isLookUp(sheet, tokens)) sheet.allowance *= LOOK_UP_SHARE;
  else if (isText && tokens <= sheet.limits.ceiling && !isCounting(sheet, fresh)) {
    for (const row of isMostlyRepeats ? fresh : unknown) sheet.rate(row, Worth.Listed);
    return;
  }
  for (const row of fresh) if (isDecoration(texts[row])) sheet.rate(row, Worth.Aside);
  // Alarming lines fold among themselves, and only once they crowd out the rest.
  const alarms = fresh.filter((row) => alarming[row]);
  const alarmRoom = Math.min(tokensOf(sheet, alarms), sheet.allowance * ALARM_SHARE);
  foldLookAlikes(sheet, alarms, alarmRoom);
  const calm = fresh.filter((row) => !alarming[row] && sheet.worths[row] > Worth.Aside);
  foldLookAlikes(sheet, calm, sheet.allowance * UNKNOWN_SHARE - alarmRoom / 2);
}

/** Whether most of the rows are a few lines over and over with other numbers. */
function isCounting(sheet: Sheet, rows: readonly number[]): boolean {
  if (rows.length < FEWEST_TWINS * 3) return false;
  const { twins } = sheet.folds;
  return new Set(rows.map((row) => twins[row])).size * 10 < rows.length;
}
