// A line's shape is a sum over its pairs of adjacent letters. It ignores numbers, punctuation and
// hexadecimal ids of any length, and needs no branch per word, so it runs at memory speed.
import { byteAt, isDigit, isLetter, NEWLINE } from "./bytes";
import { controlLanes, firstLanes, splat, spreadHighBytes, spreadLowBytes } from "./vectors";

/** The shape of the line last measured. */
export let shape: u64 = 0;

function inRange(bytes: v128, first: i32, count: i32): v128 {
  return i8x16.lt_s(i8x16.add(bytes, splat(-128 - first)), splat(-128 + count));
}

/** Counts a free-standing 40x or 50x, which may be an HTTP status, with the text just before it. */
function statusCodes(line: usize, block: usize, lanes: i32): u64 {
  let sum: u64 = 0;
  for (; lanes; lanes &= lanes - 1) {
    const at = block + <usize>ctz(lanes);
    const next = byteAt(at + 4);
    if (!isDigit(byteAt(at + 3)) || isDigit(next) || isLetter(next) || next === 46) continue;
    // What stands before the line depends on where a chunk began.
    const before = at === line ? NEWLINE : byteAt(at - 1);
    if (!isDigit(before)) sum += (((<u64>before) << 32) | load<u32>(at)) * 0x9e3779b97f4a7c15;
  }
  return sum;
}

/** Sets `shape` for the text up to the first line end or terminal control, and returns that place. */
export function measureShape(at: usize): usize {
  const line = at;
  let products = i32x4.splat(0);
  let squares = i32x4.splat(0);
  let statuses: u64 = 0;
  let length: i32;
  do {
    const first = v128.load(at);
    const second = v128.load(at, 1);
    length = ctz(controlLanes(first) | 0x10000);
    const inLine = firstLanes(length);
    const firstFolded = v128.or(first, splat(32));
    const secondFolded = v128.or(second, splat(32));
    const letters = v128.and(inRange(firstFolded, 97, 26), inRange(secondFolded, 97, 26));
    const hexadecimal = v128.and(inRange(firstFolded, 97, 6), inRange(secondFolded, 97, 6));
    const beyondAscii = i8x16.lt_s(v128.and(first, second), splat(0));
    const counted = v128.and(v128.or(v128.andnot(letters, hexadecimal), beyondAscii), inLine);

    // Each 16-bit lane holds one pair: those at even offsets in `first`, at odd ones in `second`.
    const even = v128.and(first, spreadLowBytes(counted));
    const odd = v128.and(second, spreadHighBytes(counted));
    const evenMixed = i16x8.mul(even, even);
    const oddMixed = i16x8.mul(odd, odd);
    products = i32x4.add(products, i32x4.add(i32x4.dot_i16x8_s(even, evenMixed), i32x4.dot_i16x8_s(odd, oddMixed)));
    squares = i32x4.add(squares, i32x4.add(i32x4.dot_i16x8_s(even, even), i32x4.dot_i16x8_s(odd, odd)));

    const fourOrFive = i8x16.eq(v128.or(second, splat(1)), splat(53));
    const thenZero = v128.and(fourOrFive, i8x16.eq(v128.load(at, 2), splat(48)));
    const afterGap = v128.or(i8x16.eq(first, splat(32)), inRange(first, 58, 4));
    const candidates = v128.and(v128.and(thenZero, inRange(v128.load(at, 3), 48, 10)), v128.and(afterGap, inLine));
    if (v128.any_true(candidates)) statuses += statusCodes(line, at, i8x16.bitmask(candidates));
    // A constant step lets the processor start on the next block before this one is measured.
    at += 16;
  } while (length === 16);
  shape = (((<u64>sumLanes(products)) << 32) | sumLanes(squares)) + statuses;
  return at - 16 + length;
}

function sumLanes(words: v128): u32 {
  return (
    i32x4.extract_lane(words, 0) +
    i32x4.extract_lane(words, 1) +
    i32x4.extract_lane(words, 2) +
    i32x4.extract_lane(words, 3)
  );
}
