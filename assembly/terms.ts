// The terms that every ranking matches by: the parts of camelCase, snake_case and paths, lightly stemmed and hashed.
import { byteAt, isDigit, isLetter, isLower, isUpper } from "./bytes";
import { mix } from "./hash";

const STEM_LETTERS: usize = 6;

/** The term last read by `readTerm`, or 0 if the text had no more. */
export let term: u64 = 0;
/** A lone letter or digit, such as the 5 of "5xx", counts only beside its neighbour. */
export let isLoneCharacter = false;

function endsWith(end: usize, suffix: u32, length: u32): bool {
  return (load<u32>(end - 4) | 0x20202020) >> ((4 - length) * 8) === suffix;
}

function stemEnd(start: usize, end: usize): usize {
  if (end - start > 3 && endsWith(end, 0x73 /* s */, 1) && !endsWith(end, 0x7373 /* ss */, 2)) end--;
  if (end - start > 5 && endsWith(end, 0x676e69 /* ing */, 3)) end -= 3;
  else if (end - start > 4 && endsWith(end, 0x6465 /* ed */, 2)) end -= 2;
  else if (end - start > 3 && endsWith(end, 0x65 /* e */, 1)) end--;
  if (end - start > 5 && (endsWith(end, 0x7265 /* er */, 2) || endsWith(end, 0x726f /* or */, 2))) end -= 2;
  else if (end - start > 6 && endsWith(end, 0x6e6f69 /* ion */, 3)) end -= 3;
  else if (end - start > 4 && (endsWith(end, 0x69 /* i */, 1) || endsWith(end, 0x79 /* y */, 1))) end--;
  // "logg" of "logging" and "logger" is "log".
  if (end - start > 3 && byteAt(end - 1) === byteAt(end - 2)) end--;
  return min(end, start + STEM_LETTERS);
}

/** Sets `term` to the next one from `at`, and returns where it ends. */
export function readTerm(at: usize, end: usize): usize {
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
