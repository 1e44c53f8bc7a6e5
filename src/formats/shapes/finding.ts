// What test reports and diagnostics share: a head, a message with its values, a place, quoted code and frames.
import { isDecoration, matchable, placeIn, withoutVolatile } from "../../digest/lines.ts";
import { capturesOf, type Rule } from "../../digest/rules.ts";
import { type Finding, Role, type Sheet, Worth } from "../../digest/sheet.ts";
import { codeFrameWorth } from "./code-frame.ts";
import { type Frame, frameAt, rateTrace } from "./stack-trace.ts";

const OPENING_LINES = 6;
const MOST_MESSAGE_LINES = 20;
const MOST_DETAIL_LINES = 24;
/** Lines that carry the values or the reason, however far down they stand. */
const TELLING =
  /^\s*(?:E\s+)?(?:[-+](?![-+]{2})|(?:[Ee]xpected|[Rr]eceived|[Aa]ctual|[Gg]ot|[Ww]ant|left|right)\b|Caused by|[\w.$]*(?:Error|Exception)\b)/;
const ONLY_A_PLACE = /^\s*(?:-->|❯|at:?|location:|╭─+|┌─+)?\s*\S+:\d+(?::\d+)?[:']?\s*\w*$/;
const BOILERPLATE =
  /^\s*(?:Traceback \(most recent call last\):|stack backtrace:|Stack Trace:|[{}\]),]+|-{2,3}|\.{3})$/;

type Extent = Pick<Finding, "head" | "first" | "last" | "heading">;

/** Rates the rows around the head, and collects the message and the frames' places. */
function rateBody(sheet: Sheet, finding: Finding, rule: Rule): void {
  const { texts } = sheet;
  const { messageRows } = finding;
  let trace: Frame[] = [];
  let [details, quotes] = [0, 0];
  const endTrace = (): void => {
    if (!trace.length) return;
    const { origin, entry } = rateTrace(sheet, trace);
    finding.place ??= entry;
    if (origin !== entry) finding.origin ??= origin;
    finding.frameCount += trace.length;
    trace = [];
  };

  for (let row = finding.first; row <= finding.last; row++) {
    if (row === finding.head || sheet.roles[row] === Role.Blank) continue;
    const text = matchable(texts[row]);
    const isShown = rule.shows?.test(text) ?? false;
    const frame = isShown ? undefined : frameAt(texts, row);
    if (frame) {
      frame.end = Math.min(frame.end, finding.last);
      trace.push(frame);
      row = frame.end;
      continue;
    }
    endTrace();
    if (!isShown && (rule.hides?.test(text) || isDecoration(text) || BOILERPLATE.test(text))) {
      sheet.rate(row, Worth.Aside);
      continue;
    }
    let worth = isShown ? undefined : codeFrameWorth(texts, row);
    // Only the first quote is of the fault itself; later ones belong to notes and suggestions.
    if (worth === Worth.Detail && quotes++ > 0) worth = Worth.Aside;
    if (worth === undefined && ONLY_A_PLACE.test(text) && placeIn(text)) {
      sheet.rate(row, finding.place && !isShown ? Worth.Detail : Worth.Message);
      finding.place ??= placeIn(text);
      continue;
    }
    const room = isShown || TELLING.test(text) ? MOST_MESSAGE_LINES : OPENING_LINES;
    if ((worth === undefined || worth === Worth.Message) && messageRows.length < room) {
      worth = Worth.Message + 1 / messageRows.push(row);
    } else if (worth === undefined || worth === Worth.Message) {
      const isNearEnd = finding.last - row < 3;
      worth = details++ < MOST_DETAIL_LINES || isNearEnd ? Worth.Detail - 1 - Math.min(details, 20) / 2 : Worth.Aside;
    }
    sheet.rate(row, worth);
  }
  endTrace();
}

/** A warning costs its head and place, and its first words if the head has none. The rest is detail. */
function lowerToWarning(sheet: Sheet, finding: Finding): void {
  const { head, first, last, messageRows, place } = finding;
  for (let row = first; row <= last; row++) {
    const isPlace = place !== undefined && sheet.worths[row] === Worth.Message && sheet.texts[row].includes(place);
    if (isPlace || (row === messageRows[0] && !finding.headline)) sheet.need(head, row);
    sheet.worths[row] =
      row === messageRows[0] || row === messageRows[1] ? Worth.Context : Math.min(sheet.worths[row], Worth.Aside);
    if (row !== head) sheet.need(row, head);
  }
  sheet.rate(head, Worth.Warning);
}

/** Reads and rates the finding that a rule opened. */
export function readFinding(sheet: Sheet, rule: Rule, extent: Extent): Finding {
  const { head, first, last, heading } = extent;
  const text = matchable(sheet.texts[head]);
  const { name, kind, message, place = name ? undefined : placeIn(text) } = capturesOf(rule, text);
  const headline = message ?? (name ? "" : place ? sheet.texts[head].replace(place, "") : sheet.texts[head]);
  const finding: Finding = {
    ...extent,
    isFailure: rule.spec.action === "failure",
    format: rule.format,
    name: name?.trim(),
    place,
    kind,
    headline: headline.replace(/^[\s:-]+/, ""),
    messageRows: [],
    frameCount: 0,
    cause: "",
  };
  rateBody(sheet, finding, rule);
  for (let row = first; row <= last; row++) {
    if (sheet.roles[row] !== Role.Blank) sheet.roles[row] = row === head ? Role.Head : Role.Body;
    sheet.owners[row] = rule.format.name;
  }
  if (heading !== undefined) sheet.need(head, heading);
  if (finding.isFailure) sheet.rate(head, Worth.Failure);
  else lowerToWarning(sheet, finding);

  const said = finding.messageRows.slice(0, finding.isFailure ? undefined : Number(!finding.headline));
  const lines = said.map((row) => sheet.texts[row].replace(/^[\s|^~-]*\^[\s^~-]*/, ""));
  finding.place ??= said.map((row) => placeIn(sheet.texts[row])).find(Boolean);
  const withoutOwn = (line: string): string => withoutVolatile(line).replace(finding.place ?? "", "");
  finding.cause = [finding.headline, ...lines].map(withoutOwn).filter(Boolean).join("\n");
  return finding;
}
