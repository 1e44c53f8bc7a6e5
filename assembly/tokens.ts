// Estimates o200k tokens by cutting text as that tokenizer does (words, digit triples, runs of
// punctuation and of space) and pricing each piece by its length. The prices are fitted averages.
import { byteAt, isContinuation, isDigit, isLetter, isLower, isUpper, lineEnd, NEWLINE, SPACE, TAB } from "./bytes";
import { scratch, setFloat } from "./memory";

/** Bit n is set if the nth letter is a vowel. */
const VOWELS: u32 = 0x1104111;

function isBlank(byte: u32): bool {
  return byte === SPACE || byte === TAB;
}

function isPunctuation(byte: u32): bool {
  return byte < 128 && byte !== NEWLINE && !isBlank(byte) && !isLetter(byte) && !isDigit(byte);
}

function excess(length: usize, free: i32): f32 {
  return <f32>max(<i32>length - free, 0);
}

/** The tokens of one line, its "\n" included. */
export function lineTokens(start: usize, end: usize): f32 {
  let total: f32 = 0;
  let at = start;
  while (at < end) {
    const from = at;
    const byte = byteAt(at);
    if (isLetter(byte)) {
      while (isUpper(byteAt(at)) && at < end) at++;
      const capitals = at - from;
      // Runs of consonants mark ids and abbreviations, which the vocabulary lacks.
      let consonants = 0;
      for (; isLower(byteAt(at)) && at < end; at++) {
        consonants = (VOWELS >> (byteAt(at) - 97)) & 1 ? 0 : consonants + 1;
        if (consonants > 3) total += 0.5;
      }
      const afterSpace = from > start && byteAt(from - 1) === SPACE;
      total += 1 + 0.25 * excess(capitals, 2) + (afterSpace ? 0.06 : 0.13) * excess(at - from - capitals, 5);
      if (isDigit(byteAt(at)) || (from > start && isDigit(byteAt(from - 1)))) total += 0.3 * excess(at - from, 2);
    } else if (isDigit(byte)) {
      while (isDigit(byteAt(at)) && at < end) at++;
      total += <f32>((at - from + 2) / 3);
    } else if (isBlank(byte)) {
      while (isBlank(byteAt(at)) && at < end) at++;
      // The last space joins the next piece, unless that is a number.
      if (at - from > 1 && at < end) total += 1 + <f32>(at - from) / 80;
      if (isDigit(byteAt(at))) total += 1;
    } else if (byte < 128) {
      let changes = 0;
      for (at++; isPunctuation(byteAt(at)) && at < end; at++) changes += <i32>(byteAt(at) !== byteAt(at - 1));
      const joinsWord = at - from === 1 && isLetter(byteAt(at)) && !(from > start && byteAt(from - 1) === SPACE);
      total += joinsWord ? 0.35 : 1 + 0.5 * excess(changes, 2) + (changes ? 0.1 : 0) + <f32>(at - from) / 48;
    } else {
      for (at++; isContinuation(byteAt(at)) && at < end; ) at++;
      const isRepeat = from >= start + 3 && ((load<u32>(from - 3) ^ load<u32>(from)) & 0xffffff) === 0;
      const isBoxDrawing = byte === 0xe2 && (byteAt(from + 1) & 0xfc) === 0x94;
      if (byte < 0xe0) total += 0.35;
      else if (isBoxDrawing) total += isRepeat ? 0.12 : 1.1;
      else total += byte === 0xe2 || byte >= 0xf0 ? 1.5 : 0.8;
    }
  }
  // A line break merges with punctuation or another break before it.
  return total + (end === start || isPunctuation(byteAt(end - 1)) ? 0.05 : 1);
}

export function countTokens(text: usize, length: usize): f64 {
  let total: f64 = 0;
  for (let at = text; at < text + length; ) {
    const end = lineEnd(at);
    total += lineTokens(at, end);
    at = end + 1;
  }
  return total;
}

/** One f32 per line. */
export function countTokensByLine(text: usize, lines: i32): usize {
  const counts = scratch(lines * 4);
  for (let line = 0; line < lines; line++) {
    const end = lineEnd(text);
    setFloat(counts, line, lineTokens(text, end));
    text = end + 1;
  }
  return counts;
}
