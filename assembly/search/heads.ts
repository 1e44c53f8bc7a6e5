// Tells whether a line opens a definition, and of what name, by the few forms that languages share:
// `KEYWORD name`, `Type name(`, `name = function` and `test("name"`.
import { byteAt, isDigit, SPACE } from "../bytes";
import { hashBytes } from "../hash";
import { identifierEnd, isIdentifierByte } from "./identifiers";
import { Syntax } from "./lines";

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

export const enum Word {
  Other,
  /** A line that starts with it defines nothing. */
  Statement,
  Function,
  Type,
  /** Defines a type, or in C and C# only names one: `struct cart *find(`. */
  Tag,
  Variable,
  Test,
  /** Goes on with a definition, at the indentation of its first line. */
  Clause,
  End,
  Async,
}

const SLOTS: u32 = 1024;
const words = memory.data(SLOTS * 8);

function slotOf(hash: u64): usize {
  let slot = <u32>(hash >> 40);
  while (load<u64>(words + (slot % SLOTS) * 8) && load<u64>(words + (slot % SLOTS) * 8) >> 4 !== hash >> 4) slot++;
  return words + (slot % SLOTS) * 8;
}

function define(word: Word, list: string): void {
  const spelling = memory.data(32);
  let length: usize = 0;
  for (let index = 0; index <= list.length; index++) {
    if (index < list.length && list.charCodeAt(index) !== 32) store<u8>(spelling + length++, list.charCodeAt(index));
    else {
      const hash = hashBytes(spelling, spelling + length);
      store<u64>(slotOf(hash), (hash & ~15) | word);
      length = 0;
    }
  }
}

define(Word.Statement, "if elif elsif else for foreach while do switch case when match try catch except with using");
define(Word.Statement, "return throw raise yield await new delete import from use require assert echo print go defer");
define(Word.Statement, "ifdef ifndef include pragma package goto unless until lock");
define(Word.Function, "def defp defmacro defmacrop func fun fn function sub proc rpc macro_rules");
define(Word.Type, "class interface trait impl module mod namespace type typealias record protocol extension actor");
define(Word.Type, "defmodule defprotocol defimpl mixin message service contract");
define(Word.Tag, "struct enum union object");
define(Word.Variable, "const let var val define");
define(Word.Test, "describe context it test");
define(Word.Clause, "where rescue ensure");
define(Word.End, "end");
define(Word.Async, "async");

export function wordOf(start: usize, end: usize): Word {
  return <Word>(load<u64>(slotOf(hashBytes(start, end))) & 15);
}

/** The name in the line that `readHead` last took for a definition. */
export let nameStart: usize = 0;
export let nameEnd: usize = 0;

const OPEN_PAREN: u32 = 0x28;
const CLOSE_PAREN: u32 = 0x29;
const COMMA: u32 = 0x2c;
const DOT: u32 = 0x2e;
const COLON: u32 = 0x3a;
const SEMICOLON: u32 = 0x3b;
const LESS: u32 = 0x3c;
const EQUALS: u32 = 0x3d;
const GREATER: u32 = 0x3e;
const AT: u32 = 0x40;
const OPEN_BRACKET: u32 = 0x5b;
const OPEN_BRACE: u32 = 0x7b;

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

/** JavaScript's names may hold a `$`, and Ruby's and Elixir's may end in `?` or `!`. */
function nameEndFrom(at: usize, syntax: Syntax): usize {
  for (at = identifierEnd(at); byteAt(at) === 0x24; ) at = identifierEnd(at + 1);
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

/** What the code from `start` to `end` defines, directly inside a definition of the kind `outer`. */
export function readHead(start: usize, end: usize, syntax: Syntax, outer: Kind): Kind {
  const hasLocals = outer === Kind.Function || outer === Kind.Test;
  // Most lines are statements in a function, where a definition of several lines ends its first in a bracket.
  if (hasLocals && syntax === Syntax.Slashes && byteAt(end - 1) !== OPEN_BRACE && byteAt(end - 1) !== OPEN_PAREN)
    return Kind.None;
  let keyword = Word.Other;
  /** Words since the keyword, or since the start. `a.b` and `a::b` are one word. */
  let names = 0;
  let isDotted = false;
  let at = start;
  while (at < end) {
    const byte = byteAt(at);
    if (isIdentifierByte(byte)) {
      const stop = nameEndFrom(at, syntax);
      const before = at > start ? byteAt(at - 1) : 0;
      const isMember = before === DOT || before === COLON;
      const word = isMember ? Word.Other : wordOf(at, stop);
      if (at - start <= 1 && before !== AT) {
        if (isDigit(byte) || (word === Word.Statement && !isMethodNamedLikeStatement(stop, end, outer)))
          return Kind.None;
        if (word === Word.Test && readTestTitle(stop, end)) return Kind.Test;
      }
      const isKeyword = word >= Word.Function && word <= Word.Variable && mayFollowKeyword(stop, word);
      if (isKeyword && keyword !== Word.Function && (!names || keyword === Word.Other)) {
        keyword = word;
        names = 0;
      } else if (names && keyword === Word.Type && load<u32>(at) === 0x20726f66 /* "for ", of Rust's impl */) names = 0;
      else if (names && !isMember && (keyword === Word.Function || keyword === Word.Type)) break;
      else if (names && keyword === Word.Tag && !isFunctionSignature(at, end)) break;
      else if (names && keyword === Word.Variable && !isMember && byteAt(start) === 0x23 /* #define */) break;
      else {
        names += <i32>!isMember;
        isDotted = before === DOT;
        nameStart = at;
        nameEnd = stop;
      }
      at = stop;
    } else if (isFiller(byte) || (byte === 0x24 /* $ */ && at > start)) at++;
    else if (byte === COLON && byteAt(at + 1) === COLON) at += 2;
    else if (byte === COLON && keyword === Word.Function && syntax === Syntax.Dashes) at++;
    else if (
      byte === LESS ||
      (byte === OPEN_BRACKET && !isDotted) ||
      (byte === OPEN_PAREN && isAside(start, at, keyword, names))
    ) {
      const after = skipBrackets(at, end);
      if (!after) break;
      at = after;
    } else break;
  }
  if (!names || byteAt(start) === DOT) return Kind.None;
  const stop = at < end ? byteAt(at) : 0;
  const last = byteAt(end - 1);

  if (keyword === Word.Function)
    return last === SEMICOLON && byteAt(end - 2) !== 0x7d ? Kind.Declaration : Kind.Function;
  if (keyword === Word.Tag && stop === OPEN_PAREN && last !== SEMICOLON) return Kind.Function;
  if (keyword === Word.Type || keyword === Word.Tag) {
    const isUse = last === COMMA || (keyword === Word.Tag && (stop === EQUALS || (hasLocals && last !== OPEN_BRACE)));
    if (isUse || (last === SEMICOLON && keyword === Word.Tag && outer === Kind.Type)) return Kind.None;
    return last === SEMICOLON && stop !== EQUALS ? Kind.Declaration : Kind.Type;
  }
  if (byteAt(start) === 0x23 /* # */ && keyword === Word.Variable) return Kind.Value;
  if (byteAt(start) === AT && names === 1) return Kind.None;
  if (stop === OPEN_PAREN)
    return hasLocals || (isDotted && (names < 2 || outer !== Kind.Type))
      ? Kind.None
      : kindOfSignature(at, end, names, syntax, outer);

  const isAssigned = stop === EQUALS && byteAt(at + 1) !== EQUALS && byteAt(at + 1) !== GREATER;
  if ((isAssigned || stop === COLON) && syntax !== Syntax.Hashes && isFunctionValue(at + 1, end)) {
    // A callback of one line is part of the function that it is in.
    if (last === OPEN_BRACE || (isAssigned && (!hasLocals || syntax === Syntax.Dashes))) return Kind.Function;
  }
  const isDeclared =
    isAssigned || keyword === Word.Variable || (stop === COLON && syntax === Syntax.Hashes && last !== COLON);
  return isDeclared && outer === Kind.None ? Kind.Value : Kind.None;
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
function isAside(start: usize, at: usize, keyword: Word, names: i32): bool {
  if (keyword === Word.Function) return !names && at - start === 5;
  return (
    names === 1 && nameEnd === at && (byteAt(start) === AT || (at - start === 3 && load<u32>(start) === 0x28627570))
  );
}

/** `name(` with no keyword is a call, unless a type precedes it, a body follows it or a class holds it. */
function kindOfSignature(at: usize, end: usize, names: i32, syntax: Syntax, outer: Kind): Kind {
  const last = byteAt(end - 1);
  if (syntax !== Syntax.Slashes)
    return last === OPEN_BRACE && byteAt(at + 1) === CLOSE_PAREN ? Kind.Function : Kind.None;
  if (outer !== Kind.Value && (names > 1 || (outer === Kind.Type && last !== COMMA))) {
    const after = skipBrackets(at, end);
    const hasBody = last !== SEMICOLON || (after !== 0 && load<u16>(skipSpaces(after)) === 0x3e3d); /* => */
    return hasBody ? Kind.Function : Kind.Declaration;
  }
  const after = skipBrackets(at, end);
  // C may have the type on the line above, and the brace on the line below.
  const isBodyNext = outer === Kind.None && load<u16>(end) === 0x7b0a;
  return after && (last === OPEN_BRACE || isBodyNext) ? Kind.Function : Kind.None;
}
