// Arbitraries that damage real input in the ways that pipes, terminals, editors and crashes do.
import fc from "fast-check";

const FRAGMENTS = [
  ...'{}[]",:|\\/-+@#= \t\r\n\0',
  ...["\n\n", "\r\n", "\ufeff", "語", "😀", "\u2028", "\x1b[31m", "\x1b[K", "$&", "__proto__", "constructor", " -> "],
];
const NUMBERS = ["0", "-1", "4294967296", "9007199254740991", ""];

/** Each takes the lines, a line's index and a free number. */
const EDITS = {
  drop: (lines, at, n) => lines.toSpliced(at, 1 + (n % 4)),
  repeat: (lines, at, n) => lines.toSpliced(at, 0, ...Array(n % 30).fill(lines[at])),
  move: (lines, at, n) => lines.with(at, lines[n % lines.length]),
  head: (lines, at, n) => [...lines.slice(0, at), lines[at].slice(0, n % (lines[at].length + 1))],
  tail: (lines, at) => lines.slice(at),
  cut: (lines, at, n) => lines.with(at, `${lines[at].slice(0, n % (lines[at].length + 1))}\n`),
  insert: (lines, at, n) => {
    const [line, column] = [lines[at], n % (lines[at].length + 1)];
    return lines.with(at, line.slice(0, column) + FRAGMENTS[(n >> 8) % FRAGMENTS.length] + line.slice(column));
  },
  number: (lines, at, n) => lines.with(at, lines[at].replace(/\d+/g, NUMBERS[n % NUMBERS.length])),
  word: (lines, _, n) => {
    const words = lines.join("").match(/\w+/g) ?? ["a"];
    return lines.map((line) => line.replaceAll(words[n % words.length], () => FRAGMENTS[n % FRAGMENTS.length]));
  },
  crlf: (lines) => lines.map((line) => line.replace(/\n$/, "\r\n")),
};

/** Evenly spread, unlike `fc.nat`, which favours the ends of its range. */
export const anyNumber = fc.noBias(fc.nat());

/** Up to five edits, for `edited`. */
export const edits = fc.array(fc.tuple(fc.constantFrom(...Object.keys(EDITS)), anyNumber, anyNumber), { maxLength: 5 });

export function edited(text, list) {
  const apply = (lines, [name, at, n]) => (lines.length ? EDITS[name](lines, at % lines.length, n) : lines);
  return list.reduce(apply, text.split(/(?<=\n)/)).join("");
}

/** One of the texts, edited. */
export const damagedText = (texts) =>
  fc.tuple(fc.nat(texts.length - 1), edits).map(([index, list]) => edited(texts[index], list));

/** The bytes with a few of them changed, and sometimes cut short. */
export const damagedBytes = (bytes) =>
  fc
    .tuple(fc.array(fc.tuple(anyNumber, fc.nat(255)), { maxLength: 3 }), fc.option(anyNumber, { freq: 2 }))
    .map(([changes, end]) => {
      const copy = Buffer.from(bytes);
      for (const [at, byte] of changes) copy[at % copy.length] = byte;
      return end === null ? copy : copy.subarray(0, end % copy.length);
    });
