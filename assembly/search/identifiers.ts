// Finds a text's identifiers, and the keys that they are indexed under: one for the whole and one per term.
import { byteAt, isDigit, isLetter } from "../bytes";
import { mix } from "../hash";
import { scratch, setWord, wordAt } from "../memory";
import { isLoneCharacter, readTerm, term } from "../terms";

/** So few bits cannot be turned back into a word. The rare collision only adds a file to those that are read. */
export const KEY_BITS = 29;

export function isIdentifierByte(byte: u32): bool {
  return isLetter(byte) || isDigit(byte) || byte === 0x5f /* _ */ || byte >= 128;
}

export function identifierEnd(at: usize): usize {
  while (isIdentifierByte(byteAt(at))) at++;
  return at;
}

function identifierLanes(at: usize): u64 {
  const bytes = v128.load(at);
  const letters = i8x16.lt_u(i8x16.sub(v128.or(bytes, i8x16.splat(32)), i8x16.splat(97)), i8x16.splat(26));
  const digits = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(48)), i8x16.splat(10));
  const underscores = i8x16.eq(bytes, i8x16.splat(0x5f));
  return <u64>i8x16.bitmask(v128.or(v128.or(letters, digits), v128.or(underscores, bytes)));
}

/** How many identifiers `findIdentifiers` last found. */
export let identifierCount = 0;

/** The addresses at which identifiers start and end, in turn, and then 0. */
export function findIdentifiers(text: usize, end: usize): usize {
  const edges = scratch((end - text + 2) * 4);
  let count = 0;
  let carry: u64 = 0;
  for (let at = text; at < end; at += 48) {
    const inside = identifierLanes(at) | (identifierLanes(at + 16) << 16) | (identifierLanes(at + 32) << 32);
    let changes = (inside ^ ((inside << 1) | carry)) & (((<u64>1) << (<u64>min<usize>(end - at, 48))) - 1);
    carry = inside >> 47;
    for (; changes; changes &= changes - 1) setWord(edges, count++, <i32>(at + <usize>ctz(changes)));
  }
  if (count & 1) setWord(edges, count++, <i32>end);
  setWord(edges, count, 0);
  identifierCount = count >> 1;
  return edges;
}

export function keyOf(hash: u64): i32 {
  return <i32>(hash >> (64 - KEY_BITS));
}

/** The key of a whole identifier, in any letter case. */
export function wholeKey(start: usize, end: usize): i32 {
  const LOWER_CASE: u64 = 0x2020202020202020;
  let hash: u64 = 2;
  for (; start + 8 < end; start += 8) hash = mix(hash, load<u64>(start) | LOWER_CASE);
  return keyOf(mix(hash, (load<u64>(start) | LOWER_CASE) << ((<u64>(start + 8 - end)) << 3)));
}

/** Numbers, hashes and encoded data are matched only as a whole. */
export function hasTerms(start: usize, end: usize): bool {
  return !isDigit(byteAt(start)) && (end - start <= 64 || byteAt(start) >= 128 || byteAt(end - 1) >= 128);
}

/**
 * A count, then for each identifier its whole key followed by those of its terms. Each key comes with the offsets
 * of its identifier, and a term's start is written as -1.
 */
export function keysOf(text: usize, length: usize): usize {
  const keys = scratch(4 + length * 24);
  let count = 0;
  for (let edge = findIdentifiers(text, text + length); wordAt(edge, 0); edge += 8) {
    const start = <usize>wordAt(edge, 0);
    const end = <usize>wordAt(edge, 1);
    writeKey(keys, count++, wholeKey(start, end), <i32>(start - text), <i32>(end - text));
    if (!hasTerms(start, end)) continue;
    for (let at = readTerm(start, end); term; at = readTerm(at, end)) {
      if (!isLoneCharacter) writeKey(keys, count++, keyOf(term), -1, <i32>(end - text));
    }
  }
  setWord(keys, 0, count);
  return keys;
}

function writeKey(keys: usize, index: i32, key: i32, start: i32, end: i32): void {
  setWord(keys, index * 3 + 1, key);
  setWord(keys, index * 3 + 2, start);
  setWord(keys, index * 3 + 3, end);
}
