// The words that open, continue or rule out a definition, in any of the common languages.
import { hashBytes } from "../hash";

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

/** Each slot is a word's hash, with its `Word` in the low four bits. */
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
