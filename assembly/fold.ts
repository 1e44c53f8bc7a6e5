// Clusters near-identical lines, wherever they stand. Lines that differ only in values start in one
// template; then a word becomes a value too where templates agree on everything but that word.
import { HashTable, mix } from "./hash";
import { scratch, setWord, wordAt } from "./memory";
import { markRareValues } from "./rare";
import { Kind, MOST_WORDS, Words } from "./words";

const VALUE = 0;
const ROUNDS = 3;
/** How many spellings of one word make it a value. */
const SPELLINGS = 4;

/** Each template's words, with each run of values as one VALUE, at the offset of its first line's words. */
let patterns: usize = 0;
let lengths: usize = 0;
const keysWithout = memory.data(MOST_WORDS * 8);

/** Joins neighbouring values in place, and returns the pattern's hash. */
function settle(pattern: usize, line: i32): u64 {
  let length = 0;
  let hash: u64 = 0;
  for (let index = 0; index < wordAt(lengths, line); index++) {
    const word = wordAt(pattern, index);
    if (word === VALUE && length && wordAt(pattern, length - 1) === VALUE) continue;
    setWord(pattern, length++, word);
    hash = mix(hash, <u32>word);
  }
  setWord(lengths, line, length);
  return hash;
}

/** Per word, hashes the pattern as it would be if that word were a value. Returns the count of constants. */
function hashWithoutEachWord(pattern: usize, length: i32): i32 {
  let constants = 0;
  let running: u64 = 1;
  let toLastConstant: u64 = 1;
  for (let index = 0; index < length; index++) {
    store<u64>(keysWithout + index * 8, toLastConstant);
    running = mix(running, <u32>wordAt(pattern, index));
    if (wordAt(pattern, index) === VALUE) continue;
    toLastConstant = running;
    constants++;
  }
  running = toLastConstant = 2;
  for (let index = length - 1; index >= 0; index--) {
    store<u64>(keysWithout + index * 8, mix(load<u64>(keysWithout + index * 8) * 3, toLastConstant));
    running = mix(running, <u32>wordAt(pattern, index));
    if (wordAt(pattern, index) !== VALUE) toLastConstant = running;
  }
  return constants;
}

function patternOf(words: Words, line: i32): usize {
  return patterns + words.first(line) * 4;
}

/** One round of merging. Returns whether any word became a value. */
function generalise(words: Words, templates: usize, lines: i32): bool {
  const spellings = HashTable.create();
  for (let line = 0; line < lines; line++) {
    if (wordAt(templates, line) !== line) continue;
    const pattern = patternOf(words, line);
    hashWithoutEachWord(pattern, wordAt(lengths, line));
    for (let index = 0; index < wordAt(lengths, line); index++) {
      spellings.add(load<u64>(keysWithout + index * 8), wordAt(pattern, index) === VALUE ? SPELLINGS - 1 : 1);
    }
  }
  let changed = false;
  const merged = HashTable.create();
  for (let line = 0; line < lines; line++) {
    const template = wordAt(templates, line);
    if (template !== line) {
      setWord(templates, line, wordAt(templates, template));
      continue;
    }
    const pattern = patternOf(words, line);
    const constants = hashWithoutEachWord(pattern, wordAt(lengths, line));
    // The less that two lines share, the more spellings it takes to call them alike.
    let most = constants > 3 ? SPELLINGS - 1 : constants > 1 ? SPELLINGS * 2 : i32.MAX_VALUE;
    let chosen = -1;
    for (let index = 0; index < wordAt(lengths, line); index++) {
      const count = wordAt(pattern, index) === VALUE ? 0 : spellings.get(load<u64>(keysWithout + index * 8));
      if (count <= most) continue;
      most = count;
      chosen = index;
    }
    if (chosen >= 0) setWord(pattern, chosen, VALUE);
    changed = changed || chosen >= 0;
    setWord(templates, line, merged.first(settle(pattern, line), line));
  }
  return changed;
}

/**
 * Three columns of `lines` entries: the first line that differs only in numbers and ids (i32), the
 * first line of the same template (i32), and how unusual the line's rarest value is, in bits (f32).
 */
export function foldLines(text: usize, length: usize, lines: i32): usize {
  const words = Words.cut(text, length, lines);
  const twins = scratch(lines * 12);
  const templates = twins + lines * 4;
  patterns = scratch(words.first(lines) * 4);
  lengths = scratch(lines * 4);
  const seenTwins = HashTable.create();
  const seenTemplates = HashTable.create();
  for (let line = 0; line < lines; line++) {
    let twin: u64 = 0;
    for (let word = words.first(line); word < words.first(line + 1); word++) {
      const kind = words.kind(word);
      twin = mix(twin, kind <= Kind.Path ? words.hash(word) : VALUE);
      setWord(patterns, word, kind === Kind.Constant ? words.hash(word) | 1 : VALUE);
    }
    setWord(lengths, line, words.first(line + 1) - words.first(line));
    setWord(twins, line, seenTwins.first(twin, line));
    setWord(templates, line, seenTemplates.first(settle(patternOf(words, line), line), line));
  }
  for (let round = 0; round < ROUNDS && generalise(words, templates, lines); ) round++;
  markRareValues(words, templates, lines, templates + lines * 4);
  return twins;
}
