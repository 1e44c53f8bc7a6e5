// Scores a query against a file's blocks and lines. Each key of the query has four weights, one for each way of
// reading the query, so every score is four sums at once.
import { saturated } from "../bm25";
import { HashTable, hashBytes, mix } from "../hash";
import { Bytes, scratch, setWord, wordAt, zeroedScratch } from "../memory";
import { isLoneCharacter, readTerm, term } from "../terms";
import { Blocks } from "./blocks";
import { findIdentifiers, hasTerms, keyOf, wholeKey } from "./identifiers";
import { LineKind } from "./lines";
import { append } from "./list";

const USUAL_BLOCK_TERMS: f32 = 100;
const LENGTH_WEIGHT: f32 = 0.6;
/** Stands for a term that the query does not have. */
const OTHER = -1;

/** src/kernel/search.ts reads this. */
@unmanaged
class BlockScores {
  /** BM25 of all its lines. */
  body: v128;
  /** The same, where a key counts for less the more blocks of this file have it. */
  local: v128;
  comments: v128;
  name: v128;
  /** Its best line. */
  line: v128;
  terms: f32;
  /** The share of its name's terms that the query has. */
  nameShare: f32;
  unused: f64;
}

let keyCount = 0;
let weights: usize = 0;
/** From a key, or two neighbouring terms' indexes, to an index of `weights`. */
let indexes = changetype<HashTable>(0);
/** From an identifier to its place in `spellings`, which holds a count, its own index, and its terms' indexes. */
let known = changetype<HashTable>(0);
const spellings = new Bytes();
/** The indexes that the current file's lines hold. */
const hits = new Bytes();

function pairKey(first: i32, second: i32): u64 {
  return mix((<u64>(first + 1)) << 32, second);
}

/**
 * Sets the query until `releaseScratch`. `keys` has two i32 per entry: a key and -1, or for two terms that are
 * neighbours their indexes. `keyWeights` has four f32 per entry.
 */
export function setQuery(keys: usize, keyWeights: usize, count: i32): void {
  keyCount = count;
  weights = keyWeights;
  indexes = HashTable.create();
  known = HashTable.create();
  spellings.length = 0;
  for (let index = 0; index < count; index++) {
    const first = wordAt(keys, index * 2);
    const second = wordAt(keys, index * 2 + 1);
    indexes.first(second < 0 ? mix(first, 0) : pairKey(first, second), index);
  }
}

function spellingOf(start: usize, end: usize): usize {
  const next = <i32>spellings.length;
  const place = known.first(hashBytes(start, end), next);
  if (place === next) {
    append(spellings, 0);
    append(spellings, indexes.get(mix(wholeKey(start, end), 0)) - 1);
    if (hasTerms(start, end)) {
      for (let at = readTerm(start, end); term; at = readTerm(at, end)) {
        if (!isLoneCharacter) append(spellings, indexes.get(mix(keyOf(term), 0)) - 1);
      }
    }
    store<i32>(spellings.start + place, (<i32>spellings.length - place - 8) >> 2);
  }
  return spellings.start + place;
}

/** Fills `hits`. Returns, for each line and one more, its first hit and the count of terms before it. */
function findHits(text: usize, blocks: Blocks): usize {
  const lines = scratch((blocks.lineCount + 1) * 8);
  let edge = findIdentifiers(text, text + wordAt(blocks.offsets, blocks.lineCount));
  let terms = 0;
  hits.length = 0;
  for (let line = 0; line <= blocks.lineCount; line++) {
    setWord(lines, line * 2, <i32>hits.length >> 2);
    setWord(lines, line * 2 + 1, terms);
    if (line === blocks.lineCount) break;
    const end = <i32>text + wordAt(blocks.offsets, line + 1);
    for (let previous = OTHER; wordAt(edge, 0) && wordAt(edge, 0) < end; edge += 8) {
      const spelling = spellingOf(wordAt(edge, 0), wordAt(edge, 1));
      if (wordAt(spelling, 1) !== OTHER) append(hits, wordAt(spelling, 1));
      terms += wordAt(spelling, 0);
      for (let part = 0; part < wordAt(spelling, 0); part++) {
        const index = wordAt(spelling, part + 2);
        if (index !== OTHER) append(hits, index);
        const pair = index === OTHER || previous === OTHER ? OTHER : indexes.get(pairKey(previous, index)) - 1;
        if (pair !== OTHER) append(hits, pair);
        previous = index;
      }
    }
  }
  return lines;
}

function weightOf(index: i32): v128 {
  return v128.load(weights + index * 16);
}

function addScaled(sum: v128, index: i32, factor: f32): v128 {
  return f32x4.add(sum, f32x4.mul(weightOf(index), f32x4.splat(factor)));
}

function scoreName(scores: BlockScores, start: usize, end: usize): void {
  let terms = 0;
  let matched = 0;
  for (let edge = findIdentifiers(start, end); wordAt(edge, 0); edge += 8) {
    const spelling = spellingOf(wordAt(edge, 0), wordAt(edge, 1));
    terms += wordAt(spelling, 0);
    for (let part = -1, previous = OTHER; part < wordAt(spelling, 0); part++) {
      const index = wordAt(spelling, part + 2);
      const pair = index === OTHER || previous === OTHER ? OTHER : indexes.get(pairKey(previous, index)) - 1;
      if (pair !== OTHER) scores.name = addScaled(scores.name, pair, 1);
      if (index !== OTHER) scores.name = addScaled(scores.name, index, 1);
      if (part < 0) continue;
      matched += <i32>(index !== OTHER && v128.any_true(weightOf(index)));
      previous = index;
    }
  }
  scores.nameShare = <f32>matched / <f32>max(terms, 1);
}

/** Returns one `BlockScores` per block, then four f32 per line, then four for the whole file. */
export function scoreBlocks(text: usize, blocks: Blocks): usize {
  const result = zeroedScratch(blocks.count * offsetof<BlockScores>() + (blocks.lineCount + 1) * 16);
  const lineScores = result + blocks.count * offsetof<BlockScores>();
  const lines = findHits(text, blocks);

  // By key: how many blocks hold it, and the last block and line that did, counted from 1.
  const holders = zeroedScratch(keyCount * 4);
  const lastBlock = zeroedScratch(keyCount * 4);
  const lastLine = zeroedScratch(keyCount * 4);
  for (let line = 0; line < blocks.lineCount; line++) {
    const owner = wordAt(blocks.owners, line) + 1;
    for (let hit = wordAt(lines, line * 2); hit < wordAt(lines, line * 2 + 2); hit++) {
      const index = wordAt(hits.start, hit);
      if (wordAt(lastBlock, index) !== owner) setWord(holders, index, wordAt(holders, index) + 1);
      setWord(lastBlock, index, owner);
    }
  }
  const rarities = scratch(keyCount * 4);
  let whole = f32x4.splat(0);
  for (let index = 0; index < keyCount; index++) {
    const count = <f32>wordAt(holders, index);
    if (!count) continue;
    store<f32>(rarities + index * 4, Mathf.log(1 + <f32>blocks.count / count) / Mathf.log(1 + <f32>blocks.count));
    whole = addScaled(whole, index, 1);
  }
  v128.store(lineScores + blocks.lineCount * 16, whole);

  // By key: how often the current block has it, and how often in comments. `seen` lists the keys that it has.
  const counts = zeroedScratch(keyCount * 8);
  const seen = scratch(keyCount * 4);
  for (let owner = 0; owner < blocks.count; owner++) {
    const block = blocks.at(owner);
    const scores = changetype<BlockScores>(result + owner * offsetof<BlockScores>());
    let seenCount = 0;
    for (let line = block.start; line <= block.end; line++) {
      if (wordAt(blocks.owners, line) !== owner) continue;
      scores.terms += <f32>(wordAt(lines, line * 2 + 3) - wordAt(lines, line * 2 + 1));
      const isComment = <i32>(wordAt(blocks.kinds, line) === LineKind.Comment);
      let sum = f32x4.splat(0);
      for (let hit = wordAt(lines, line * 2); hit < wordAt(lines, line * 2 + 2); hit++) {
        const index = wordAt(hits.start, hit);
        if (!wordAt(counts, index * 2)) setWord(seen, seenCount++, index);
        setWord(counts, index * 2, wordAt(counts, index * 2) + 1);
        setWord(counts, index * 2 + 1, wordAt(counts, index * 2 + 1) + isComment);
        if (wordAt(lastLine, index) !== line + 1) sum = addScaled(sum, index, load<f32>(rarities + index * 4));
        setWord(lastLine, index, line + 1);
      }
      v128.store(lineScores + line * 16, sum);
      scores.line = f32x4.max(scores.line, sum);
    }
    const norm: f32 = 1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * scores.terms) / USUAL_BLOCK_TERMS;
    for (let place = 0; place < seenCount; place++) {
      const index = wordAt(seen, place);
      const strength = saturated(<f32>wordAt(counts, index * 2), norm);
      scores.body = addScaled(scores.body, index, strength);
      scores.local = addScaled(scores.local, index, strength * load<f32>(rarities + index * 4));
      scores.comments = addScaled(scores.comments, index, saturated(<f32>wordAt(counts, index * 2 + 1), norm));
      store<u64>(counts + index * 8, 0);
    }
    if (seenCount && block.nameTo) scoreName(scores, text + block.nameFrom, text + block.nameTo);
  }
  return result;
}
