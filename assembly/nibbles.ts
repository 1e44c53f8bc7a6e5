// The prefilter of the literal search. For each of four positions, two tables give the buckets that
// accept a byte's low and high nibble. A bucket accepts every mix of its members' nibbles, so each
// literal gets the window and the bucket that let the least ordinary text through.
import { byteAt, isLetter, SPACE } from "./bytes";

export const WINDOW = 4;
export const TABLE_BYTES: usize = WINDOW * 32;
const BUCKETS = 8;
const ANY: u32 = 0xffffffff;
/** A bit for each of j, k, q, v, w, x and z. */
const RARE_LETTERS: u32 = 0x2e10600;

/** Per bucket and position: a bit for each low nibble, and above those for each high one. */
const members = memory.data(BUCKETS * WINDOW * 4);
const shares = memory.data(BUCKETS * 4);

/** The share of a log's bytes that these nibbles accept, roughly. */
function shareOf(nibbles: u32): f32 {
  const high = nibbles >> 16;
  const percent = 2 + 15 * popcnt(high & 0x0c) + 3 * popcnt(high & 0x30) + 28 * popcnt(high & 0xc0);
  return <f32>(popcnt(nibbles & 0xffff) * percent);
}

/** Past the literal's end, any byte will do. */
function nibblesAt(at: usize, end: usize, foldsCase: bool): u32 {
  if (at >= end) return ANY;
  const byte = byteAt(at);
  const otherCase = foldsCase && isLetter(byte) ? byte ^ 32 : byte;
  return (1 << (byte & 15)) | (0x10000 << (byte >> 4)) | (0x10000 << (otherCase >> 4));
}

/** Four letters may be a common word. A rare letter, a sign, or a change between the two is less likely. */
function oddnessAt(at: usize): i32 {
  let oddness = 0;
  for (let position = 0; position < WINDOW; position++) {
    const byte = byteAt(at + position);
    if (isLetter(byte)) oddness += (RARE_LETTERS >> ((byte | 32) - 97)) & 1;
    else if (byte !== SPACE) oddness += 1;
    if (position && isLetter(byte) !== isLetter(byteAt(at + position - 1))) oddness += 2;
  }
  return oddness;
}

export function rarestWindow(start: usize, end: usize): usize {
  let rarest = start;
  let most = -1;
  for (let at = start; at + WINDOW <= end; at++) {
    const oddness = oddnessAt(at);
    if (oddness <= most) continue;
    most = oddness;
    rarest = at;
  }
  return rarest;
}

function shareWith(bucket: i32, window: usize, end: usize, foldsCase: bool): f32 {
  let share: f32 = 1;
  for (let position = 0; position < WINDOW; position++) {
    share *= shareOf(
      load<u32>(members + (bucket * WINDOW + position) * 4) | nibblesAt(window + position, end, foldsCase),
    );
  }
  return share;
}

export function clearBuckets(): void {
  memory.fill(members, 0, BUCKETS * WINDOW * 4);
  memory.fill(shares, 0, BUCKETS * 4);
}

export function addToBucket(window: usize, end: usize, foldsCase: bool): void {
  let best = 0;
  let least = f32.MAX_VALUE;
  for (let bucket = 0; bucket < BUCKETS; bucket++) {
    const growth = shareWith(bucket, window, end, foldsCase) - load<f32>(shares + bucket * 4);
    if (growth >= least) continue;
    least = growth;
    best = bucket;
  }
  store<f32>(shares + best * 4, shareWith(best, window, end, foldsCase));
  for (let position = 0; position < WINDOW; position++) {
    const entry = members + (best * WINDOW + position) * 4;
    store<u32>(entry, load<u32>(entry) | nibblesAt(window + position, end, foldsCase));
  }
}

/** Writes the low and the high table of each position in turn, to zeroed memory. */
export function writeTables(tables: usize): void {
  for (let entry = 0; entry < BUCKETS * WINDOW; entry++) {
    for (let nibbles = load<u32>(members + entry * 4); nibbles; nibbles &= nibbles - 1) {
      const cell = tables + (entry % WINDOW) * 32 + ctz(nibbles);
      store<u8>(cell, byteAt(cell) | (1 << (entry / WINDOW)));
    }
  }
}
