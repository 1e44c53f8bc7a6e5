// Folds the lines that no rule knows. What is new stays a line, what repeats or looks alike is marked as such, and the
// odd one among look-alikes stays a line too. The score then decides between them.
import { findRepeats } from "../../kernel/index.ts";
import { hasTimestamp, isDecoration, matchable } from "../lines.ts";
import { revise } from "../unit.ts";
import type { Folding } from "./folding.ts";

const FEWEST_LOOK_ALIKES = 4;
/** Lines that differ in words fold only from this many on, where the run has not failed. They may be its results. */
const FEWEST_WORDY_LOOK_ALIKES = 12;
const LARGE_GROUP_SHARE = 0.25;
/** Up to this many lines that are like no other, amid many times as many that are, are too few to be noise. */
const FEW_ODD_LINES = 12;
const ROUTINE_PER_ODD_LINE = 20;
const MOST_ANOMALIES = 8;
const FEWEST_DUMPED_FRAMES = 50;
const FEWEST_COUNTED_LINES = 24;
/** How a tool tells what it is doing: `Parsing a.c`, `[copy] Created b`, a level of logging, or a command that it runs. */
const NARRATION =
  /^\s*(?:\[\w+\] )?(?:[A-Z][a-z]+ing|[Cc]reated|[Gg]enerated|DEBUG|INFO|TRACE) |^[a-z][\w+-]{1,12} -\w+ .* -\w/;
const GOOD_ENDING = /^\W*(?:BUILD SUCCE|Passed: +\d|\d+ (?:tests? )?passed)/;
const FEWEST_NARRATED_LINES = 60;
const CLOSING_LINES = 6;
const MOST_RECORD_LINES = 8;

const tokensOf = ({ marked }: Folding, rows: readonly number[]): number =>
  rows.reduce((sum, row) => sum + marked.part.lines.tokens[row], 0);

/** The rows that repeat an earlier one, alone or as part of a block. */
function repeatsAmong({ marked: { texts, part } }: Folding, rows: readonly number[]): Set<number> {
  // In a CI log, the last time that a line is printed is the closest to why the step ended.
  const at = (row: number): number => (part.job ? texts.length - 1 - row : row);
  const { firsts, blockSources } = findRepeats(part.job ? texts.toReversed() : texts);
  const counts = new Uint32Array(texts.length);
  for (const row of rows) counts[firsts[at(row)]]++;
  return new Set(
    rows.filter((row) => {
      const first = firsts[at(row)];
      return first !== at(row) && (blockSources[at(row)] >= 0 || firsts[at(row) - 1] === first || counts[first] > 3);
    }),
  );
}

/** Keeps the first and the unusual members of a group, and the last if the group is one run. */
function foldGroup({ units, marked, folds: { rarities } }: Folding, group: readonly number[]): void {
  const anomalies = group.filter((row) => rarities[row] > 0).sort((a, b) => rarities[b] - rarities[a]);
  const kept = new Set([group[0], ...anomalies.slice(0, MOST_ANOMALIES)]);
  if (group[group.length - 1] - group[0] === group.length - 1) kept.add(group[group.length - 1]);
  // A gap of many look-alikes means little without one of them.
  if (group.length > units.length * LARGE_GROUP_SHARE && !marked.part.job)
    revise(units, group[0], { tier: "wanted", prior: -1 });
  for (const row of group) if (!kept.has(row)) revise(units, row, { kind: "look-alike", label: "similar lines" });
}

/** Lines that differ only in numbers and ids fold first, and then those that differ in a word or a path. */
function foldLookAlikes(folding: Folding, rows: readonly number[]): void {
  const { alarms, part } = folding.marked;
  const { twins, templates } = folding.folds;
  const fewestWordy = part.options.exitCode ? FEWEST_LOOK_ALIKES : FEWEST_WORDY_LOOK_ALIKES;
  for (const [classes, fewest] of [
    [twins, FEWEST_LOOK_ALIKES],
    [templates, fewestWordy],
  ] as const) {
    const left = rows.filter((row) => folding.units[row].kind === "line");
    // An alarming line is never like a calm one.
    for (const group of Map.groupBy(left, (row) => classes[row] * 4 + alarms[row]).values())
      if (Math.max(group.length, part.lines.copies[group[0]]) >= fewest) foldGroup(folding, group);
  }
}

/** Whether the output reads as the log of a run. Anything else is prose or a listing, where any line may be the answer. */
function isRunLog(folding: Folding, rows: readonly number[]): boolean {
  const { part, texts, units, formats } = folding.marked;
  if (part.options.exitCode || !part.lines.isComplete) return true;
  const knownTools = new Set<string | undefined>(formats.map((format) => format.name));
  let [known, loose, frames] = [0, 0, 0];
  for (let row = 0; row < texts.length; row++) {
    if (knownTools.has(units[row].owner)) known++;
    if (units[row].label?.endsWith("frames")) frames++;
    if (texts[row]) loose += part.lines.tokens[row];
  }
  const isLong = rows.length >= FEWEST_NARRATED_LINES;
  const plain = rows.filter((row) => !hasTimestamp(texts[row]) && !(isLong && NARRATION.test(texts[row])));
  const endsWell = isLong && texts.slice(-CLOSING_LINES).some((text) => GOOD_ENDING.test(matchable(text)));
  return known >= 3 || endsWell || frames >= FEWEST_DUMPED_FRAMES || tokensOf(folding, plain) < loose * 0.65;
}

/** Whether most of the rows are a few lines over and over with other numbers. */
function isCounting({ folds: { twins } }: Folding, rows: readonly number[]): boolean {
  return rows.length >= FEWEST_COUNTED_LINES && new Set(rows.map((row) => twins[row])).size * 10 < rows.length;
}

function keepOddLines({ units, marked, folds }: Folding, rows: readonly number[]): void {
  const leaders = new Set(rows.flatMap((row) => (units[row].kind === "line" ? [] : folds.templates[row])));
  const isOdd = (row: number): boolean =>
    units[row].kind === "line" && (!leaders.has(folds.templates[row]) || folds.rarities[row] > 0);
  const odd = rows.filter((row) => units[row].tier === "optional" && isOdd(row));
  const { span } = marked.part;
  const routine = span[1] - span[0] - marked.texts.length + rows.length;
  if (odd.length > FEW_ODD_LINES || odd.length * ROUTINE_PER_ODD_LINE > routine) return;
  for (const row of odd) revise(units, row, { tier: "wanted" });
}

/** Where nothing else says why a run failed, the record that it repeats most may. Its lines are about equally common. */
function keepCommonestRecord({ units, marked, folds }: Folding, rows: readonly number[]): void {
  if (!marked.part.options.exitCode || marked.findings.length) return;
  const groups = [...Map.groupBy(rows, (row) => folds.templates[row]).values()];
  const most = groups.reduce((size, { length }) => Math.max(size, length), FEWEST_WORDY_LOOK_ALIKES);
  for (const [first] of groups.filter(({ length }) => length * 2 > most).slice(0, MOST_RECORD_LINES))
    if (units[first].kind === "line") revise(units, first, { tier: "wanted", prior: -1 });
}

/** `isLookUp`: a query singles out a few lines, so that a long text need not be complete. */
export function foldUnknownLines(folding: Folding, isLookUp: boolean): void {
  const { units, marked } = folding;
  const rows = [...marked.texts.keys()].filter((row) => units[row].kind === "line");
  if (!rows.length) return;
  const repeats = repeatsAmong(folding, rows);
  const fresh = rows.filter((row) => !repeats.has(row));
  const tokens = tokensOf(folding, rows);
  const isSearched = isLookUp && tokens > marked.limits.budget * 2;
  const isProse = !isSearched && !isRunLog(folding, rows) && !isCounting(folding, fresh);
  const staysWhole = isProse && tokens <= marked.limits.ceiling;
  if (!staysWhole || tokensOf(folding, fresh) * 3 < tokens)
    for (const row of repeats) revise(units, row, { kind: "repeat", label: "repeated lines" });
  if (!staysWhole) foldLookAlikes(folding, fresh);
  for (const row of rows) {
    if (units[row].kind !== "line") continue;
    // Of prose that is too long, the start says most.
    if (isProse) revise(units, row, { tier: staysWhole ? "complete" : "wanted", prior: -3 - row / rows.length });
    else if (isDecoration(marked.texts[row])) revise(units, row, { kind: "aside" });
  }
  if (marked.part.job) return;
  keepOddLines(folding, rows);
  keepCommonestRecord(folding, rows);
}
