// The source that compilers and test runners quote beside a message.
import { matchable } from "../lines.ts";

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

/** What a row is within a code frame, or nothing for a row of the message. */
export function codeFrameKind(texts: readonly string[], row: number): "quote" | "proposal" | "aside" | undefined {
  const [text, next] = [matchable(texts[row]), matchable(texts[row + 1] ?? "")];
  if (QUOTED_LINE.test(text)) {
    if (PROPOSED_LINE.test(text) || PROPOSED_PART.test(next)) return "proposal";
    const isPointedAt =
      MARKED_LINE.test(text) || (POINTER.test(next) && !QUOTED_LINE.test(next) && /[\^~┬]|· +─/.test(next));
    return isPointedAt ? "quote" : "aside";
  }
  // A label under the code, such as "expected u64, found u32", is part of the message.
  if (GUTTER.test(text) && (POINTER.test(text) || !WORDS.test(text))) return WORDS.test(text) ? undefined : "aside";
  if (UNDERLINE.test(text)) return "aside";
  // A marked line without a number is the statement that failed, in whichever call it stands.
  return UNDERLINE.test(next) && !GUTTER.test(text) && !text.startsWith("> ") ? "quote" : undefined;
}
