// Finds the odd line among look-alikes: a value that few lines have in a field with few values
// (one 500 among the 200s), or a number of a size or sign that few of the field's numbers have.
import { HashTable, mix } from "./hash";
import { setFloat, setWord, wordAt, zeroedScratch } from "./memory";
import { Kind, Words } from "./words";

const FEWEST_LINES = 10;
/** A field with more values than this holds ids or measurements, not states. */
const MOST_STATES = 12;

@unmanaged
class Field {
  lines: i32;
  distinct: i32;
  numbers: i32;
  digits: i32;
}

function surprise(field: Field, count: i32, share: i32): f32 {
  const bits: i32 = 31 - clz(field.lines / count);
  return count * share <= field.lines ? <f32>bits : 0;
}

/** Writes one f32 per line to `rarities`: 0, or about log2 of how many lines there are for each like it. */
export function markRareValues(words: Words, templates: usize, lines: i32, rarities: usize): void {
  const sizes = zeroedScratch(lines * 4);
  for (let line = 0; line < lines; line++)
    setWord(sizes, wordAt(templates, line), wordAt(sizes, wordAt(templates, line)) + 1);

  const fieldsOfLine = zeroedScratch(lines * 4);
  const layouts = HashTable.create();
  const counts = HashTable.create();
  for (let line = 0; line < lines; line++) {
    if (wordAt(sizes, wordAt(templates, line)) < FEWEST_LINES) continue;
    const first = words.first(line);
    const width = words.first(line + 1) - first;
    const model = layouts.first(mix(wordAt(templates, line), (<u64>width) << 32), line);
    const fields = model === line ? zeroedScratch(width * offsetof<Field>()) : <usize>wordAt(fieldsOfLine, model);
    setWord(fieldsOfLine, line, <i32>fields);
    for (let index = 0; index < width; index++) {
      const address = fields + index * offsetof<Field>();
      const field = changetype<Field>(address);
      const kind = words.kind(first + index);
      field.lines++;
      if (field.distinct <= MOST_STATES && counts.add(mix(address, (<u64>words.hash(first + index)) << 32), 1) === 1)
        field.distinct++;
      if (kind < Kind.Negative) continue;
      counts.add(mix(~(<u64>address), (<u64>kind) << 32), 1);
      field.numbers++;
      field.digits += max(kind - Kind.Number, 0);
    }
  }

  for (let line = 0; line < lines; line++) {
    const fields = <usize>wordAt(fieldsOfLine, line);
    const first = words.first(line);
    let rarest: f32 = 0;
    for (let index = 0; fields && index < words.first(line + 1) - first; index++) {
      const address = fields + index * offsetof<Field>();
      const field = changetype<Field>(address);
      const kind = words.kind(first + index);
      if (field.distinct > 1 && field.distinct <= MOST_STATES && field.distinct * 4 <= field.lines) {
        const count = counts.get(mix(address, (<u64>words.hash(first + index)) << 32));
        rarest = max(rarest, surprise(field, count, max(10, field.distinct * 5)));
      }
      const isLarge = (kind - Kind.Number - 1) * field.numbers >= field.digits;
      if (field.numbers * 2 > field.lines && (kind === Kind.Negative || (kind > Kind.Number && isLarge))) {
        rarest = max(rarest, surprise(field, counts.get(mix(~(<u64>address), (<u64>kind) << 32)), 30));
      }
    }
    setFloat(rarities, line, rarest);
  }
}
