// Raises rows for where they stand: at the ends, near a failure, or in answer to the query.

import { GENERIC } from "./formats.ts";
import { hasTimestamp, indentOf, matchable } from "./lines.ts";
import { isInCodeFrame } from "./shapes/reports/code-frame.ts";
import { Role, type Sheet, Worth } from "./sheet.ts";

const LEAST_RELEVANCE = 0.3;
const STRONG_RELEVANCE = 0.6;
const MOST_ANSWERS = 12;
const LAST_STEPS = 10;
const MOST_REVIVED_NOISE = 12;
const MOST_PLACED_ALARMS = 40;
const CONTEXT_ROWS = 6;

function raiseEnds(sheet: Sheet): void {
  const hasSummary = sheet.roles.includes(Role.Summary);
  const isUnexplained = Boolean(sheet.options.exitCode) && !sheet.findings.some((finding) => finding.isFailure);
  // A run that ends without a summary may have crashed, so its very last line stays, even a passing test.
  for (let row = sheet.size - 1, seen = 0; row >= 0 && seen < (isUnexplained ? 30 : 12); row--) {
    if (sheet.roles[row] === Role.Blank) continue;
    if (sheet.roles[row] === Role.Structured) break;
    const isTailOfNote = sheet.roles[row] === Role.Noise && isInCodeFrame(matchable(sheet.texts[row]));
    const isFinal =
      seen === 0 && !isTailOfNote && !hasSummary && sheet.roles[row] < Role.Head && !sheet.isFiltered(row);
    if (isFinal || (seen < 3 && sheet.roles[row] === Role.Unknown && sheet.worths[row] > Worth.Aside))
      sheet.raise(row, Worth.Summary - 1);
    else if (sheet.isLoose(row) && sheet.worths[row] >= Worth.Floor) sheet.raise(row, Worth.Ending - seen / 2);
    // What a run did just before it failed may look like all that it did earlier.
    else if (isUnexplained && seen < LAST_STEPS && sheet.labels[row] === "similar lines") sheet.raise(row, Worth.Rare);
    seen++;
  }
  for (let row = 0; row < Math.min(3, sheet.size); row++) {
    if (sheet.roles[row] === Role.Unknown && sheet.worths[row] >= Worth.Floor) sheet.raise(row, Worth.Detail);
  }
}

function raiseNeighbours(sheet: Sheet, from: number, step: number, count: number): void {
  for (let distance = 1; distance <= count; distance++) {
    const row = from + distance * step;
    if (sheet.roles[row] === Role.Blank) continue;
    if (!sheet.isLoose(row)) return;
    if (sheet.worths[row] >= Worth.Floor || (distance === 1 && sheet.limits.showsAsides))
      sheet.raise(row, Worth.Alarming + 5 - distance);
  }
}

/** Shows a row with the rows that it is indented under, as in a tree, YAML or a test report. */
function needAncestors(sheet: Sheet, row: number): void {
  const depthOf = (at: number): number => sheet.texts[at].search(/[^\s│├└─┬|`+\\-]/);
  for (let above = row - 1, depth = depthOf(row); above >= Math.max(0, row - 2000) && depth > 0; above--) {
    if (indentOf(sheet.texts[above]) < 0 || depthOf(above) < 0 || depthOf(above) >= depth) continue;
    sheet.need(row, above);
    depth = depthOf(above);
  }
}

/** Trouble that names no test of its own belongs to the row above it, and to those that it is indented under. */
function placeAlarms(sheet: Sheet): void {
  const { roles, worths } = sheet;
  const rows = sheet.findings
    .filter(({ isFailure, name, foldedInto, format }) => isFailure && !name && !foldedInto && format.name === GENERIC)
    .map(({ head }) => head);
  for (const head of rows.slice(0, MOST_PLACED_ALARMS)) {
    const above = head - (roles[head - 1] === Role.Blank ? 2 : 1);
    // Each test's title may look like every other's.
    if (sheet.labels[above] === "similar lines" && !hasTimestamp(sheet.texts[above]))
      sheet.raise(above, Worth.Alarming);
  }
  for (let row = 0; row < sheet.size && sheet.options.exitCode; row++) {
    if (roles[row] === Role.Unknown && worths[row] > Worth.Detail && worths[row] <= Worth.Alarming) rows.push(row);
  }
  for (const row of rows.slice(0, MOST_PLACED_ALARMS)) needAncestors(sheet, row);
}

/** The rows that an explicit query singles out, if they are few. */
export function fewAnswers({ options, relevance }: Sheet): number[] {
  if (!options.query || options.queryIsGuess || !relevance.includes(1)) return [];
  const rows = [...relevance.keys()].filter((row) => relevance[row] >= STRONG_RELEVANCE);
  return rows.length <= MOST_ANSWERS ? rows : [];
}

/** The line that a query names, such as a certificate's subject, is often only beside the one that answers it. */
function raiseSurroundings(sheet: Sheet, hit: number): void {
  const { templates, twins } = sheet.folds;
  const addsToHit = (row: number): boolean =>
    sheet.isLoose(row) && templates[row] !== templates[hit] && twins[row] !== twins[row - 1];
  for (const step of [-1, 1]) {
    for (let distance = 1; distance <= CONTEXT_ROWS && addsToHit(hit + distance * step); distance++)
      sheet.raise(hit + distance * step, Worth.Alarming + CONTEXT_ROWS - distance);
  }
}

function raiseAnswers(sheet: Sheet): void {
  const { relevance, roles, worths } = sheet;
  const isGuess = sheet.options.queryIsGuess;
  const hits: number[] = [];
  for (let row = 0; row < sheet.size; row++) {
    if (relevance[row] >= LEAST_RELEVANCE && roles[row] !== Role.Structured && worths[row] < Worth.Listed)
      hits.push(row);
  }
  for (const row of fewAnswers(sheet)) if (sheet.isLoose(row)) raiseSurroundings(sheet, row);
  let revived = 0;
  const perTemplate = new Map<number, number>();
  for (const row of hits.sort((a, b) => relevance[b] - relevance[a]).slice(0, 300)) {
    const wasHidden = worths[row] < Worth.Floor;
    if (isGuess) {
      if (!wasHidden) sheet.guesses.push(row);
      continue;
    }
    if (wasHidden && !sheet.isLoose(row) && (relevance[row] < 0.8 || revived++ >= MOST_REVIVED_NOISE)) continue;
    // A word that a whole run of look-alikes shares does not single out any of them.
    const key = sheet.folds.twins[row];
    perTemplate.set(key, (perTemplate.get(key) ?? 0) + 1);
    if (wasHidden && (perTemplate.get(key) ?? 0) > MOST_REVIVED_NOISE) continue;
    const worth = Worth.Rare + (Worth.Listed - 1 - Worth.Rare) * relevance[row];
    sheet.raise(row, worth);
    needAncestors(sheet, row);
    for (const near of [row + 1, row - 1, row + 2]) {
      if (sheet.isLoose(near) && worths[near] >= Worth.Floor) sheet.raise(near, worth - 20);
    }
  }
}

export function emphasise(sheet: Sheet): void {
  placeAlarms(sheet);
  raiseEnds(sheet);
  for (const { isFailure, foldedInto, first, last } of sheet.findings) {
    if (!isFailure || foldedInto) continue;
    raiseNeighbours(sheet, last, 1, 6);
    raiseNeighbours(sheet, first, -1, 3);
  }
  if (sheet.options.query) raiseAnswers(sheet);
  if (!sheet.limits.showsAsides) return;
  for (let row = 0; row < sheet.size; row++) if (sheet.worths[row] === Worth.Aside) sheet.worths[row] = Worth.Context;
}
