// Where a failure or a warning starts and ends.

import { GENERIC } from "../../formats.ts";
import { hasTimestamp, indentOf, matchable } from "../../lines.ts";
import type { RowRules } from "../../match.ts";
import { capturesOf, opensFinding, type Rule } from "../../rules.ts";
import { Role, type Sheet } from "../../sheet.ts";
import { isInCodeFrame } from "./code-frame.ts";
import { frameAt } from "./stack-trace.ts";

const MOST_ROWS_BEFORE = 200;
const CONTINUATION =
  /^\s*(?:(?:[Ee]xpected|[Rr]eceived|[Aa]ctual|[Gg]ot|[Ww]ant|[Ff]ound|left|right|note|help|[Hh]int|HINT|DETAIL|LINE \d+|[Cc]ause|[Rr]eason|[Dd]iff|Value of|Which is)\b.{0,12}:|Caused by|stack backtrace:|goroutine \d+ |\[signal |-->|= (?:note|help)|[-+] ?\S|@@ )|^\S+:\d+(?::\d+)?: +note:/;
const EXCEPTION = /^\s*(?:[\w$]+\.)*\w*(?:Error|Exception|Failure)\w*(?::|$)/;
const PLACED = /^\s*\S+\.\w+:\d+: /;
const PYTHON_TRACEBACK = /Traceback \(most recent call last\):$/;

const isGeneric = (rule: Rule): boolean => rule.format.name === GENERIC;

function declaredEnd({ texts, roles }: Sheet, head: number, rule: Rule, rowRules: RowRules): number {
  let [row, lastText] = [head + 1, head];
  for (; row < texts.length && roles[row] !== Role.Structured && !rule.until?.test(matchable(texts[row])); row++) {
    const other = rowRules[row];
    if (other?.format === rule.format && (other.spec === rule.spec || other.spec.action === "summary")) break;
    if (roles[row] === Role.Blank) continue;
    // An indented report may put its message at the margin, but what stands there after its trace is another's.
    if (indentOf(texts[row]) === 0 && indentOf(texts[head]) > 0 && frameAt(texts, lastText)) break;
    lastText = row;
  }
  return row - 1;
}

/** Without an `until`, a finding runs as far as its lines are indented under it or read as its details. */
function impliedEnd({ texts, roles }: Sheet, head: number, rule: Rule, rowRules: RowRules): number {
  const indent = indentOf(texts[head]);
  let awaitsException = PYTHON_TRACEBACK.test(texts[head]);
  const isLog = hasTimestamp(texts[head]);
  let last = head;
  for (let row = head + 1; row < texts.length && row - last <= 3 && roles[row] !== Role.Structured; row++) {
    if (roles[row] === Role.Blank) continue;
    const text = matchable(texts[row]);
    const other = rowRules[row];
    if (other && (other.spec.action === "pass" || (!isGeneric(other) && other.spec.action !== "clip"))) break;
    const isIndented = indentOf(text) > indent;
    const isAdjacent = row === last + 1;
    if (other?.before || (other?.spec.action === "summary" && !isAdjacent)) break;
    const frame = frameAt(texts, row);
    if (frame) row = frame.end;
    else if (PYTHON_TRACEBACK.test(text) && last === head && isAdjacent) awaitsException = true;
    else if (awaitsException && !isIndented) awaitsException = false;
    else if (!isIndented || (!isAdjacent && last === head && other)) {
      const isReason =
        (EXCEPTION.test(text) && !EXCEPTION.test(texts[head])) ||
        (isGeneric(rule) && PLACED.test(text) && Boolean(capturesOf(rule, matchable(texts[head])).name));
      const explainsHead = last === head && isAdjacent && isReason;
      const isQuote = isInCodeFrame(text) || (isAdjacent && !other && isInCodeFrame(matchable(texts[row + 1] ?? "")));
      const isDetail = CONTINUATION.test(text) && (!opensFinding(other) || text.includes("Caused by"));
      if ((!explainsHead && !isQuote && !isDetail) || (isLog && hasTimestamp(text.slice(0, 30)))) break;
    } else if (other?.spec === rule.spec && !EXCEPTION.test(text)) break;
    last = row;
  }
  return last;
}

/** What generic rules made of the lines before the head gives way to the format's own reading. */
function declaredStart({ texts, roles, owners }: Sheet, head: number, rule: Rule): number {
  const isFree = (row: number): boolean =>
    roles[row] === Role.Unknown ||
    roles[row] === Role.Blank ||
    roles[row] === Role.Context ||
    (owners[row] === GENERIC && roles[row] !== Role.Pass);
  let row = head - 1;
  while (row >= 0 && head - row <= MOST_ROWS_BEFORE && isFree(row) && !rule.since?.test(matchable(texts[row]))) row--;
  return row + 1;
}

export function findingExtent(
  sheet: Sheet,
  head: number,
  rule: Rule,
  rowRules: RowRules,
): [first: number, last: number] {
  const last = (rule.until ? declaredEnd : impliedEnd)(sheet, head, rule, rowRules);
  return [rule.since ? declaredStart(sheet, head, rule) : head, last];
}
