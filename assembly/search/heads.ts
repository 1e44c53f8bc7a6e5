// Tells whether a line opens a definition, and of what name, by the few forms that languages share:
// `KEYWORD name`, `Type name(`, `name = function` and `test("name"`.
import { byteAt, isDigit, isLetter, SPACE } from "../bytes";
import { identifierEnd, isIdentifierByte } from "./identifiers";
import { Word, wordOf } from "./keywords";
import { Syntax } from "./lines";
import {
  AT,
  CLOSE_BRACE,
  CLOSE_PAREN,
  COLON,
  COMMA,
  DASH,
  DOT,
  EQUALS,
  GREATER,
  HASH,
  LESS,
  OPEN_BRACE,
  OPEN_BRACKET,
  OPEN_PAREN,
  SEMICOLON,
} from "./punctuation";

/** src/kernel/search.ts has the same list. */
export const enum Kind {
  /** Lines outside any definition. */
  None,
  Function,
  /** A class, module or the like, which holds definitions. */
  Type,
  Value,
  /** A signature whose body is elsewhere. */
  Declaration,
  Test,
  Heading,
}

/** The name in the line that `readHead` last took for a definition. */
export let nameStart: usize = 0;
export let nameEnd: usize = 0;

/** Past the bracket that closes the one at `at`, or 0 if the line has none. */
function skipBrackets(at: usize, end: usize): usize {
  const open = byteAt(at);
  const close = open === OPEN_PAREN ? CLOSE_PAREN : open + 2;
  for (let depth = 0; at < end; at++) {
    depth += <i32>(byteAt(at) === open) - <i32>(byteAt(at) === close);
    if (!depth) return at + 1;
  }
  return 0;
}

function skipSpaces(at: usize): usize {
  while (byteAt(at) === SPACE) at++;
  return at;
}

/** One of space, tab and `!#&*.?@~`, which stand between the words of a signature. */
function isFiller(byte: u32): bool {
  return byte < 64 ? <bool>((<u64>0x8000444b00000200 >> byte) & 1) : byte === AT || byte === 0x7e;
}

/** Whether the value after a `=` or `:` is a function, written with a keyword or an arrow. */
function isFunctionValue(at: usize, end: usize): bool {
  at = skipSpaces(at);
  const word = wordOf(at, identifierEnd(at));
  if (word === Word.Function) return byteAt(identifierEnd(at)) === OPEN_PAREN || byteAt(identifierEnd(at)) === SPACE;
  if (word === Word.Async) return true;
  if (byteAt(at) === LESS) at = skipBrackets(at, end);
  if (!at) return false;
  at = byteAt(at) === OPEN_PAREN ? skipBrackets(at, end) : identifierEnd(at);
  return at !== 0 && (byteAt(at) === COLON || load<u16>(skipSpaces(at)) === 0x3e3d); /* => */
}

/** JavaScript's names may hold a `$` and the shell's a `-`, and Ruby's and Elixir's may end in `?` or `!`. */
function nameEndFrom(at: usize, syntax: Syntax): usize {
  for (
    at = identifierEnd(at);
    byteAt(at) === 0x24 || (byteAt(at) === DASH && syntax === Syntax.Hashes && isLetter(byteAt(at + 1)));
  )
    at = identifierEnd(at + 1);
  return (
    at + <usize>(syntax === Syntax.Hashes && (byteAt(at) === 0x3f || byteAt(at) === 0x21) && byteAt(at + 1) !== EQUALS)
  );
}

function readTestTitle(at: usize, end: usize): bool {
  const quote = byteAt(at + 1);
  if (quote !== 0x22 && quote !== 0x27 && quote !== 0x60) return false;
  nameStart = at + 2;
  for (nameEnd = nameStart; nameEnd < end && byteAt(nameEnd) !== quote; ) nameEnd++;
  return nameEnd > nameStart;
}

/** What `readWords` found: the keyword, and how many words followed it. `a.b` and `a::b` are one word. */
let keyword = Word.Other;
let names = 0;
/** Whether the name follows a dot. */
let isDotted = false;

/** Takes one word of a head. Returns false if the name was already complete. */
function takeWord(start: usize, at: usize, stop: usize, end: usize): bool {
  const before = at > start ? byteAt(at - 1) : 0;
  const isMember = before === DOT || before === COLON;
  const word = isMember ? Word.Other : wordOf(at, stop);
  const isKeyword = word >= Word.Function && word <= Word.Variable && mayFollowKeyword(stop, word);
  // A later keyword overrules an earlier one, as in `enum class` and `const fn`.
  if (isKeyword && keyword !== Word.Function && (!names || keyword === Word.Other)) {
    keyword = word;
    names = 0;
    return true;
  }
  // Rust's `impl Show for Cart` is named for the second.
  if (names && keyword === Word.Type && load<u32>(at) === 0x20726f66 /* "for " */) {
    names = 0;
    return true;
  }
  const isNamedByKeyword =
    keyword === Word.Function || keyword === Word.Type || (keyword === Word.Variable && byteAt(start) === HASH);
  if (names && ((isNamedByKeyword && !isMember) || (keyword === Word.Tag && !isFunctionSignature(at, end))))
    return false;
  names += <i32>!isMember;
  isDotted = before === DOT;
  nameStart = at;
  nameEnd = stop;
  return true;
}

/** Reads modifiers, types and the keyword up to the name, and returns where the rest of the line starts. */
function readWords(start: usize, end: usize, syntax: Syntax): usize {
  keyword = Word.Other;
  names = 0;
  isDotted = false;
  for (let at = start, next = start; at < end; at = next) {
    const byte = byteAt(at);
    if (isIdentifierByte(byte)) {
      next = nameEndFrom(at, syntax);
      if (!takeWord(start, at, next, end)) return at;
    } else if (isFiller(byte) || (byte === 0x24 /* $ */ && at > start)) next = at + 1;
    else if (byte === COLON && byteAt(at + 1) === COLON) next = at + 2;
    // Lua's `function Cart:add`.
    else if (byte === COLON && keyword === Word.Function && syntax === Syntax.Dashes) next = at + 1;
    else {
      const isPassed =
        byte === LESS || (byte === OPEN_BRACKET && !isDotted) || (byte === OPEN_PAREN && isAside(start, at));
      next = isPassed ? skipBrackets(at, end) : 0;
      if (!next) return at;
    }
  }
  return end;
}

/** `stop` is the byte after the name, and `last` the line's last. */
function kindOfType(stop: u32, last: u32, outer: Kind): Kind {
  if (keyword === Word.Tag) {
    if (stop === OPEN_PAREN && last !== SEMICOLON) return Kind.Function;
    const isVariable = stop === EQUALS || (outer === Kind.Function && last !== OPEN_BRACE);
    if (isVariable || (last === SEMICOLON && outer === Kind.Type)) return Kind.None;
  }
  // An entry of a list, such as TypeScript's `import { type Cart, …`.
  if (stop === COMMA) return Kind.None;
  return last === SEMICOLON && stop !== EQUALS ? Kind.Declaration : Kind.Type;
}

/** A name that is given a value is a function if that is one, and else counts only at the top level. */
function kindOfAssignment(at: usize, end: usize, syntax: Syntax, outer: Kind): Kind {
  const stop = at < end ? byteAt(at) : 0;
  const last = byteAt(end - 1);
  const isAssigned = stop === EQUALS && byteAt(at + 1) !== EQUALS && byteAt(at + 1) !== GREATER;
  if ((isAssigned || stop === COLON) && syntax !== Syntax.Hashes && isFunctionValue(at + 1, end)) {
    // A callback of one line is part of the function that it is in.
    if (last === OPEN_BRACE || (isAssigned && (!hasLocals(outer) || syntax === Syntax.Dashes))) return Kind.Function;
  }
  const isAnnotated = stop === COLON && syntax === Syntax.Hashes && last !== COLON;
  return (isAssigned || isAnnotated || keyword === Word.Variable) && outer === Kind.None ? Kind.Value : Kind.None;
}

function hasLocals(kind: Kind): bool {
  return kind === Kind.Function || kind === Kind.Test;
}

/** What the code from `start` to `end` defines, directly inside a definition of the kind `outer`. */
export function readHead(start: usize, end: usize, syntax: Syntax, outer: Kind): Kind {
  const first = byteAt(start);
  const last = byteAt(end - 1);
  // Most lines are statements in a function, where a definition of several lines ends its first in a bracket.
  if (hasLocals(outer) && syntax === Syntax.Slashes && last !== OPEN_BRACE && last !== OPEN_PAREN) return Kind.None;
  if (isDigit(first) || first === DOT) return Kind.None;
  const wordStart = start + <usize>(first === HASH);
  const wordEnd = identifierEnd(wordStart);
  const word = wordOf(wordStart, wordEnd);
  if (word === Word.Statement && !isMethodNamedLikeStatement(wordEnd, end, outer)) return Kind.None;
  if (word === Word.Test && readTestTitle(wordEnd, end)) return Kind.Test;

  const at = readWords(start, end, syntax);
  const stop = at < end ? byteAt(at) : 0;
  if (!names) return Kind.None;
  if (keyword === Word.Function)
    return last === SEMICOLON && byteAt(end - 2) !== CLOSE_BRACE ? Kind.Declaration : Kind.Function;
  if (keyword === Word.Type || keyword === Word.Tag) return kindOfType(stop, last, outer);
  if (keyword === Word.Variable && first === HASH) return Kind.Value;
  if (first === AT && names === 1) return Kind.None;
  if (stop !== OPEN_PAREN) return kindOfAssignment(at, end, syntax, outer);
  // C# names the interface that a method is for: `void IDisposable.Dispose(`.
  const isCall = hasLocals(outer) || (isDotted && (names < 2 || outer !== Kind.Type));
  return isCall ? Kind.None : kindOfSignature(at, end, syntax, outer);
}

/** In `type = 1` and `record(x)`, the word is only a name. */
function mayFollowKeyword(at: usize, word: Word): bool {
  const byte = byteAt(at);
  if (byte === SPACE) return byteAt(at + 1) !== EQUALS;
  return byte === LESS || (word === Word.Function && (byte === 0x2a /* * */ || byte === 0x21)) /* ! */;
}

/** A class may have a method `delete(key) {`, which unlike a statement has no space before its bracket. */
function isMethodNamedLikeStatement(at: usize, end: usize, outer: Kind): bool {
  return outer === Kind.Type && byteAt(at) === OPEN_PAREN && byteAt(end - 1) === OPEN_BRACE;
}

function isFunctionSignature(at: usize, end: usize): bool {
  while (at < end && (isIdentifierByte(byteAt(at)) || isFiller(byteAt(at)))) at++;
  return byteAt(at) === OPEN_PAREN;
}

/** Brackets that come before the name: Go's receiver, Rust's `pub(crate)` and an annotation's arguments. */
function isAside(start: usize, at: usize): bool {
  if (keyword === Word.Function) return !names && at - start === 5;
  return (
    names === 1 &&
    nameEnd === at &&
    (byteAt(start) === AT || (at - start === 3 && load<u32>(start) === 0x28627570)) /* pub( */
  );
}

/** `name(` with no keyword is a call, unless a type precedes it, a body follows it or a class holds it. */
function kindOfSignature(at: usize, end: usize, syntax: Syntax, outer: Kind): Kind {
  const last = byteAt(end - 1);
  if (syntax !== Syntax.Slashes)
    return last === OPEN_BRACE && byteAt(at + 1) === CLOSE_PAREN ? Kind.Function : Kind.None;
  if (outer !== Kind.Value && (names > 1 || (outer === Kind.Type && (last !== COMMA || !skipBrackets(at, end))))) {
    const after = skipBrackets(at, end);
    const hasBody = last !== SEMICOLON || (after !== 0 && load<u16>(skipSpaces(after)) === 0x3e3d); /* => */
    return hasBody ? Kind.Function : Kind.Declaration;
  }
  const after = skipBrackets(at, end);
  // C may have the type on the line above, and the brace on the line below.
  const isBodyNext = outer === Kind.None && load<u16>(end) === 0x7b0a; /* \n{ */
  return after && (last === OPEN_BRACE || isBodyNext) ? Kind.Function : Kind.None;
}
