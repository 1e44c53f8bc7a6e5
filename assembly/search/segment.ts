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
import { findIdentifiers, hasTerms, KEY_BITS, keyOf, wholeKey } from "./identifiers";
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

/** Most identifiers repeat, so they are counted first and each is cut into terms once. Returns the count of terms. */
function addText(text: usize, length: usize): i32 {
  const edges = findIdentifiers(text, text + length);
  const distinct = HashTable.create();
  const counts = scratch(length * 2 + 4);
  for (let edge = edges; wordAt(edge, 0); edge += 8) {
    const known = <i32>distinct.used;
    const index = distinct.first(hashBytes(wordAt(edge, 0), wordAt(edge, 1)), known);
    // The distinct identifiers' edges take the place of those already read.
    if (index === known) store<u64>(edges + index * 8, load<u64>(edge));
    setWord(counts, index, index === known ? 1 : wordAt(counts, index) + 1);
  }
  let terms = 0;
  for (let index = 0; index < <i32>distinct.used; index++) {
    const count = wordAt(counts, index);
    terms += count * addIdentifier(wordAt(edges, index * 2), wordAt(edges, index * 2 + 1), count, 0);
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
  places = HashTable.create();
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
