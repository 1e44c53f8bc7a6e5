// Hashes a line so that lines from one print statement hash alike. The hash sums the pairs of adjacent letters, which
// ignores numbers and hexadecimal ids and needs no branch per word. It adds what can turn a pass into a failure
// without changing a letter: the first sign, a number being zero or not, and an HTTP error status.
import { byteAt, indentAt, isDigit, isLetter, NEWLINE } from "./bytes";
import { controlLanes, firstLanes, splat, spreadHighBytes, spreadLowBytes } from "./vectors";

/** The hash of the line last given to `hashTemplate`. */
export let templateHash: u64 = 0;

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

/** Sets `templateHash` for the text up to the first line end or terminal control, and returns that place. */
export function hashTemplate(at: usize): usize {
  const line = at;
  let products = i32x4.splat(0);
  let squares = i32x4.splat(0);
  let zeros = i32x4.splat(0);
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

    const third = v128.load(at, 2);
    const afterGap = v128.and(v128.or(i8x16.lt_s(first, splat(45)), inRange(first, 58, 4)), inLine);
    const loneZero = v128.and(i8x16.eq(second, splat(48)), i8x16.lt_s(third, splat(45)));
    zeros = i8x16.sub(zeros, v128.and(loneZero, afterGap));
    const fourOrFive = i8x16.eq(v128.or(second, splat(1)), splat(53));
    const candidates = v128.and(v128.and(fourOrFive, i8x16.eq(third, splat(48))), afterGap);
    if (v128.any_true(candidates)) statuses += statusCodes(line, at, i8x16.bitmask(candidates));
    // A constant step lets the processor start on the next block before this one is measured.
    at += 16;
  } while (length === 16);
  const end = at - 16 + length;
  const zeroCount = (sumLanes(zeros) * 0x01010101) >> 24;
  const start = line + indentAt(line);
  const sign = start >= end || isDigit(byteAt(start)) || isLetter(byteAt(start)) ? 0 : byteAt(start);
  const extras = <u64>((zeroCount << 8) | sign) * 0xd6e8feb86659fd93;
  templateHash = (((<u64>sumLanes(products)) << 32) | sumLanes(squares)) + statuses + extras;
  return end;
}

function sumLanes(words: v128): u32 {
  return (
    i32x4.extract_lane(words, 0) +
    i32x4.extract_lane(words, 1) +
    i32x4.extract_lane(words, 2) +
    i32x4.extract_lane(words, 3)
  );
}
