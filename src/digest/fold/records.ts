// A line that stands out is shown with what says whose it is: its title, what it is indented under, or its record.
import { Alarm } from "../alarms.ts";
import { GENERIC } from "../formats.ts";
import { hasTimestamp, indentOf } from "../lines.ts";
import { isLoose, link, revise, type Unit } from "../unit.ts";
import type { Folding } from "./folding.ts";

const MOST_PLACED_LINES = 40;
const MOST_ROWS_TO_ANCESTOR = 2000;
const LONGEST_RECORD = 12;
const LAST_STEPS = 3;
const IDENTIFIER = /^\s*(?:- )?"?(?:_?id|name|key|uid|\w+(?:_id|Id))"?: /;

const ONLY_A_PLACE = /^\s*(?:(?:\w+:|at|in|-->|@) +)?[\w./\\@-]+\.\w+:\d+(?::\d+)?$/;

const isFolded = (unit: Unit | undefined): boolean => unit?.kind === "look-alike" || unit?.kind === "repeat";
const depthOf = (text: string): number => text.search(/[^\s│├└─┬|`+\\-]/);

/** Links a row to those that it is indented under, as in a tree, YAML or a test report, and to its record's id. */
function linkAncestors({ units, marked: { texts } }: Folding, row: number): void {
  const own = depthOf(texts[row]);
  for (let above = row - 1, depth = own; above >= Math.max(0, row - MOST_ROWS_TO_ANCESTOR) && depth > 0; above--) {
    const next = depthOf(texts[above]);
    if (next < 0 || next > depth) continue;
    if (next < depth || IDENTIFIER.test(texts[above])) link(units, row, above);
    depth = next;
  }
}

/** Where records of a few lines follow one another, links a row to the rest of its own. */
function linkRecord({ units, folds: { templates }, marked: { texts } }: Folding, row: number): void {
  if (hasTimestamp(texts[row])) return;
  const isRepeatOf = (at: number, period: number): boolean =>
    isLoose(units[at]) && templates[at] === templates[at - period];
  for (let period = 2; period <= LONGEST_RECORD && period * 2 < row; period++) {
    const before = Array.from({ length: period }, (_, index) => row - 1 - index);
    if (!before.every((at) => isRepeatOf(at, period)) || before.every((at) => isRepeatOf(at, 1))) continue;
    // A record starts at the kind of line with which the whole run of them did.
    let start = row - 1;
    while (isRepeatOf(start, period) || isRepeatOf(start - 1, period)) start--;
    const first = row - ((row - start - 1) % period);
    for (let at = first; at < first + period; at++) if (at !== row && isLoose(units[at])) link(units, row, at);
    return;
  }
}

/**
 * An indented row would seem part of the last one shown, so it brings its title. A title brings the first place under
 * it, and one with a colon brings its row.
 */
function linkTitles({ units, marked: { texts } }: Folding): void {
  let title: number | undefined;
  let isPlaced = false;
  for (let row = 0; row < texts.length; row++) {
    if (!isLoose(units[row])) title = undefined;
    else if (title !== undefined && !isPlaced && row - title < LONGEST_RECORD && ONLY_A_PLACE.test(texts[row])) {
      link(units, title, row);
      isPlaced = true;
    } else if (indentOf(texts[row]) === 0) [title, isPlaced] = [row, false];
    else if (title !== undefined && units[row].kind === "line") {
      if (title === row - 1 || units[title].kind === "repeat") link(units, row, title);
      if (title === row - 1 && texts[title].endsWith(":") && units[row + 1]?.kind !== "look-alike")
        link(units, title, row);
    }
  }
}

/** A run that repeats a few steps for each item says in the last of each which item it stopped at. */
function keepLastSteps({ units, folds: { templates } }: Folding, failure: number): void {
  const seen = new Set<number>();
  for (let row = failure - 1; row >= Math.max(failure - LONGEST_RECORD, 0) && seen.size < LAST_STEPS; row--) {
    if (isFolded(units[row]) && !seen.has(templates[row])) revise(units, row, { tier: "wanted" });
    if (units[row].kind !== "blank") seen.add(templates[row]);
  }
}

export function linkContext(folding: Folding, answers: readonly number[]): void {
  const { units, marked, foldedInto } = folding;
  const { findings, texts, alarms, part } = marked;
  linkTitles(folding);
  const unnamed = findings.filter(
    (finding) =>
      finding.severity === "failure" && !finding.name && !foldedInto.has(finding) && finding.format.name === GENERIC,
  );
  for (const { head } of unnamed.slice(0, MOST_PLACED_LINES)) {
    // Each test's title may look like every other's.
    const above = head - (units[head - 1]?.kind === "blank" ? 2 : 1);
    const isTitle =
      units[above]?.kind === "look-alike" || (units[above]?.kind === "line" && /^\w+$/.test(texts[above]));
    if (isTitle && !hasTimestamp(texts[above])) revise(units, above, { tier: "wanted" });
    linkAncestors(folding, head);
  }
  if (part.options.exitCode && !part.job && unnamed.length && unnamed[0] === findings[0])
    keepLastSteps(folding, unnamed[0].first);
  // An odd line is one that stays a line amid those that fold.
  const isOdd = (row: number): boolean =>
    isFolded(units[row - 1]) && isFolded(units[row - 2]) && (isFolded(units[row + 1]) || isFolded(units[row + 2]));
  const standsOut = (row: number): boolean =>
    units[row].kind === "line" && (alarms[row] >= Alarm.Failing || isOdd(row));
  const rows = part.job ? [] : [...texts.keys()].filter(standsOut);
  for (const row of [...answers.slice(0, MOST_PLACED_LINES), ...rows.slice(0, MOST_PLACED_LINES)]) {
    linkAncestors(folding, row);
    if (isLoose(units[row])) linkRecord(folding, row);
  }
}
