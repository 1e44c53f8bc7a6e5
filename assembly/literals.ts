// Searches for many literals at once. Nibble tables test the rarest four bytes of every literal, its
// window, in sixteen places per step; the few places that pass are looked up by hash and compared.
import { byteAt, isLetter, lineEnd } from "./bytes";
import { allocateZeroed, setWord, wordAt } from "./memory";
import { addToBucket, clearBuckets, rarestWindow, TABLE_BYTES, writeTables } from "./nibbles";
import { byLowNibble } from "./vectors";

const CHAINS = 1024;
const CHAINS_AT: usize = TABLE_BYTES;
const FOLDS_CASE_AT: usize = CHAINS_AT + CHAINS * 2;
const LITERALS_AT: usize = FOLDS_CASE_AT + 4;

@unmanaged
class Literal {
  start: usize;
  length: usize;
  windowOffset: usize;
  /** The next literal of its chain, or -1. */
  next: i32;
}

function literalOf(set: usize, index: i32): Literal {
  return changetype<Literal>(set + LITERALS_AT + index * offsetof<Literal>());
}

/** Where the first literal is noted whose window starts with these three bytes, in either case. */
function chainOf(set: usize, window: usize): usize {
  return set + CHAINS_AT + ((((load<u32>(window) & 0xffffff) | 0x202020) * 0x9e3779b1) >> 22) * 2;
}

/** Compiles `count` lines of three or more bytes each. The result lasts until `release`. */
export function compileLiterals(text: usize, length: usize, count: i32, foldsCase: bool): usize {
  const set = allocateZeroed(LITERALS_AT + count * offsetof<Literal>() + length);
  let at = changetype<usize>(literalOf(set, count));
  memory.copy(at, text, length);
  store<bool>(set + FOLDS_CASE_AT, foldsCase);
  clearBuckets();
  for (let index = 0; index < count; index++) {
    const end = lineEnd(at);
    const window = rarestWindow(at, end);
    const literal = literalOf(set, index);
    literal.start = at;
    literal.length = end - at;
    literal.windowOffset = window - at;
    literal.next = <i32>load<u16>(chainOf(set, window)) - 1;
    store<u16>(chainOf(set, window), index + 1);
    addToBucket(window, end, foldsCase);
    at = end + 1;
  }
  writeTables(set);
  return set;
}

function buckets(bytes: v128, low: v128, high: v128): v128 {
  return v128.and(byLowNibble(low, bytes), byLowNibble(high, i16x8.shr_u(bytes, 4)));
}

function standsAt(literal: Literal, at: usize, foldsCase: bool): bool {
  for (let offset: usize = 0; offset < literal.length; offset++) {
    const byte = byteAt(literal.start + offset);
    const difference = byte ^ byteAt(at + offset);
    if (difference && !(foldsCase && difference === 32 && isLetter(byte))) return false;
  }
  return true;
}

/** Windows are met in order, but a literal may start before one that was met earlier. */
function insertHit(hits: usize, count: i32, offset: i32, index: i32): void {
  for (; count > 0 && wordAt(hits, count * 2 - 2) > offset; count--) {
    store<u64>(hits + count * 8, load<u64>(hits + count * 8 - 8));
  }
  setWord(hits, count * 2, offset);
  setWord(hits, count * 2 + 1, index);
}

/** Writes up to `capacity` hits to `hits`, each an offset and a literal's index; returns their count. */
export function findLiterals(set: usize, text: usize, length: usize, hits: usize, capacity: i32): i32 {
  const foldsCase = load<bool>(set + FOLDS_CASE_AT);
  const end = text + length;
  // In locals, the tables stay in registers.
  const low0 = v128.load(set);
  const high0 = v128.load(set, 16);
  const low1 = v128.load(set, 32);
  const high1 = v128.load(set, 48);
  const low2 = v128.load(set, 64);
  const high2 = v128.load(set, 80);
  const low3 = v128.load(set, 96);
  const high3 = v128.load(set, 112);
  let count = 0;
  for (let block = text; block < end; block += 16) {
    const firstTwo = v128.and(buckets(v128.load(block), low0, high0), buckets(v128.load(block, 1), low1, high1));
    const lastTwo = v128.and(buckets(v128.load(block, 2), low2, high2), buckets(v128.load(block, 3), low3, high3));
    const candidates = v128.and(firstTwo, lastTwo);
    if (!v128.any_true(candidates)) continue;
    for (let lanes = i8x16.bitmask(i8x16.eq(candidates, i8x16.splat(0))) ^ 0xffff; lanes; lanes &= lanes - 1) {
      const window = block + <usize>ctz(lanes);
      for (let index = <i32>load<u16>(chainOf(set, window)) - 1; index >= 0; index = literalOf(set, index).next) {
        const literal = literalOf(set, index);
        const at = window - literal.windowOffset;
        if (at < text || at + literal.length > end || !standsAt(literal, at, foldsCase)) continue;
        insertHit(hits, count, <i32>(at - text), index);
        if (++count === capacity) return count;
      }
    }
  }
  return count;
}
