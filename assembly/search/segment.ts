// Builds one segment of the word index: for up to 1,024 files, which of them hold each key, and how.
//
// A segment is a table of buckets and then their postings, all as u32. A key's high 13 bits choose its bucket. The
// table has, for each bucket, where its postings start and a checksum of them, and last where the postings end.
// A posting is, from the high bits down: the key's low 16 bits, the file (10), `IN_PATH`, `IN_NAME`, and a count (4).
import { HashTable, hashBytes } from "../hash";
import { Bytes, releaseScratch, scratch, setWord, wordAt, zeroedScratch } from "../memory";
import { isLoneCharacter, readTerm, term } from "../terms";
import { findDefinitions } from "./blocks";
import { Kind } from "./heads";
import { findIdentifiers, hasTerms, identifierCount, KEY_BITS, keyOf, wholeKey } from "./identifiers";
import { Syntax } from "./lines";

const BUCKETS = 1 << (KEY_BITS - 16);
const IN_NAME = 16;
const IN_PATH = 32;

/** Pairs of a bucket and a posting, for the files so far. */
const postings = new Bytes();
/** For the current file: triples of a key, its count and its flags, and each key's place among them. */
const entries = new Bytes();
let places = changetype<HashTable>(0);

function addKey(key: i32, count: i32, flags: i32): void {
  const known = <i32>places.used;
  const place = places.first((<u64>key) << 20, known);
  if (place === known) {
    const entry = entries.reserve(12);
    entries.length += 12;
    setWord(entry, 0, key);
    store<u64>(entry, 0, 4);
  }
  const entry = entries.start + place * 12;
  setWord(entry, 1, wordAt(entry, 1) + count);
  setWord(entry, 2, wordAt(entry, 2) | flags);
}

/** Returns how many terms the identifier has. */
function addIdentifier(start: usize, end: usize, count: i32, flags: i32): i32 {
  addKey(wholeKey(start, end), count, flags);
  let terms = 0;
  if (!hasTerms(start, end)) return 1;
  for (let at = readTerm(start, end); term; at = readTerm(at, end)) {
    if (!isLoneCharacter) addKey(keyOf(term), count, flags);
    terms++;
  }
  return terms;
}

/** Flags the identifiers of a path or a name, without counting them. */
function flagAll(start: usize, end: usize, flags: i32): void {
  for (let edge = findIdentifiers(start, end); wordAt(edge, 0); edge += 8) {
    addIdentifier(wordAt(edge, 0), wordAt(edge, 1), 0, flags);
  }
}

/** Equal only for equal identifiers, as far as a hash can be. Up to 16 bytes it takes no branch, which is most. */
function quickHash(start: usize, end: usize): u64 {
  const length = end - start;
  if (length > 16) return hashBytes(start, end);
  const head = load<u64>(start) << ((<u64>(8 - min<usize>(length, 8))) << 3);
  return (head ^ (select<u64>(load<u64>(end - 8), 0, length > 8) * 0xc2b2ae3d27d4eb4f + length)) * 0x9e3779b97f4a7c15;
}

/** A distinct identifier of the current file. */
@unmanaged
class Tally {
  hash: u64;
  count: i32;
  edge: usize;
}

/**
 * Most identifiers repeat, so they are counted first and each is cut into terms once. Returns the count of terms.
 * This loop is most of a first search, so it has a table of its own, which is sized never to grow.
 */
function addText(text: usize, length: usize): i32 {
  const edges = findIdentifiers(text, text + length);
  const bits = 33 - clz(identifierCount | 1);
  const slots = zeroedScratch(4 << bits);
  const first = scratch(identifierCount * offsetof<Tally>());
  let next = first;
  for (let edge = edges; wordAt(edge, 0); edge += 8) {
    const hash = quickHash(wordAt(edge, 0), wordAt(edge, 1));
    let slot = <i32>(hash >> (64 - bits));
    while (wordAt(slots, slot) && changetype<Tally>(wordAt(slots, slot)).hash !== hash)
      slot = (slot + 1) & ((1 << bits) - 1);
    if (wordAt(slots, slot)) changetype<Tally>(wordAt(slots, slot)).count++;
    else {
      const tally = changetype<Tally>(next);
      tally.hash = hash;
      tally.count = 1;
      tally.edge = edge;
      setWord(slots, slot, <i32>next);
      next += offsetof<Tally>();
    }
  }
  // An identifier brings about two new keys, and a table is kept under half full.
  places = HashTable.create(4 << (32 - clz(<i32>((next - first) / offsetof<Tally>()) | 31)));
  let terms = 0;
  for (let at = first; at < next; at += offsetof<Tally>()) {
    const tally = changetype<Tally>(at);
    terms += tally.count * addIdentifier(wordAt(tally.edge, 0), wordAt(tally.edge, 1), tally.count, 0);
  }
  return terms;
}

/** Counts up to 7 are exact, and each step above doubles. */
function packCount(count: i32): i32 {
  return count < 8 ? count : min(15, 36 - clz(count));
}

/** Indexes a file, frees all scratch memory, and returns the file's length in terms. */
export function addToSegment(
  file: i32,
  path: usize,
  pathLength: usize,
  text: usize,
  length: usize,
  syntax: Syntax,
): i32 {
  entries.length = 0;
  const terms = addText(text, length);
  flagAll(path, path + pathLength, IN_PATH);
  if (syntax !== Syntax.Plain) {
    const blocks = findDefinitions(text, length, syntax);
    for (let index = 0; index < blocks.count; index++) {
      const block = blocks.at(index);
      if (block.kind !== Kind.Test) flagAll(text + block.nameFrom, text + block.nameTo, IN_NAME);
    }
  }
  let posting = postings.reserve(places.used * 8);
  postings.length += places.used * 8;
  for (let entry = entries.start; entry < entries.start + entries.length; entry += 12, posting += 8) {
    setWord(posting, 0, wordAt(entry, 0) >> 16);
    setWord(posting, 1, (wordAt(entry, 0) << 16) | (file << 6) | wordAt(entry, 2) | packCount(wordAt(entry, 1)));
  }
  releaseScratch();
  return terms;
}

/** The segment of the files added since the last call, after its length in u32. */
export function finishSegment(): usize {
  const end = postings.start + postings.length;
  const total = BUCKETS * 2 + 1 + <i32>(postings.length >> 3);
  const segment = scratch(4 + total * 4) + 4;
  store<i32>(segment - 4, total);
  const next = zeroedScratch(BUCKETS * 4);
  for (let at = postings.start; at < end; at += 8) setWord(next, wordAt(at, 0), wordAt(next, wordAt(at, 0)) + 1);
  for (let bucket = 0, start = BUCKETS * 2 + 1; bucket < BUCKETS; bucket++) {
    const count = wordAt(next, bucket);
    setWord(next, bucket, start);
    setWord(segment, bucket * 2, start);
    // A checksum starts from its bucket, so that a file of zeros does not pass.
    setWord(segment, bucket * 2 + 1, bucket + 1);
    start += count;
  }
  setWord(segment, BUCKETS * 2, total);
  for (let at = postings.start; at < end; at += 8) {
    const bucket = wordAt(at, 0);
    setWord(segment, wordAt(next, bucket), wordAt(at, 1));
    setWord(next, bucket, wordAt(next, bucket) + 1);
    setWord(segment, bucket * 2 + 1, wordAt(segment, bucket * 2 + 1) + wordAt(at, 1));
  }
  postings.length = 0;
  return segment - 4;
}
