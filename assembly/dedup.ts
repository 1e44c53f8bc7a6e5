// Exact repeats, of single lines and of runs of lines.
import { lineEnd } from "./bytes";
import { HashTable, hashBytes, mix } from "./hash";
import { scratch, setWord, wordAt } from "./memory";

const SHORTEST_BLOCK = 3;

/** Per line, the index of the first line with the same bytes. */
export function firstOccurrences(text: usize, lines: i32): usize {
  const firsts = scratch(lines * 4);
  const seen = HashTable.create();
  for (let line = 0; line < lines; line++) {
    const end = lineEnd(text);
    setWord(firsts, line, seen.first(hashBytes(text, end), line));
    text = end + 1;
  }
  return firsts;
}

/** Per line, the earlier line that it copies as part of a repeated run of lines, or -1. */
export function repeatedBlocks(firsts: usize, lines: i32): usize {
  const sources = scratch(lines * 4);
  memory.fill(sources, 0xff, lines * 4);
  const seen = HashTable.create();
  for (let line = 0; line + SHORTEST_BLOCK <= lines; ) {
    let key: u64 = 0;
    for (let offset = 0; offset < SHORTEST_BLOCK; offset++) key = mix(key, wordAt(firsts, line + offset));
    let source = seen.first(key, line);
    if (source === line) line++;
    else
      do setWord(sources, line++, source++);
      while (line < lines && wordAt(firsts, line) === wordAt(firsts, source));
  }
  return sources;
}
