// Constant vectors, read from memory. Bun's ahead-of-time compiler builds a literal vector anew at
// each use, in three instructions where a load takes one.

const SPLATS = memory.data(256 * 16, 16);
for (let byte = 0; byte < 256; byte++) v128.store(SPLATS + byte * 16, i8x16.splat(<i8>byte));

const ONES_THEN_ZEROS = memory.data<i64>([-1, -1, 0, 0]);
const HIGH_BYTES = memory.data<u16>([0xff00, 0xff00, 0xff00, 0xff00, 0xff00, 0xff00, 0xff00, 0xff00]);
/** Backspace, "\n", escape and "\r", each at its low nibble. No other entry has its own. */
const CONTROLS = memory.data<u8>([1, 0, 0, 0, 0, 0, 0, 0, 8, 0, 10, 27, 0, 13, 0, 0]);

export function splat(byte: i32): v128 {
  return v128.load(SPLATS + ((byte & 255) << 4));
}

/** All ones in the first `count` lanes. */
export function firstLanes(count: i32): v128 {
  return v128.load(ONES_THEN_ZEROS + 16 - count);
}

/** Spreads the low byte of each 16-bit lane of a mask over the whole lane. */
export function spreadLowBytes(mask: v128): v128 {
  return i16x8.eq(v128.or(mask, v128.load(HIGH_BYTES)), splat(255));
}

export function spreadHighBytes(mask: v128): v128 {
  return i16x8.lt_s(mask, splat(0));
}

/** Looks each byte's low nibble up. A relaxed swizzle differs between processors only for indexes above 15. */
export function byLowNibble(table: v128, bytes: v128): v128 {
  return i8x16.relaxed_swizzle(table, v128.and(bytes, splat(15)));
}

/** The lanes that end a line or move a terminal's cursor, as bits. */
export function controlLanes(bytes: v128): i32 {
  return i8x16.bitmask(i8x16.eq(byLowNibble(v128.load(CONTROLS), bytes), bytes));
}
