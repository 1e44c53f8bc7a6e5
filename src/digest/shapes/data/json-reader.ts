// Reads JSON without changing a value: numbers and escapes keep their spelling, and each value knows its place.
import { Datum } from "./datum.ts";

/** Deeper JSON is not read. */
export const MOST_DEPTH = 200;

const LITERAL = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null|NaN|-?Infinity/y;
const [QUOTE, COMMA, COLON, OPEN_LIST, BACKSLASH, OPEN_OBJECT] = [34, 44, 58, 91, 92, 123];
/** A closing bracket is two code points after its opening one. */
const TO_CLOSER = 2;
/** Quotes, a colon and a comma. */
const MEMBER_CHARS = 5;

/** A value in a JSON text. `first` is where its key starts, and `last` is just past its end. */
export class JsonDatum extends Datum {
  declare children: JsonDatum[] | undefined;
  /** Where the value itself starts. */
  start = 0;
  /** Whether the text broke off inside it. */
  isOpen = false;
}

export class JsonReader {
  /** Where reading stopped. */
  at = 0;
  private lineEnd = -1;

  constructor(readonly source: string) {}

  /** The value at `from`, as a child of `parent`. If the text breaks off, that is an open one with what was whole. */
  read(from: number, parent?: Datum): JsonDatum | undefined {
    [this.at, this.lineEnd] = [from, -1];
    this.skipSpace();
    return this.readValue(parent, "", this.at, 0);
  }

  /** Moves to the next character that is not white space, and returns its code. */
  skipSpace(): number {
    const { source } = this;
    let { at } = this;
    let code = source.charCodeAt(at);
    while (code === 32 || code === 10 || code === 9 || code === 13 || code === 0xfeff) code = source.charCodeAt(++at);
    this.at = at;
    return code;
  }

  private readString(): string | undefined {
    const { source, at } = this;
    if (this.lineEnd < at) this.lineEnd = source.indexOf("\n", at) >>> 0;
    for (let end = source.indexOf('"', at + 1); end >= 0 && end < this.lineEnd; end = source.indexOf('"', end + 1)) {
      let before = end - 1;
      while (source.charCodeAt(before) === BACKSLASH) before--;
      if ((end - before) % 2 === 0) continue;
      this.at = end + 1;
      return source.slice(at + 1, end);
    }
    return undefined;
  }

  private readLiteral(): string | undefined {
    LITERAL.lastIndex = this.at;
    if (!LITERAL.test(this.source)) return undefined;
    const literal = this.source.slice(this.at, LITERAL.lastIndex);
    this.at = LITERAL.lastIndex;
    return literal;
  }

  private readValue(parent: Datum | undefined, key: string, first: number, depth: number): JsonDatum | undefined {
    const start = this.at;
    const code = this.source.charCodeAt(start);
    const isContainer = code === OPEN_LIST || code === OPEN_OBJECT;
    const value = isContainer ? "" : code === QUOTE ? this.readString() : this.readLiteral();
    if (value === undefined || depth > MOST_DEPTH) return undefined;
    const datum = new JsonDatum(parent, key, first);
    datum.start = start;
    datum.value = value;
    datum.size = key.length + value.length + MEMBER_CHARS;
    datum.last = this.at;
    if (isContainer) this.readChildren(datum, code, depth);
    return datum;
  }

  private readChildren(datum: JsonDatum, opener: number, depth: number): void {
    datum.isList = opener === OPEN_LIST;
    datum.isOpen = true;
    datum.last = ++this.at;
    for (let code = this.skipSpace(); datum.children || code !== opener + TO_CLOSER; code = this.skipSpace()) {
      const first = this.at;
      const key = datum.isList ? "" : code === QUOTE ? this.readString() : undefined;
      if (key === undefined) return;
      if (!datum.isList) {
        if (this.skipSpace() !== COLON) return;
        this.at++;
        this.skipSpace();
      }
      const child = this.readValue(datum, key, first, depth + 1);
      if (!child) return;
      datum.size += child.size;
      datum.last = child.last;
      if (child.isOpen) return;
      const next = this.skipSpace();
      if (next === opener + TO_CLOSER) break;
      if (next !== COMMA) return;
      this.at++;
    }
    datum.isOpen = false;
    datum.last = ++this.at;
  }
}
