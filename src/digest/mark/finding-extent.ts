// Where a failure or a warning starts and ends.

import { GENERIC } from "../formats.ts";
import { hasTimestamp, indentOf, matchable } from "../lines.ts";
import { capturesOf, opensFinding, type Rule } from "../rules.ts";
import { isInCodeFrame } from "./code-frame.ts";
import type { Draft } from "./draft.ts";
import type { RowRules } from "./match.ts";
import { frameAt } from "./stack-trace.ts";

const MOST_ROWS_BEFORE = 200;
const CONTINUATION =
  /^\s*(?:(?:[Ee]xpected|[Rr]eceived|[Aa]ctual|[Gg]ot|[Ww]ant|[Ff]ound|left|right|note|help|[Hh]int|HINT|DETAIL|LINE \d+|[Cc]ause|[Rr]eason|[Dd]iff|Value of|Which is)\b.{0,12}:|Caused by|stack backtrace:|goroutine \d+ |\[signal |-->|= (?:note|help)|[-+] ?\S|@@ )|^\S+:\d+(?::\d+)?: +note:/;
const EXCEPTION = /^\s*(?:[\w$]+\.)*\w*(?:Error|Exception|Failure)\w*(?::|$)/;
const PLACED = /^\s*\S+\.\w+:\d+: /;
const PYTHON_TRACEBACK = /Traceback \(most recent call last\):$/;

const isGeneric = (rule: Rule): boolean => rule.format.name === GENERIC;

/** A finding does not run on into a list, into another source's lines, or into another step of a CI job. */
function isOpen(draft: Draft, row: number): boolean {
  const { headings, job } = draft.part;
  const isSameSource = headings?.[row] === headings?.[row - 1] && job?.steps[row] === job?.steps[row - 1];
  return row < draft.size && isSameSource && !draft.isClaimed(row);
}

function declaredEnd(draft: Draft, head: number, rule: Rule, rowRules: RowRules): number {
  const { texts, kinds } = draft;
  let [row, lastText] = [head + 1, head];
  for (; isOpen(draft, row) && !rule.until?.test(matchable(texts[row])); row++) {
    const other = rowRules[row];
    if (other?.format === rule.format && (other.spec === rule.spec || other.spec.action === "summary")) break;
    if (kinds[row] === "blank") continue;
    // An indented report may put its message at the margin, but what stands there after its trace is another's.
    if (indentOf(texts[row]) === 0 && indentOf(texts[head]) > 0 && frameAt(texts, lastText)) break;
    lastText = row;
  }
  return row - 1;
}

/** Without an `until`, a finding runs as far as its lines are indented under it or read as its details. */
function impliedEnd(draft: Draft, head: number, rule: Rule, rowRules: RowRules): number {
  const { texts, kinds } = draft;
  const indent = indentOf(texts[head]);
  let awaitsException = PYTHON_TRACEBACK.test(texts[head]);
  const isLog = hasTimestamp(texts[head]);
  let last = head;
  for (let row = head + 1; row - last <= 3 && isOpen(draft, row); row++) {
    if (kinds[row] === "blank") continue;
    const text = matchable(texts[row]);
    const other = rowRules[row];
    if (other && (other.spec.action === "pass" || (!isGeneric(other) && other.spec.action !== "clip"))) break;
    const isIndented = indentOf(text) > indent;
    const isAdjacent = row === last + 1;
    if (other?.before || (other?.spec.action === "summary" && !isAdjacent)) break;
    // In a table of findings, such as `9 | ERROR | …`, the next row only looks like quoted source.
    if (other?.spec === rule.spec && isInCodeFrame(matchable(texts[head]))) break;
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
function declaredStart({ texts, kinds, owners, part }: Draft, head: number, rule: Rule): number {
  const isFree = (row: number): boolean =>
    kinds[row] === "line" ||
    kinds[row] === "blank" ||
    kinds[row] === "context" ||
    (owners[row] === GENERIC && kinds[row] !== "pass");
  let row = head - 1;
  while (
    head - row <= MOST_ROWS_BEFORE &&
    isFree(row) &&
    !part.job?.roles[row] &&
    !rule.since?.test(matchable(texts[row]))
  )
    row--;
  return row + 1;
}

export function findingExtent(
  draft: Draft,
  head: number,
  rule: Rule,
  rowRules: RowRules,
): [first: number, last: number] {
  const last = (rule.until ? declaredEnd : impliedEnd)(draft, head, rule, rowRules);
  return [rule.since ? declaredStart(draft, head, rule) : head, last];
}
