// Chooses the context within a failing step. The reader of a red build cannot ask for more as cheaply as an agent
// can, so the budget goes to the step's end and to its failures in full, and not to a sample of all that it printed.
import { GENERIC } from "../formats.ts";
import { indentOf, matchable } from "../lines.ts";
import { type Finding, Role, type Sheet, Worth } from "../sheet.ts";
import { BASELINE } from "./baseline.ts";
import { CI } from "./index.ts";

const ENDING_ROWS = 50;
const LAST_WORDS = 4;
/** How much less each row before a step's end is worth than the one after it. */
const FADE = 0.8;
/** The rows that may go with a line that plainly tells of a failure, and with one that only has such a word. */
const LONG_REACH = 40;
const SHORT_REACH = 8;
const MOST_LISTED_AGAIN = 5;
/** Of the budget, what lines that only look like errors may take before they have to compete for it. */
const LOGGED_ERRORS_SHARE = 0.4;
/** Words of failure that are no part of a name such as `error.js` or `fail-fast`, and count no zero. */
const FAILING =
  /(?<![\w/.-]|\b(?:0|no|without) )(?:fail(?:ed|ures?|ing|s)?|errors?|fatal|abort(?:ed|ing)|crashed|killed|timed out|exception)(?![\w/-]|\.\w|[:=] ?0\b)/i;
/** A test's name may speak of failure too, but not in capitals, by a mark or in its first words. */
const PLAINLY_FAILING =
  /(?<![\w-])(?:FAIL(?:ED|URES?)?|ERRORS?)(?![\w-]|[:=] ?0\b)|^.{0,12}[❌✖✗✘]|^\s*(?:\d+\)|\[-\]) \S|^\W*(?:\w+ ){0,2}(?:[Ff]ail(?:ed|ures?)|Errors?|[Ff]atal|Could not|Cannot|Unable to)\b(?![:=] ?0\b)|\bfailed(?: (?:on|at|with|in|to) |[.:!]?$)/;

/** Without the rows of another job that stand between them. */
function rowsOf({ owners }: Sheet, { first, last }: Finding): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index).filter((row) => owners[row] !== CI);
}

/** From 0 at the first of the rows to 1 at the last. */
const progressOf = (rows: readonly number[], row: number): number =>
  (row - rows[0]) / (rows[rows.length - 1] - rows[0] + 1);

/**
 * A line that only looks like an error is often one that a passing test logs. Where a tool has reported its own
 * failures, or where there are too many to read, such lines compete for the budget, the latest first.
 */
export function doubtLoggedErrors(
  sheet: Sheet,
  rows: readonly number[],
  findings: Finding[],
  hasFailed: boolean,
): void {
  const failures = findings.filter(({ isFailure }) => isFailure);
  const hasReport = failures.some(({ format, name }) => format.shape === "test-report" && name);
  const loose = failures.filter(({ format, name }) => !hasFailed || (format.name === GENERIC && !name));
  let room = hasFailed && !hasReport ? sheet.limits.budget * LOGGED_ERRORS_SHARE : 0;
  for (const finding of loose.toReversed()) {
    for (const row of rowsOf(sheet, finding)) if (sheet.worths[row] >= Worth.Listed) room -= sheet.page.tokens[row];
    if (room > 0) continue;
    const worth = (hasReport ? Worth.Rare - 6 : Worth.Alarming) + 4 * progressOf(rows, finding.head);
    Object.assign(finding, { isFailure: false, label: "error lines" });
    for (const row of rowsOf(sheet, finding)) {
      sheet.worths[row] = Math.min(sheet.worths[row], row === finding.head ? worth : worth - 6);
      if (row !== finding.head) sheet.need(row, finding.head);
    }
  }
}

/** Quoted code, frames and captured output, which the usual digest leaves for a second request. */
export function raiseFailuresInFull(sheet: Sheet, findings: readonly Finding[]): void {
  for (const finding of findings.filter(({ isFailure, foldedInto }) => isFailure && !foldedInto)) {
    for (const row of rowsOf(sheet, finding)) {
      const worth = sheet.worths[row];
      if (sheet.roles[row] === Role.Blank || worth >= Worth.Listed) continue;
      const fade = Math.min(row - finding.first, (finding.last - row) * 3, 60) / 4;
      if (worth >= Worth.Floor) sheet.raise(row, Worth.Warning + 4 - fade);
      else sheet.raise(row, (worth === Worth.Aside ? Worth.Warning - 4 : Worth.Detail) - fade);
    }
  }
}

/** A runner's closing list has each failed test in the form that runs it again. */
export function raiseClosingList(sheet: Sheet, findings: readonly Finding[]): void {
  const list = findings.filter(
    ({ isRestatement, name, head, foldedInto }) => isRestatement && name && head > (foldedInto?.last ?? 0),
  );
  for (const { head } of list.slice(0, MOST_LISTED_AGAIN)) sheet.raise(head, Worth.Listed - 2);
}

/** In a step too long to show, ordinary lines from its middle are only confetti. So are warnings, beside failures. */
export function dropScatteredRows(sheet: Sheet, rows: readonly number[], findings: readonly Finding[]): void {
  const { worths } = sheet;
  const tokens = rows.reduce((sum, row) => sum + (worths[row] >= Worth.Floor ? sheet.page.tokens[row] : 0), 0);
  if (tokens <= sheet.limits.budget / 2) return;
  const isExplained = findings.some(({ isFailure }) => isFailure);
  for (const row of rows) {
    if (!sheet.isLoose(row) || worths[row] > Worth.Alarming + 5 || sheet.relevance[row]) continue;
    const isFrame = sheet.labels[row]?.endsWith("frames");
    // An odd or alarming line is a lead only while there is no better one.
    const isLead = !isFrame && worths[row] >= Worth.Rare;
    worths[row] = Math.min(worths[row], !isLead ? Worth.Aside : isExplained ? Worth.Context : Worth.Rare);
  }
  if (!isExplained) return;
  for (const { head, isFailure, isItem } of findings) {
    if (!isFailure && !isItem && worths[head] === Worth.Warning) worths[head] = Worth.Context;
  }
}

/** Raises the lines around a head, each a little less than the one nearer to it. */
function raiseAround(sheet: Sheet, head: number, worth: number, reach: number): void {
  const { texts, roles } = sheet;
  for (let before = 1; before <= reach / 5; before++) {
    if (sheet.isLoose(head - before)) sheet.raise(head - before, worth - 10 - 2 * before);
    else if (roles[head - before] !== Role.Blank) break;
  }
  for (let row = head + 1, count = 0; count < reach && row < sheet.size; row++) {
    if (roles[row] === Role.Blank) continue;
    const isFinding = roles[row] === Role.Head || roles[row] === Role.Body;
    if (!sheet.isLoose(row) && !isFinding) break;
    if (isFinding && sheet.worths[row] === Worth.Repeat) break;
    const isUnder = count === 0 || indentOf(texts[row]) > indentOf(texts[head]);
    count += isUnder ? 1 : 2;
    sheet.raise(row, Math.max(worth - (isUnder ? 1 : 8) - count * FADE, Worth.Floor));
  }
}

/** A tool that no rule knows tells of a failure in its own words, and the lines around those go on with it. */
export function raiseUnknownFailures(sheet: Sheet, rows: readonly number[]): void {
  const { texts, worths, roles } = sheet;
  const isPlain = (row: number): boolean => PLAINLY_FAILING.test(matchable(texts[row]));
  const heads = rows.filter((row) => {
    if (roles[row] === Role.Head) return worths[row] > Worth.Unknown && worths[row] !== Worth.Warning;
    return sheet.isLoose(row) && worths[row] >= Worth.Aside && (isPlain(row) || FAILING.test(matchable(texts[row])));
  });
  for (const group of Map.groupBy(heads, (row) => sheet.folds.templates[row]).values()) {
    // A line that comes many times over is more likely routine.
    const penalty = Math.min(Math.log2(group.length) * 2, 10);
    for (const head of group) {
      const isSure = worths[head] >= Worth.Listed || (roles[head] !== Role.Head && isPlain(head));
      const base = isSure
        ? Worth.Warning
        : roles[head] === Role.Head
          ? Math.min(worths[head], Worth.Alarming)
          : Worth.Detail;
      const worth = base + 6 * progressOf(rows, head) - (head === group[0] ? penalty / 4 : penalty);
      sheet.raise(head, worth);
      raiseAround(sheet, head, worth, isSure || roles[head] === Role.Head ? LONG_REACH : SHORT_REACH);
    }
  }
}

/** The last of the rows is raised to `top`, and each before it to a little less. */
export function raiseEnding(sheet: Sheet, rows: readonly number[], top: number): void {
  const isUsersNoise = (row: number): boolean => sheet.owners[row] === BASELINE || sheet.isFiltered(row);
  let distance = 0;
  for (const row of rows.toReversed()) {
    const role = sheet.roles[row];
    if (role === Role.Blank || (distance > 0 && sheet.texts[row] === sheet.texts[row - 1])) continue;
    const isNoise = role === Role.Noise || role === Role.Pass;
    const isRepeat = sheet.worths[row] < Worth.Aside;
    if (isRepeat && distance > ENDING_ROWS / 2) distance += 0.25;
    else if (!isNoise) sheet.raise(row, top - distance++ * FADE - (isRepeat ? 20 : 0));
    // Where a step hangs or is killed, its last lines say what it was doing.
    else if (distance < LAST_WORDS && !isUsersNoise(row)) sheet.raise(row, top - 20 - distance++);
    else distance += 0.1;
    if (distance > ENDING_ROWS) break;
  }
}
