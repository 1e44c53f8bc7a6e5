// The source that compilers and test runners quote beside a message.
import { matchable } from "../../lines.ts";
import { Worth } from "../../sheet.ts";

const QUOTED_LINE = /^%?\s*(?:[>✖×]\s*)?\d+(?: +\d+)? *(?:[|│┃]|[-+~] |[-+~]$)/;
const MARKED_LINE = /^\s*[>✖×]/;
const GUTTER = /^%?\s*(?:[|│┃·╵╷]|[╭╰┌└]|:(?: |$)|`-{3}|\.\.\.(?:$|\s+[|:]))/;
const UNDERLINE = /^[\s|│┃·]*[\^~][\s^~-]*$/;
const POINTER = /^%?[\s|│┃·╵:]*(?:[\^~─┬╰-]|`-)/;
/** A compiler's proposal is a line that it would write, or one with what it would add marked below. */
const PROPOSED_LINE = /^\s*\d+ [+~] /;
const PROPOSED_PART = /^\s*\|[\s~]*\+[\s+~]*$/;
const WORDS = /[A-Za-z]{2}/;

export function isInCodeFrame(text: string): boolean {
  return QUOTED_LINE.test(text) || GUTTER.test(text) || UNDERLINE.test(text);
}

/** The worth of a row of a code frame, or nothing for another kind of row. */
export function codeFrameWorth(texts: readonly string[], row: number): number | undefined {
  const [text, next] = [matchable(texts[row]), matchable(texts[row + 1] ?? "")];
  if (QUOTED_LINE.test(text)) {
    if (PROPOSED_LINE.test(text) || PROPOSED_PART.test(next)) return Worth.Detail + 1;
    const isPointedAt =
      MARKED_LINE.test(text) || (POINTER.test(next) && !QUOTED_LINE.test(next) && /[\^~┬]|· +─/.test(next));
    return isPointedAt ? Worth.Detail : Worth.Aside;
  }
  // A label under the code, such as "expected u64, found u32", is part of the message.
  if (GUTTER.test(text) && (POINTER.test(text) || !WORDS.test(text)))
    return WORDS.test(text) ? Worth.Message : Worth.Aside;
  if (UNDERLINE.test(text)) return Worth.Aside;
  // A marked line without a number is the statement that failed, in whichever call it stands.
  return UNDERLINE.test(next) && !GUTTER.test(text) && !text.startsWith("> ") ? Worth.Detail : undefined;
}
