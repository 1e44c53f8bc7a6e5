// Okapi BM25 of a query against each line. Two terms that are neighbours in the query also count as one of their own.
import { lineEnd } from "./bytes";
import { HashTable, mix } from "./hash";
import { Bytes, floatAt, scratch, setFloat, setWord, wordAt, zeroedScratch } from "./memory";
import { isLoneCharacter, readTerm, term } from "./terms";

const SATURATION: f32 = 1.2;
const LENGTH_WEIGHT: f32 = 0.4;
const MOST_TERMS = 256;

/** What `frequency` occurrences of a term count for. `norm` is 1 for a text of the usual length. */
export function saturated(frequency: f32, norm: f32): f32 {
  return (frequency * (SATURATION + 1)) / (frequency + SATURATION * norm);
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
    setFloat(scores, line, floatAt(scores, line) + rarity * saturated(frequency, norm));
  }
  postings.free();
  return scores;
}
