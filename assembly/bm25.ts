// Okapi BM25 of a query against each line. Terms are the parts of camelCase, snake_case and paths,
// lightly stemmed; two parts that are neighbours in the query also count as a term of their own.
import { byteAt, isDigit, isLetter, isLower, isUpper, lineEnd } from "./bytes";
import { HashTable, mix } from "./hash";
import { Bytes, floatAt, scratch, setFloat, setWord, wordAt, zeroedScratch } from "./memory";

const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.4;
const STEM_LETTERS: usize = 6;
const MOST_TERMS = 256;

/** The term last read by `readTerm`, or 0 if the text had no more. */
let term: u64 = 0;
/** A lone letter or digit, such as the 5 of "5xx", counts only beside its neighbour. */
let isLoneCharacter = false;

function endsWith(end: usize, suffix: u32, length: u32): bool {
  return (load<u32>(end - 4) | 0x20202020) >> ((4 - length) * 8) === suffix;
}

function stemEnd(start: usize, end: usize): usize {
  if (end - start > 3 && endsWith(end, 0x73 /* s */, 1) && !endsWith(end, 0x7373 /* ss */, 2)) end--;
  if (end - start > 5 && endsWith(end, 0x676e69 /* ing */, 3)) end -= 3;
  else if (end - start > 4 && endsWith(end, 0x6465 /* ed */, 2)) end -= 2;
  else if (end - start > 3 && endsWith(end, 0x65 /* e */, 1)) end--;
  return min(end, start + STEM_LETTERS);
}

/** Sets `term` to the next one from `at`, and returns where it ends. */
function readTerm(at: usize, end: usize): usize {
  while (at < end && !isLetter(byteAt(at)) && !isDigit(byteAt(at)) && byteAt(at) < 128) at++;
  term = 0;
  if (at >= end) return end;
  const start = at;
  let stop: usize;
  if (isDigit(byteAt(at))) {
    while (isDigit(byteAt(at))) at++;
    stop = at;
  } else if (byteAt(at) >= 0xe0) {
    // Scripts without spaces are matched by the character.
    stop = at = min(at + 3, end);
  } else {
    while (isUpper(byteAt(at))) at++;
    if (at - start > 1 && isLower(byteAt(at)) && isLower(byteAt(at + 1))) at--;
    else while (isLower(byteAt(at)) || byteAt(at) - 128 < 0x60) at++;
    stop = stemEnd(start, at);
  }
  isLoneCharacter = at - start === 1;
  term = 1;
  for (let letter = start; letter < stop; letter++) term = term * 131 + (byteAt(letter) | 32);
  term = mix(term, 0);
  return at;
}

function indexQuery(at: usize, end: usize): HashTable {
  const terms = HashTable.create();
  let previous: u64 = 0;
  for (at = readTerm(at, end); term && terms.used < <u32>MOST_TERMS - 1; at = readTerm(at, end)) {
    terms.first(term, terms.used);
    if (previous) terms.first(mix(previous * 3, term), terms.used);
    previous = term;
  }
  return terms;
}

/** One f32 per line. `query` is one line too. */
export function rankLines(text: usize, lines: i32, query: usize): usize {
  const terms = indexQuery(query, lineEnd(query));
  const linesWith = zeroedScratch(MOST_TERMS * 4);
  const newestPosting = zeroedScratch(MOST_TERMS * 4);
  const lengths = scratch(lines * 4);
  // Triples of line, term and frequency.
  const postings = new Bytes();
  let postingCount = 0;
  let totalLength: f32 = 0;
  for (let line = 0; line < lines; line++) {
    const end = lineEnd(text);
    const firstOfLine = postingCount;
    let length = 0;
    let previous: u64 = 0;
    for (let at = readTerm(text, end); term; at = readTerm(at, end)) {
      length++;
      const isWanted = terms.get(term) > 0;
      const lookups = isWanted ? 1 + <i32>(previous !== 0) : 0;
      for (let pair = <i32>isLoneCharacter; pair < lookups; pair++) {
        const index = terms.get(pair ? mix(previous * 3, term) : term) - 1;
        if (index < 0) continue;
        if (wordAt(newestPosting, index) <= firstOfLine) {
          const posting = postings.reserve(12);
          postings.length += 12;
          setWord(posting, 0, line);
          setWord(posting, 1, index);
          setWord(posting, 2, 0);
          setWord(newestPosting, index, ++postingCount);
          setWord(linesWith, index, wordAt(linesWith, index) + 1);
        }
        const frequency = wordAt(newestPosting, index) * 3 - 1;
        setWord(postings.start, frequency, wordAt(postings.start, frequency) + 1);
      }
      previous = isWanted ? term : 0;
    }
    setWord(lengths, line, length);
    totalLength += <f32>length;
    text = end + 1;
  }

  const scores = zeroedScratch(lines * 4);
  for (let posting = 0; posting < postingCount; posting++) {
    const line = wordAt(postings.start, posting * 3);
    const holders = <f32>wordAt(linesWith, wordAt(postings.start, posting * 3 + 1));
    const frequency = <f32>wordAt(postings.start, posting * 3 + 2);
    const rarity = Mathf.log(1 + (<f32>lines - holders + 0.5) / (holders + 0.5));
    const norm: f32 = 1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * <f32>wordAt(lengths, line) * <f32>lines) / totalLength;
    setFloat(
      scores,
      line,
      floatAt(scores, line) + (rarity * frequency * (SATURATION + 1)) / (frequency + SATURATION * norm),
    );
  }
  postings.free();
  return scores;
}
