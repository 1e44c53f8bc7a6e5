// Searches for many literals at once. Nibble tables test the first three bytes of all literals in
// sixteen places per step; the few places that pass are looked up by hash and compared.
import { byteAt, isLetter, lineEnd } from "./bytes";
import { allocateZeroed, setWord, wordAt } from "./memory";

const PREFIX = 3;
const CHAINS = 1024;
const CHAINS_AT: usize = 96;
const FOLDS_CASE_AT: usize = CHAINS_AT + CHAINS * 2;
/** Per literal: its address, its length and the next literal of its chain. */
const ENTRIES_AT: usize = FOLDS_CASE_AT + 4;

function chainOf(at: usize): u32 {
  return (((load<u32>(at) & 0xffffff) | 0x202020) * 0x9e3779b1) >> 22;
}

function admit(set: usize, position: i32, byte: u32, bucket: u32): void {
  const low = set + position * 32 + (byte & 15);
  const high = set + position * 32 + 16 + (byte >> 4);
  store<u8>(low, byteAt(low) | bucket);
  store<u8>(high, byteAt(high) | bucket);
}

/** Compiles `count` lines of three or more bytes each. The result lasts until `release`. */
export function compileLiterals(text: usize, length: usize, count: i32, foldsCase: bool): usize {
  const set = allocateZeroed(ENTRIES_AT + count * 12 + length);
  let at = set + ENTRIES_AT + count * 12;
  memory.copy(at, text, length);
  store<bool>(set + FOLDS_CASE_AT, foldsCase);
  for (let index = 0; index < count; index++) {
    const end = lineEnd(at);
    const chain = chainOf(at);
    const head = set + CHAINS_AT + chain * 2;
    setWord(set + ENTRIES_AT, index * 3, <i32>at);
    setWord(set + ENTRIES_AT, index * 3 + 1, <i32>(end - at));
    setWord(set + ENTRIES_AT, index * 3 + 2, load<u16>(head));
    store<u16>(head, index + 1);
    // Neighbours share a bucket, so that a sorted list has few false candidates.
    const bucket = (<u32>1) << ((index * 8) / count);
    for (let position = 0; position < PREFIX; position++) {
      const byte = byteAt(at + position);
      admit(set, position, byte, bucket);
      if (foldsCase && isLetter(byte)) admit(set, position, byte ^ 32, bucket);
    }
    at = end + 1;
  }
  return set;
}

function buckets(bytes: v128, low: v128, high: v128): v128 {
  const nibble = i8x16.splat(15);
  const byLow = i8x16.swizzle(low, v128.and(bytes, nibble));
  return v128.and(byLow, i8x16.swizzle(high, v128.and(i16x8.shr_u(bytes, 4), nibble)));
}

function matches(literal: usize, length: usize, at: usize, foldsCase: bool): bool {
  for (let offset: usize = 0; offset < length; offset++) {
    const byte = byteAt(literal + offset);
    const difference = byte ^ byteAt(at + offset);
    if (difference && !(foldsCase && difference === 32 && isLetter(byte))) return false;
  }
  return true;
}

/** Writes up to `capacity` hits to `hits`, each an offset and a literal's index; returns their count. */
export function findLiterals(set: usize, text: usize, length: usize, hits: usize, capacity: i32): i32 {
  const low0 = v128.load(set, 0),
    high0 = v128.load(set, 16);
  const low1 = v128.load(set, 32),
    high1 = v128.load(set, 48);
  const low2 = v128.load(set, 64),
    high2 = v128.load(set, 80);
  const foldsCase = load<bool>(set + FOLDS_CASE_AT);
  const end = text + length;
  let count = 0;
  for (let block = text; block < end; block += 16) {
    const firstTwo = v128.and(buckets(v128.load(block), low0, high0), buckets(v128.load(block, 1), low1, high1));
    const candidates = v128.and(firstTwo, buckets(v128.load(block, 2), low2, high2));
    if (!v128.any_true(candidates)) continue;
    for (let lanes = i8x16.bitmask(i8x16.eq(candidates, i8x16.splat(0))) ^ 0xffff; lanes; lanes &= lanes - 1) {
      const at = block + <usize>ctz(lanes);
      let index = <i32>load<u16>(set + CHAINS_AT + chainOf(at) * 2) - 1;
      for (; index >= 0; index = wordAt(set + ENTRIES_AT, index * 3 + 2) - 1) {
        const size = <usize>wordAt(set + ENTRIES_AT, index * 3 + 1);
        if (at + size > end || !matches(wordAt(set + ENTRIES_AT, index * 3), size, at, foldsCase)) continue;
        setWord(hits, count * 2, <i32>(at - text));
        setWord(hits, count * 2 + 1, index);
        if (++count === capacity) return count;
      }
    }
  }
  return count;
}
