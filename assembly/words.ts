// Cuts lines into words for folding, and says of each whether it is a value or part of the template.
import { byteAt, isDigit, isUpper, lineEnd } from "./bytes";
import { hashBytes, mix } from "./hash";
import { scratch, setWord, wordAt } from "./memory";

/** Further words of a line are mixed into its last one. */
export const MOST_WORDS = 96;

export const enum Kind {
  Constant,
  Path,
  /** A date's name, an id, or anything else with a digit. */
  Variable,
  Negative,
  /** A number is `Number` plus its count of whole digits. */
  Number,
}

const SEPARATOR: u32 = 1;
const DIGIT: u32 = 2;
const SLASH: u32 = 4;
const classes = memory.data(256);
const CALENDAR = "JanFebMarAprMayJunJulAugSepOctNovDecMonTueWedThuFriSatSun";
const SEPARATORS = " \t\n,;:=()[]{}<>|\"'`";

function prepareClasses(): void {
  for (let index = 0; index < SEPARATORS.length; index++) store<u8>(classes + SEPARATORS.charCodeAt(index), SEPARATOR);
  memory.fill(classes + 48, <u8>DIGIT, 10);
  store<u8>(classes + 47, SLASH);
  store<u8>(classes + 92, SLASH);
}

function isCalendarName(at: usize): bool {
  for (let index = 0; index < CALENDAR.length; index += 3) {
    const name =
      CALENDAR.charCodeAt(index) | (CALENDAR.charCodeAt(index + 1) << 8) | (CALENDAR.charCodeAt(index + 2) << 16);
    if ((load<i32>(at) & 0xffffff) === name) return true;
  }
  return false;
}

/** A number may have a sign, a fraction and a short unit. */
function kindWithDigits(start: usize, end: usize): i32 {
  const first = start + <usize>(byteAt(start) === 45);
  let at = first;
  while (isDigit(byteAt(at))) at++;
  const digits = <i32>(at - first);
  if (byteAt(at) === 46) for (at++; isDigit(byteAt(at)); ) at++;
  if (!digits || digits > 12 || end - at > 2 || (at < end && isDigit(byteAt(end - 1)))) return Kind.Variable;
  return first > start ? Kind.Negative : Kind.Number + digits;
}

/** The words of all lines: those of line n run from `first(n)` to `first(n + 1)`. */
@unmanaged
export class Words {
  starts: usize;
  hashes: usize;
  kinds: usize;

  static cut(text: usize, length: usize, lines: i32): Words {
    prepareClasses();
    const words = changetype<Words>(scratch(offsetof<Words>()));
    const most = min<usize>((length >> 1) + lines, <usize>lines * MOST_WORDS);
    words.starts = scratch((lines + 1) * 4);
    words.hashes = scratch(most * 4);
    words.kinds = scratch(most);
    let count = 0;
    for (let line = 0; line < lines; line++) {
      setWord(words.starts, line, count);
      const end = lineEnd(text);
      count = words.cutLine(text, end, count);
      text = end + 1;
    }
    setWord(words.starts, lines, count);
    return words;
  }

  @inline first(line: i32): i32 {
    return wordAt(this.starts, line);
  }

  @inline hash(word: i32): u32 {
    return <u32>wordAt(this.hashes, word);
  }

  @inline kind(word: i32): i32 {
    return <i32>byteAt(this.kinds + word);
  }

  private cutLine(at: usize, end: usize, count: i32): i32 {
    const limit = count + MOST_WORDS;
    for (; at < end; at++) {
      const start = at;
      let seen: u32 = 0;
      for (; byteAt(classes + byteAt(at)) !== SEPARATOR; at++) seen |= byteAt(classes + byteAt(at));
      if (at === start) continue;
      let kind: i32 = Kind.Constant;
      if (seen & DIGIT) kind = kindWithDigits(start, at);
      else if (seen & SLASH) kind = Kind.Path;
      else if (at - start === 3 && isUpper(byteAt(start)) && isCalendarName(start)) kind = Kind.Variable;
      const hash = hashBytes(start, at);
      if (count < limit) {
        setWord(this.hashes, count, <i32>hash);
        store<u8>(this.kinds + count++, kind);
      } else if (kind === Kind.Constant) {
        setWord(
          this.hashes,
          count - 1,
          <i32>mix(hash, this.kind(count - 1) === Kind.Constant ? this.hash(count - 1) : 0),
        );
        store<u8>(this.kinds + count - 1, kind);
      }
    }
    return count;
  }
}
