// Reads source line by line, and knows just enough of any language to tell code from comments and strings.
import { byteAt, lineEnd, NEWLINE, SPACE, TAB } from "../bytes";
import {
  AT,
  BACKSLASH,
  BACKTICK,
  BANG,
  CLOSE_BRACE,
  CLOSE_PAREN,
  COLON,
  COMMA,
  DASH,
  DOUBLE_QUOTE,
  EQUALS,
  HASH,
  OPEN_PAREN,
  SINGLE_QUOTE,
  SLASH,
  STAR,
} from "./punctuation";

/** A family of languages, by how comments are written. src/kernel/search.ts has the same list. */
export const enum Syntax {
  Plain,
  Markdown,
  Slashes,
  Hashes,
  Dashes,
}

export const enum LineKind {
  Blank,
  Code,
  /** Also a docstring. */
  Comment,
  /** It starts inside a string. */
  Quoted,
}

/** The line last read. Its code runs from `codeStart` to `codeEnd`, without indentation or a trailing comment. */
export let lineKind: LineKind = LineKind.Blank;
export let indent = 0;
export let codeStart: usize = 0;
export let codeEnd: usize = 0;

/** The character that opened a comment or string which is still open, or 0. */
let opener: u32 = 0;
let isOpenComment = false;

export function startReading(): void {
  opener = 0;
}

function isTriple(at: usize, quote: u32): bool {
  return (load<u32>(at) & 0xffffff) === quote * 0x010101;
}

/** The next byte that may start a comment or a string, or else the line's end. */
function nextDelimiter(at: usize, commentMark: u32): usize {
  while (true) {
    const bytes = v128.load(at);
    const quotes = v128.or(i8x16.eq(bytes, i8x16.splat(0x22)), i8x16.eq(bytes, i8x16.splat(0x27)));
    const marks = v128.or(i8x16.eq(bytes, i8x16.splat(0x60)), i8x16.eq(bytes, i8x16.splat(<i8>commentMark)));
    const found = i8x16.bitmask(v128.or(v128.or(quotes, marks), i8x16.eq(bytes, i8x16.splat(10))));
    if (found) return at + <usize>ctz(found);
    at += 16;
  }
}

/** Past what closes the open comment or string, or else the line's end. */
function skipOpen(at: usize): usize {
  for (; byteAt(at) !== NEWLINE; at++) {
    const byte = byteAt(at);
    // Go's raw strings have no escapes, and may end in a backslash.
    const endsRaw = opener === BACKTICK && byteAt(at + 1) === BACKTICK && isAfterRawString(byteAt(at + 2));
    if (byte === BACKSLASH && opener !== STAR && byteAt(at + 1) !== NEWLINE && !endsRaw) at++;
    else if (byte === opener) {
      const width: usize =
        byte === BACKTICK ? 1 : byte === STAR ? <usize>(byteAt(at + 1) === SLASH) * 2 : <usize>isTriple(at, byte) * 3;
      if (!width) continue;
      opener = 0;
      return at + width;
    }
  }
  return at;
}

function isAfterRawString(byte: u32): bool {
  return byte === CLOSE_PAREN || byte === COMMA || byte === CLOSE_BRACE;
}

/** Past a string or pattern that closes on its line. A lone quote, as in Rust's `'a`, is an ordinary character. */
function skipQuoted(start: usize): usize {
  for (let at = start + 1; byteAt(at) !== NEWLINE; at++) {
    if (byteAt(at) === byteAt(start)) return at + 1;
    if (byteAt(at) === BACKSLASH && byteAt(at + 1) !== NEWLINE) at++;
  }
  return start + 1;
}

/** Whether a slash starts a regular expression, as after `(` or `=`. Otherwise it divides. */
function startsPattern(at: usize): bool {
  const before = byteAt(at - 1) === SPACE ? byteAt(at - 2) : byteAt(at - 1);
  return (
    at === codeStart ||
    before === OPEN_PAREN ||
    before === EQUALS ||
    before === COMMA ||
    before === COLON ||
    before === BANG
  );
}

function startsLineComment(at: usize, syntax: Syntax): bool {
  if (syntax === Syntax.Hashes) return byteAt(at) === HASH && (at === codeStart || byteAt(at - 1) <= SPACE);
  return byteAt(at) === byteAt(at + 1) && (byteAt(at) === SLASH || byteAt(at) === DASH);
}

/** Reads one line, and returns where the next starts. */
export function readLine(at: usize, syntax: Syntax): usize {
  for (indent = 0; byteAt(at) === SPACE || byteAt(at) === TAB; at++) indent += byteAt(at) === TAB ? 4 : 1;
  codeStart = at;
  lineKind = !opener ? LineKind.Code : isOpenComment ? LineKind.Comment : LineKind.Quoted;
  at = syntax <= Syntax.Markdown ? lineEnd(at) : skipCode(at, syntax);
  for (codeEnd = at; codeEnd > codeStart && byteAt(codeEnd - 1) <= SPACE; ) codeEnd--;
  if (codeEnd === codeStart) lineKind = byteAt(at) === NEWLINE ? LineKind.Blank : LineKind.Comment;
  return lineEnd(at) + 1;
}

/** Returns where the line's trailing comment starts, or else its end. */
function skipCode(at: usize, syntax: Syntax): usize {
  const commentMark = syntax === Syntax.Slashes ? SLASH : syntax === Syntax.Hashes ? HASH : DASH;
  if (opener) at = skipOpen(at);
  for (at = nextDelimiter(at, commentMark); byteAt(at) !== NEWLINE; at = nextDelimiter(at, commentMark)) {
    const byte = byteAt(at);
    if (startsLineComment(at, syntax)) break;
    if (byte === SLASH && byteAt(at + 1) === STAR) {
      const start = at;
      opener = STAR;
      isOpenComment = true;
      at = skipOpen(at + 2);
      if (byteAt(at) === NEWLINE || byteAt(at) === 13) return start;
    } else if (byte === BACKTICK) {
      opener = syntax === Syntax.Slashes ? BACKTICK : 0;
      isOpenComment = false;
      at = opener ? skipOpen(at + 1) : at + 1;
    } else if (byte === DOUBLE_QUOTE || byte === SINGLE_QUOTE) {
      if (isTriple(at, byte) && (syntax === Syntax.Hashes || byteAt(at + 3) !== byte)) {
        opener = byte;
        // A docstring stands alone, after at most a prefix such as `r` or Elixir's `@doc`.
        isOpenComment = syntax === Syntax.Hashes && (at - codeStart <= 1 || byteAt(codeStart) === AT);
        if (isOpenComment && lineKind === LineKind.Code) lineKind = LineKind.Comment;
        at = skipOpen(at + 3);
      } else at = skipQuoted(at);
    } else at = byte === SLASH && startsPattern(at) ? skipQuoted(at) : at + 1;
  }
  return at;
}
