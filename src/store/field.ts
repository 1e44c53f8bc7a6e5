// Finds one value in stored JSON. Nothing is parsed but the keys on the way to it, so memory stays bounded.
import { UserError } from "../system/errors.ts";
import type { Block } from "./lines.ts";

const MOST_KEYS_NAMED = 30;
const LONGEST_KEY = 4096;
const [NEWLINE, SPACE, QUOTE, COMMA, COLON, BACKSLASH] = [10, 32, 34, 44, 58, 92];
const [OPEN_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 123, 125];
const END = -1;
/** What may stand before a document in its line: nothing, or the end of curl's progress meter. */
const BEFORE_DOCUMENT = /^(?:\xef\xbb\xbf)?\s*$|:[-\d]{2} +[\d.kMG]+$/;

/** A value by its offsets in the bytes, and the key that it has in its object. */
interface Value {
  start: number;
  end: number;
  key?: string;
}

/** Brackets differ from braces in one bit. */
const opens = (byte: number): boolean => (byte | 32) === OPEN_OBJECT;
const closes = (byte: number): boolean => (byte | 32) === CLOSE_OBJECT;

/** A string with an escape that JSON lacks, such as a Windows path, is given as it is spelled. */
function unescaped(spelling: string): string {
  try {
    return spelling.includes("\\") ? JSON.parse(`"${spelling}"`) : spelling;
  } catch {
    return spelling;
  }
}

/** Reads by offset. Going back before the previous block starts the stream again. */
class Reader {
  /** Where `endOf` last gave up. */
  brokenAt = 0;
  private blocks?: Iterator<Block>;
  /** The last two blocks that were read, with their offsets. */
  private recent: { bytes: Buffer; offset: number }[] = [];
  private bytes: Buffer = Buffer.alloc(0);
  private offset = 0;

  constructor(private readonly open: () => Iterator<Block>) {}

  byteAt(at: number): number {
    return (at >= this.offset && at < this.offset + this.bytes.length) || this.seek(at)
      ? this.bytes[at - this.offset]
      : END;
  }

  *slices(start: number, end: number): Generator<Buffer> {
    for (let at = start; at < end && this.byteAt(at) !== END; at = this.offset + this.bytes.length) {
      yield this.bytes.subarray(at - this.offset, end - this.offset);
    }
  }

  close(): void {
    this.blocks?.return?.();
  }

  /** Where the value that starts at `start` ends, or `END` if it is cut short. */
  endOf(start: number): number {
    let [depth, isInString, isEscaped] = [0, false, false];
    for (let at = start; this.byteAt(at) !== END; at = this.offset + this.bytes.length) {
      const { bytes, offset } = this;
      for (let index = at - offset; index < bytes.length; index++) {
        const byte = bytes[index];
        if (isInString) {
          if (byte === NEWLINE) return this.giveUp(offset + index);
          isInString = isEscaped || byte !== QUOTE;
          isEscaped = !isEscaped && byte === BACKSLASH;
          if (!isInString && !depth) return offset + index + 1;
        } else if (byte === QUOTE) isInString = true;
        else if (opens(byte)) depth++;
        else if (!depth && (byte <= SPACE || byte === COMMA || closes(byte))) return offset + index;
        else if (closes(byte) && !--depth) return offset + index + 1;
      }
    }
    return this.giveUp(this.offset + this.bytes.length);
  }

  private giveUp(at: number): number {
    this.brokenAt = at;
    return END;
  }

  private seek(at: number): boolean {
    if (!this.blocks || at < this.recent[0].offset) {
      this.close();
      [this.blocks, this.recent] = [this.open(), [{ bytes: Buffer.alloc(0), offset: 0 }]];
    }
    for (;;) {
      const holder = this.recent.find(({ bytes, offset }) => at < offset + bytes.length);
      if (holder) [this.bytes, this.offset] = [holder.bytes, holder.offset];
      const next = holder ? undefined : this.blocks.next();
      if (!next || next.done) return !next;
      const last = this.recent[this.recent.length - 1];
      this.recent = [last, { bytes: next.value.bytes, offset: last.offset + last.bytes.length }];
    }
  }
}

function skipSeparators(reader: Reader, from: number): number {
  for (let at = from; ; at++) {
    const byte = reader.byteAt(at);
    if (byte === END || (byte > SPACE && byte !== COMMA && byte !== COLON)) return at;
  }
}

/** The key that starts at `start`, read forwards only, and where it ends. */
function keyAt(reader: Reader, start: number): { key: string; end: number } {
  const spelling: number[] = [];
  let at = start + 1;
  for (let byte = reader.byteAt(at); byte !== QUOTE && byte !== END; byte = reader.byteAt(++at)) {
    const bytes = byte === BACKSLASH ? [byte, reader.byteAt(++at)] : [byte];
    if (spelling.length < LONGEST_KEY) spelling.push(...bytes);
  }
  return { key: unescaped(Buffer.from(spelling).toString()), end: at + 1 };
}

function* childrenOf(reader: Reader, parent: Value): Generator<Value> {
  const opening = reader.byteAt(parent.start);
  if (!opens(opening)) return;
  for (let at = skipSeparators(reader, parent.start + 1); at < parent.end - 1; ) {
    const named = opening === OPEN_OBJECT ? keyAt(reader, at) : undefined;
    const start = named ? skipSeparators(reader, named.end) : at;
    const end = reader.endOf(start);
    if (end <= start) return;
    yield { start, end, key: named?.key };
    at = skipSeparators(reader, end);
  }
}

/** `[INFO]` and `[12:30:01]` open as a list does. */
function isDocument(reader: Reader, start: number): boolean {
  const opening = Buffer.concat([...reader.slices(start, start + 256)]).toString("latin1");
  return (
    /^\{\s*(?:["}]|$)|^\[\s*(?:["[\]{]|(?:-?[\d.eE+-]+|true|false|null)\s*(?:,|\]\s*$)|$)/m.exec(opening)?.index === 0
  );
}

/** Lines that are not JSON, such as headers, are passed over. */
function* documentsIn(reader: Reader): Generator<Value> {
  let before = "";
  reader.brokenAt = 0;
  for (let at = 0, byte = reader.byteAt(0); byte !== END; byte = reader.byteAt(at)) {
    const end = opens(byte) && BEFORE_DOCUMENT.test(before) && isDocument(reader, at) ? reader.endOf(at) : END;
    if (end !== END) yield { start: at, end };
    before = end !== END || byte === NEWLINE ? "" : before.slice(-32) + String.fromCharCode(byte);
    at = end === END ? Math.max(at + 1, reader.brokenAt) : end;
  }
}

/** A list, an object or a plain value. */
interface Node {
  value?: Value;
  isList: boolean;
  children(): Generator<Value>;
}

const countOf = (values: Generator<Value>): number => values.reduce((count) => count + 1, 0);

/** The child that the first of `keys` name, and how many that takes: a key may hold dots, as `app.kubernetes.io/name` does. */
function childOf({ isList, children }: Node, keys: readonly string[]): { child: Value; taken: number } | undefined {
  if (isList) {
    const given = /^-?\d+$/.test(keys[0]) ? Number(keys[0]) : Number.NaN;
    const index = given < 0 ? countOf(children()) + given : given;
    const child = index >= 0 && children().find((_, at) => at === index);
    return child ? { child, taken: 1 } : undefined;
  }
  const names = keys.map((_, last) => keys.slice(0, last + 1).join("."));
  let best: { child: Value; taken: number } | undefined;
  for (const child of children()) {
    const taken = names.indexOf(child.key ?? "") + 1;
    if (taken && taken <= (best?.taken ?? taken)) best = { child, taken };
  }
  return best;
}

function describe({ value, isList, children }: Node, reader: Reader): string {
  if (isList || !value) return `an array of ${countOf(children())}`;
  const opening = String.fromCharCode(reader.byteAt(value.start));
  if (opening !== "{") return `a ${{ '"': "string", t: "boolean", f: "boolean", n: "null" }[opening] ?? "number"}`;
  const keys = Array.from(children().take(MOST_KEYS_NAMED + 1), ({ key }, at) => (at < MOST_KEYS_NAMED ? key : "…"));
  return `an object with ${keys.join(", ") || "no keys"}`;
}

/** A string's text, in slices that end inside no escape. */
function* textOf(slices: Iterable<Buffer>): Generator<string> {
  let held = "";
  for (const slice of slices) {
    const text = held + slice.toString();
    // An even count of backslashes comes before one that starts an escape.
    const open = /(?<!\\)(?:\\\\)*((?:\\ud[89ab]\w\w)?(?:\\(?:u\w{0,3})?)?)$/i.exec(text.slice(-64))?.[1] ?? "";
    yield unescaped(text.slice(0, text.length - open.length));
    held = open;
  }
  yield unescaped(held);
}

/** The value at a path such as `items.0.name`, in its own spelling. JSON Lines count as an array. */
export function* fieldOf(open: () => Iterator<Block>, path: string): Generator<string | Buffer> {
  const reader = new Reader(open);
  const nodeOf = (value: Value): Node => ({
    value,
    isList: reader.byteAt(value.start) === OPEN_LIST,
    children: () => childrenOf(reader, value),
  });
  try {
    const [first, second] = documentsIn(reader).take(2);
    if (!first) throw new UserError("The output is not JSON, so it has no fields. Ask for a range or a search.");
    let node: Node = second ? { isList: true, children: () => documentsIn(reader) } : nodeOf(first);
    const keys = path.replace(/\[(-?\d+)\]/g, ".$1").split(".");
    for (let rest = keys.filter(Boolean); rest.length; ) {
      const found = childOf(node, rest);
      if (!found)
        throw new UserError(`${path} is not in the output: there is no "${rest[0]}" in ${describe(node, reader)}.`);
      [node, rest] = [nodeOf(found.child), rest.slice(found.taken)];
    }
    const { start, end } = node.value ?? { start: 0, end: Infinity };
    const isString = reader.byteAt(start) === QUOTE;
    yield* isString ? textOf(reader.slices(start + 1, end - 1)) : reader.slices(start, end);
  } finally {
    reader.close();
  }
}
