// What test reports and diagnostics share: a head, a message with its values, a place, quoted code and frames.
import { isDecoration, matchable, placeIn, withoutVolatile } from "../../lines.ts";
import { capturesOf, type Rule } from "../../rules.ts";
import { type Finding, Role, type Sheet, Worth } from "../../sheet.ts";
import { codeFrameWorth } from "./code-frame.ts";
import { type Frame, frameAt, isLibraryCode, rateTrace } from "./stack-trace.ts";
import { unchangedRows } from "./value-diff.ts";

const MOST_NAME_LINES = 8;
const OPENING_LINES = 6;
const MOST_TELLING_LINES = 20;
const FEW_TELLING_LINES = 4;
const MOST_DETAIL_LINES = 18;
/** Lines that carry the values or the reason, however far down they stand. */
const TELLING =
  /^\s*(?:E\s+)?(?:[-+](?![-+]{2})|> |\w+_test\.go:\d+: |(?:[Ee]xpected|[Rr]eceived|[Aa]ctual|[Gg]ot|[Ww]ant|left|right)\b|Caused by|[\w.$]*(?:Error|Exception)\b)/;
const ONLY_A_PLACE = /^\s*(?:-->|❯|at:?|location:|╭─+|┌─+|,-|Location:)?\s*\S+:\d+(?::\d+)?[:'\]]?\s*\w*$/;
const BOILERPLATE =
  /^\s*(?:Traceback \(most recent call last\):|stack backtrace:|Stack Trace:|[{}\]),]+|-{2,3}|\.{3})$/;

/** A message that would be the same whatever went wrong. */
const SAYS_NOTHING = /^[\w.: ]{0,60}(?:Error|Exception|[Ff]ail(?:ed|ure))[.!:]?$/;

const ROUTINE_LOG = /^.{0,60}\b(?:INFO|DEBUG|TRACE)\b/;
const ALARMING_LOG = /^.{0,60}\b(?:WARN(?:ING)?|ERROR|CRITICAL|FATAL)\b/;
/** pytest closes each call of a long traceback with its place. */
const END_OF_CALL = /^\S+\.py:\d+: ?$/;

const MARKED_AS_ERROR = /^\s*[×✖] /;

type Extent = Pick<Finding, "head" | "first" | "last" | "heading">;

const isAmidTwins = ({ folds: { twins } }: Sheet, row: number): boolean =>
  twins[row] === twins[row - 1] && twins[row] === twins[row + 1];

const isAtEnds = (rows: readonly number[], index: number, count: number): boolean =>
  index < count / 2 || index >= rows.length - count / 2;

/** Rates what makes a failure long without explaining it: equal lines in a diff, and routine logs. Returns the rest. */
function rateBulk(sheet: Sheet, rows: readonly number[]): number[] {
  const unchanged = unchangedRows(sheet.texts, rows);
  return rows.filter((row) => {
    const isNear = unchanged.get(row);
    if (isNear !== undefined) sheet.rate(row, isNear ? Worth.Detail + 1 : Worth.Aside);
    else if (ROUTINE_LOG.test(sheet.texts[row]) && isAmidTwins(sheet, row))
      sheet.rate(row, Worth.Aside, "similar lines");
    else return true;
    return false;
  });
}

/** The message is how the text opens, with the first and last of the lines that carry values. The rest is detail. */
function rateText(sheet: Sheet, finding: Finding, textRows: readonly number[], rule: Rule): void {
  const rows = rateBulk(sheet, textRows);
  const declared = rows.filter((row) => rule.shows?.test(matchable(sheet.texts[row])));
  const telling = rows.filter((row) => TELLING.test(sheet.texts[row]));
  const message = new Set([
    ...rows.slice(0, OPENING_LINES),
    ...declared.filter((_, index) => isAtEnds(declared, index, MOST_TELLING_LINES)),
    ...telling.filter((_, index) => isAtEnds(telling, index, declared.length ? FEW_TELLING_LINES : MOST_TELLING_LINES)),
  ]);
  const details = rows.filter((row) => !message.has(row));
  const alarms = details.filter((row) => ALARMING_LOG.test(sheet.texts[row])).slice(-FEW_TELLING_LINES);
  details.forEach((row, index) => {
    const distance = alarms.includes(row) ? 0 : Math.min(index, (details.length - 1 - index) * 3);
    sheet.rate(row, distance < MOST_DETAIL_LINES ? Worth.Detail - 1 - distance / 2 : Worth.Aside);
  });
  finding.messageRows = rows.filter((row) => message.has(row));
  // Under a size limit, every failure's first line comes before any failure's second.
  for (const group of [finding.messageRows, declared.slice(0, MOST_TELLING_LINES / 2)]) {
    for (const [index, row] of group.entries())
      sheet.rate(row, Worth.Message + (group === finding.messageRows ? 1 : 2) / (index + 1));
  }
}

/** Rates the frames, quoted code and places around the head, and returns the other rows: the text. */
function rateStructure(sheet: Sheet, finding: Finding, rule: Rule, lastOfName: number): number[] {
  const { texts } = sheet;
  const textRows: number[] = [];
  let trace: Frame[] = [];
  let quotes = 0;
  let startOfCall = 0;
  const endTrace = (): void => {
    if (!trace.length) return;
    const { origin, entry } = rateTrace(sheet, trace);
    finding.place ??= entry;
    if (origin !== entry) finding.origin ??= origin;
    finding.frameCount += trace.length;
    trace = [];
  };

  for (let row = finding.first; row <= finding.last; row++) {
    if ((row >= finding.head && row <= lastOfName) || sheet.roles[row] === Role.Blank) continue;
    const text = matchable(texts[row]);
    const isDeclared = rule.shows?.test(text) ?? false;
    const isHidden = !isDeclared && (rule.hides?.test(text) ?? false);
    const frame = isDeclared ? undefined : frameAt(texts, row);
    if (frame) {
      frame.isLibrary ||= isHidden;
      row = frame.end = Math.min(frame.end, finding.last);
      trace.push(frame);
      continue;
    }
    endTrace();
    const place = !isDeclared && ONLY_A_PLACE.test(text) ? placeIn(text) : undefined;
    if (END_OF_CALL.test(text) && isLibraryCode(text))
      for (const inner of textRows.splice(startOfCall)) sheet.rate(inner, Worth.Aside);
    if (isDeclared || place) startOfCall = textRows.length + Number(isDeclared);
    const quoteWorth = isDeclared || (place && !finding.place) ? undefined : codeFrameWorth(texts, row);
    if (isHidden || (!isDeclared && (isDecoration(text) || BOILERPLATE.test(text)))) sheet.rate(row, Worth.Aside);
    // Only the first quote is of the fault itself; later ones belong to notes and suggestions.
    else if (quoteWorth === Worth.Detail) sheet.rate(row, quotes++ ? Worth.Aside : quoteWorth);
    else if (quoteWorth !== undefined && quoteWorth < Worth.Message) sheet.rate(row, quoteWorth);
    else if (!place) textRows.push(row);
    else if (finding.place && isLibraryCode(text)) sheet.rate(row, Worth.Aside);
    else {
      sheet.rate(row, finding.place && text.startsWith(" ") ? Worth.Detail : Worth.Message);
      finding.place ??= place;
    }
  }
  endTrace();
  return textRows;
}

/** Adds the rows that the name runs on over, and returns the last of them. */
function readName(sheet: Sheet, finding: Finding, { name_until }: Rule): number {
  const { head, last } = finding;
  if (!name_until || (finding.name && name_until.test(sheet.texts[head]))) return head;
  const end = sheet.texts
    .slice(head + 1, Math.min(last, head + MOST_NAME_LINES) + 1)
    .findIndex((text) => name_until.test(text));
  for (let row = head + 1; row <= head + end + 1; row++) {
    finding.name = `${finding.name ?? ""} ${sheet.texts[row].trim()}`.trim().replace(/:$/, "");
    sheet.rate(row, Worth.Failure);
    sheet.need(head, row);
  }
  return head + end + 1;
}

/** A heading is shown above its findings, which then need not repeat it. One for another file is not theirs. */
function linkHeading(sheet: Sheet, finding: Finding, placeInHead?: string): void {
  if (finding.heading === undefined) return;
  const [heading, text] = [sheet.texts[finding.heading], sheet.texts[finding.head]];
  const file = placeInHead?.match(/^[^:(]*[A-Za-z]/)?.[0] ?? "";
  if (heading.includes(": In ") && !heading.startsWith(file) && finding.heading !== finding.head - 1)
    finding.heading = undefined;
  else sheet.need(finding.head, finding.heading);
  if (heading === file && text === sheet.page.texts[finding.head])
    sheet.forms.set(finding.head, text.replace(`${file}:`, ""));
}

/** The rows' text without what differs between two findings of one cause. */
export function causeOf(sheet: Sheet, { headline, heading, name, place }: Finding, rows: readonly number[]): string {
  const ownFile = matchable(sheet.texts[heading ?? -1] ?? "").match(/\S+\.\w+/)?.[0];
  const own = [place, name, ownFile].filter((text): text is string => text !== undefined && text.length > 3);
  return [headline, ...rows.map((row) => sheet.texts[row].replace(/^[\s|~-]*\^[\s^~-]*/, ""))]
    .map((line) => own.reduce((rest, text) => rest.replace(text, ""), withoutVolatile(line)).replace(/\s+/g, " "))
    .filter(Boolean)
    .join("\n");
}

/** Reads the finding that a rule opened, and rates it as a failure. Folding lowers those that are less. */
export function readFinding(sheet: Sheet, rule: Rule, extent: Extent): Finding {
  const { head, first, last } = extent;
  const { action, label = `${action}s` } = rule.spec;
  const text = matchable(sheet.texts[head]);
  const { name, kind, message, place = name ? undefined : placeIn(text) } = capturesOf(rule, text);
  const headline = message ?? (name ? "" : place ? sheet.texts[head].replace(place, "") : sheet.texts[head]);
  const finding: Finding = {
    ...extent,
    isFailure: action === "failure",
    isItem: action === "item",
    label,
    format: rule.format,
    name: name?.trim(),
    place,
    kind,
    headline: headline.replace(/^[\s:-]+/, "") + (message === undefined ? "" : sheet.texts[head].slice(text.length)),
    messageRows: [],
    frameCount: 0,
    cause: "",
  };
  rateText(sheet, finding, rateStructure(sheet, finding, rule, readName(sheet, finding, rule)), rule);
  for (let row = first; row <= last; row++) {
    if (sheet.roles[row] !== Role.Blank) sheet.roles[row] = row === head ? Role.Head : Role.Body;
    sheet.owners[row] = rule.format.name;
  }
  sheet.rate(head, Worth.Failure);
  linkHeading(sheet, finding, place);
  const { messageRows } = finding;
  finding.isFailure ||= !finding.headline && MARKED_AS_ERROR.test(sheet.texts[messageRows[0]] ?? "");
  for (const row of messageRows) finding.place ??= placeIn(sheet.texts[row]);
  // Where the format says which lines are the message, the arguments and output around them are not the cause.
  const telling = finding.isFailure ? messageRows.filter((row) => rule.shows?.test(matchable(sheet.texts[row]))) : [];
  finding.cause = causeOf(sheet, finding, telling.length ? telling : messageRows);
  // Bare assertions have one cause only if they are one statement.
  if (finding.frameCount && SAYS_NOTHING.test(finding.cause.slice(finding.cause.lastIndexOf("\n") + 1)))
    finding.origin ??= finding.place;
  return finding;
}
