// Reads a failure or a warning: its head, its message with the values, its place, quoted code and frames.
import type { Format } from "../../formats/schema.ts";
import { isDecoration, matchable, placeIn } from "../lines.ts";
import { capturesOf, type Rule } from "../rules.ts";
import { causeOf, type RootCause, rootCauseOf } from "./cause.ts";
import { codeFrameKind } from "./code-frame.ts";
import { type Draft, Precedence } from "./draft.ts";
import { type Frame, frameAt, isLibraryCode, markTrace } from "./stack-trace.ts";
import { unchangedRows } from "./value-diff.ts";

/** A failure, a warning or an item such as a planned change, with the rows that belong to it. */
export interface Finding {
  /** `doubted` is a line of a CI log that looks like an error, but is more likely something that a test logged. */
  severity: "failure" | "doubted" | "warning" | "item";
  /** What a gap's caption calls it. */
  label: string;
  format: Format;
  head: number;
  first: number;
  last: number;
  /** The row, such as a file's name, under which it stands. */
  heading?: number;
  name?: string;
  place?: string;
  /** The tool's own class for it, such as a lint rule. */
  kind?: string;
  /** What the head says beside the name and place. */
  headline: string;
  /** The other rows that say what went wrong. */
  messageRows: number[];
  /** The row of source that its message points at. */
  quote?: number;
  /** Where it was thrown, if that is not `place`. */
  origin?: string;
  frameCount: number;
  /** Its message without its own name and place. Findings are the same only if this is equal. */
  cause: string;
  /** The rest of a message that is too long to be shown whole. Findings that differ there are not the same either. */
  restRows: number[];
  root?: RootCause;
}

const MOST_NAME_LINES = 8;
const OPENING_LINES = 6;
const FEW_OPENING_LINES = 2;
const MOST_TELLING_LINES = 20;
const FEW_TELLING_LINES = 4;
/** Lines that carry the values or the reason, however far down they stand. */
const TELLING =
  /^\s*(?:E\s+)?(?:[-+](?![-+]{2})|> |\w+_test\.go:\d+: |(?:[Ee]xpected|[Rr]eceived|[Aa]ctual|[Gg]ot|[Ww]ant(?:ed)?|found|left|right)\b|Caused by|[\w.$]*(?:Error|Exception)\b)/;
const ONLY_A_PLACE = /^\s*(?:-->|❯|at:?|location:|╭─+|┌─+|,-|Location:)?\s*\S+:\d+(?::\d+)?[:'\]]?\s*\w*$/;
const BOILERPLATE =
  /^\s*(?:Traceback \(most recent call last\):|stack backtrace:|Stack Trace:|--- End of .* ---|[{}\]),]+|-{2,3}|\.{3})$/;
/** A message that would be the same whatever went wrong. */
const SAYS_NOTHING = /^[\w.: ]{0,60}(?:Error|Exception|[Ff]ail(?:ed|ure))[.!:]?$/;
const ROUTINE_LOG = /^.{0,60}\b(?:INFO|DEBUG|TRACE)\b/;
const ALARMING_LOG = /^.{0,60}\b(?:WARN(?:ING)?|ERROR|CRITICAL|FATAL)\b/;
/** pytest closes each call of a long traceback with its place. */
const END_OF_CALL = /^\S+\.py:\d+: ?$/;
const MARKED_AS_ERROR = /^\s*[×✖] /;

const isAtEnds = (rows: readonly number[], index: number, count: number): boolean =>
  index < count / 2 || index >= rows.length - count / 2;

function isAmidLookAlikes(texts: readonly string[], row: number): boolean {
  const [before, own, after] = [row - 1, row, row + 1].map((near) => matchable(texts[near] ?? "").replace(/\d+/g, ""));
  return own === before && own === after;
}

function markAside(draft: Draft, row: number): void {
  draft.mark(row, "aside", draft.limits.showsAsides ? "wanted" : "optional");
}

/** Marks what makes a failure long without explaining it: equal lines in a diff, and routine logs. Returns the rest. */
function markBulk(draft: Draft, rows: readonly number[]): number[] {
  const unchanged = unchangedRows(draft.texts, rows);
  const isRoutine = (row: number): boolean => ROUTINE_LOG.test(draft.texts[row] ?? "");
  return rows.filter((row) => {
    const isNear = unchanged.get(row);
    if (isNear) draft.mark(row, "detail", "wanted", 1);
    else if (isNear === false || (isRoutine(row) && isRoutine(row - 1) && isRoutine(row + 1)))
      draft.mark(row, "aside", draft.limits.showsAsides ? "wanted" : "hidden");
    else return true;
    return false;
  });
}

/** Where the format says which lines are the message, others count only above the trace, or else only the first few. */
function openingOf(
  { labels }: Draft,
  rows: readonly number[],
  { first, frameCount }: Finding,
  isDeclared: boolean,
): number[] {
  if (!isDeclared || !frameCount) return rows.slice(0, isDeclared ? FEW_OPENING_LINES : OPENING_LINES);
  let trace = first;
  while (!labels[trace]) trace++;
  return rows.filter((row) => row < trace).slice(0, OPENING_LINES);
}

/** The message is how the text opens, with the first and last of the lines that carry values. The rest is detail. */
function markText(draft: Draft, finding: Finding, textRows: readonly number[], rule: Rule): void {
  const rows = markBulk(draft, textRows);
  const declared = rows.filter((row) => rule.shows?.test(matchable(draft.texts[row])));
  const telling = rows.filter((row) => TELLING.test(draft.texts[row]));
  const message = new Set([
    ...openingOf(draft, rows, finding, declared.length > 0),
    ...declared.filter((_, index) => isAtEnds(declared, index, MOST_TELLING_LINES)),
    ...telling.filter((_, index) => isAtEnds(telling, index, declared.length ? FEW_TELLING_LINES : MOST_TELLING_LINES)),
  ]);
  const details = rows.filter((row) => !message.has(row));
  const alarms = details.filter((row) => ALARMING_LOG.test(draft.texts[row])).slice(-FEW_TELLING_LINES);
  const isDeclared = new Set(declared.slice(0, MOST_TELLING_LINES * 2));
  const isWanted = (row: number): boolean => draft.limits.showsAsides || alarms.includes(row) || isDeclared.has(row);
  for (const row of details) draft.mark(row, "detail", isWanted(row) ? "wanted" : "optional");
  for (const row of details.filter((row) => !isWanted(row) && isAmidLookAlikes(draft.texts, row)))
    draft.mark(row, "look-alike", "hidden");
  finding.messageRows = rows.filter((row) => message.has(row));
  finding.restRows = (declared.length ? declared : rows).filter((row) => !message.has(row));
  for (const [index, row] of finding.messageRows.entries())
    draft.mark(row, "message", "must", Precedence.Message + 0.5 / (index + 1));
  for (const [index, row] of declared.slice(0, MOST_TELLING_LINES / 2).entries())
    draft.priors[row] = Precedence.Message + 1 / (index + 1);
}

/** Marks the frames, quoted code and places around the head, and returns the other rows: the text. */
function markStructure(draft: Draft, finding: Finding, rule: Rule, lastOfName: number): number[] {
  const { texts } = draft;
  const textRows: number[] = [];
  let trace: Frame[] = [];
  let startOfCall = 0;
  const endTrace = (): void => {
    if (!trace.length) return;
    const { origin, entry } = markTrace(draft, trace);
    finding.place ??= entry;
    if (origin !== entry) finding.origin ??= origin;
    finding.frameCount += trace.length;
    trace = [];
  };

  for (let row = finding.first; row <= finding.last; row++) {
    if ((row >= finding.head && row <= lastOfName) || draft.kinds[row] === "blank") continue;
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
      for (const inner of textRows.splice(startOfCall)) markAside(draft, inner);
    if (isDeclared || place) startOfCall = textRows.length + Number(isDeclared);
    const quoted = isDeclared || (place && !finding.place) ? undefined : codeFrameKind(texts, row);
    // Only the first quote is of the fault itself. Later ones belong to notes.
    const isAside = quoted === "aside" || (quoted === "quote" && finding.quote !== undefined);
    if (isHidden || isAside || (!isDeclared && (isDecoration(text) || BOILERPLATE.test(text)))) markAside(draft, row);
    else if (quoted === "proposal") draft.mark(row, "detail", "wanted");
    else if (quoted === "quote") {
      finding.quote = row;
      draft.mark(row, "quote", "wanted", 1);
    } else if (!place) textRows.push(row);
    else if (finding.place && isLibraryCode(text)) markAside(draft, row);
    else {
      if (finding.place && text.startsWith(" ")) draft.mark(row, "frame", "optional");
      else draft.mark(row, "place", "must", Precedence.Message);
      finding.place ??= place;
    }
  }
  endTrace();
  return textRows;
}

/** Adds the rows that the name runs on over, and returns the last of them. */
function readName(draft: Draft, finding: Finding, { name_until }: Rule): number {
  const { head, last } = finding;
  if (!name_until || (finding.name && name_until.test(draft.texts[head]))) return head;
  const end = draft.texts
    .slice(head + 1, Math.min(last, head + MOST_NAME_LINES) + 1)
    .findIndex((text) => name_until.test(text));
  for (let row = head + 1; row <= head + end + 1; row++) {
    finding.name = `${finding.name ?? ""} ${draft.texts[row].trim()}`.trim().replace(/:$/, "");
    draft.mark(row, "message", "must", Precedence.Head);
    draft.link(head, row);
  }
  return head + end + 1;
}

/** A heading is shown above its findings, which then need not repeat it. One for another file is not theirs. */
function linkHeading(draft: Draft, finding: Finding, placeInHead?: string): void {
  if (finding.heading === undefined) return;
  const [heading, text] = [draft.texts[finding.heading], draft.texts[finding.head]];
  const file = placeInHead?.match(/^[^:(]*[A-Za-z]/)?.[0] ?? "";
  if (heading.includes(": In ") && !heading.startsWith(file) && finding.heading !== finding.head - 1)
    finding.heading = undefined;
  else draft.link(finding.head, finding.heading);
  if (heading === file && text === draft.part.lines.texts[finding.head])
    draft.extend(finding.head, { forms: [text.replace(`${file}:`, "")] });
}

/** Reads the finding that a rule opened, and marks its rows as a failure's. severity.ts lowers those that are less. */
export function readFinding(
  draft: Draft,
  rule: Rule,
  extent: Pick<Finding, "head" | "first" | "last" | "heading">,
): Finding {
  const { texts } = draft;
  const { head, first, last, heading } = extent;
  const { action, label = `${action}s` } = rule.spec;
  const text = matchable(texts[head]);
  const { name, kind, message, place = name ? undefined : placeIn(text) } = capturesOf(rule, text);
  const headline = message ?? (name ? "" : place ? texts[head].replace(place, "") : texts[head]);
  const finding: Finding = {
    severity: action as Finding["severity"],
    label,
    format: rule.format,
    head,
    first,
    last,
    heading,
    name: name?.trim(),
    place,
    kind,
    headline: headline.replace(/^[\s:-]+/, "") + (message === undefined ? "" : texts[head].slice(text.length)),
    messageRows: [],
    quote: undefined,
    origin: undefined,
    frameCount: 0,
    cause: "",
    restRows: [],
    root: undefined,
  };
  draft.labels.fill(undefined, first, last + 1);
  if (last > first) markText(draft, finding, markStructure(draft, finding, rule, readName(draft, finding, rule)), rule);
  draft.owners.fill(rule.format.name, first, last + 1);
  draft.mark(head, "head", "must", Precedence.Head);
  linkHeading(draft, finding, place);

  const { messageRows } = finding;
  if (!finding.headline && MARKED_AS_ERROR.test(texts[messageRows[0]] ?? "")) finding.severity = "failure";
  for (const row of messageRows) finding.place ??= placeIn(texts[row]);
  // Where the format says which lines are the message, the arguments and output around them are not the cause.
  const declared = messageRows.filter((row) => rule.shows?.test(matchable(texts[row])));
  finding.cause = causeOf(texts, finding, declared.length ? declared : messageRows);
  finding.root = rootCauseOf(finding.cause);
  // Bare assertions have one cause only if they are one statement.
  if (finding.frameCount && SAYS_NOTHING.test(finding.cause.slice(finding.cause.lastIndexOf("\n") + 1)))
    finding.origin ??= finding.place;
  return finding;
}
