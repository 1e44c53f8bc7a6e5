// Masks secret values and changes no other byte, so line numbers hold. The kernel finds the few places worth a look,
// and the rules in secrets/ judge them.
import { LiteralSet } from "../kernel/literals.ts";
import { bufferOf } from "./frames.ts";
import { namedValue } from "./secrets/named.ts";
import { LONGEST_LEAD, LONGEST_SECRET, MASK, type SecretRule, type Span } from "./secrets/rule.ts";
import { UNNAMED_RULES } from "./secrets/unnamed.ts";

/** How ASCII is laid out: in bytes, or in the low or high half of UTF-16 units. */
export type Layout = "bytes" | "utf16le" | "utf16be";

export interface Masked {
  /** Shares the memory of what was given if nothing was masked. */
  bytes: Uint8Array;
  /** How many of the given bytes it stands for. */
  length: number;
  /** The values that were masked, with one character for each byte. */
  values: string[];
}

interface Found {
  /** The values, in order. They may overlap. */
  spans: Span[];
  /** For each secret, the text from its literal to its value. */
  extents: Span[];
}

const LONGEST_LITERAL = 16;
/** A value may start this far after its key, on another line. */
const NEXT_LINE = 200;
const NEWLINE = 10;

interface Search {
  literals: LiteralSet;
  /** The rule of each literal. */
  rules: SecretRule[];
}

let searches: Search[] | undefined;

function searchFor(rules: readonly SecretRule[], ignoreCase: boolean): Search {
  const pairs = rules.flatMap((rule) => rule.literals.split(" ").map((literal) => ({ literal, rule })));
  const literals = pairs.map(({ literal }) => literal.replaceAll("␣", " "));
  return { literals: new LiteralSet(literals, { ignoreCase }), rules: pairs.map(({ rule }) => rule) };
}

/** Decodes the text around hits, which come in order. Decoding all of it would take longer than the search. */
class Surroundings {
  /** One character for each byte, so that offsets in the text are offsets in the bytes. */
  text = "";
  start = 0;
  private lineEnd = 0;

  constructor(private readonly bytes: Buffer) {}

  moveTo(at: number, spansLines = false): void {
    const { bytes } = this;
    if (this.lineEnd < at + NEXT_LINE) this.lineEnd = bytes.indexOf(NEWLINE, at + NEXT_LINE) + 1 || Infinity;
    const start = Math.max(0, at - (spansLines ? LONGEST_SECRET : LONGEST_LEAD));
    const end = Math.min(bytes.length, at + LONGEST_SECRET, spansLines ? Infinity : this.lineEnd);
    if (start >= this.start && end <= this.start + this.text.length) return;
    this.start = start;
    // As much again, for the hits that follow.
    this.text = bytes.toString("latin1", start, end + end - at);
  }
}

function addSecrets(found: Found, bytes: Buffer, { literals, rules }: Search): void {
  const hits = literals.find(bytes);
  const around = new Surroundings(bytes);
  let last: Span = [0, 0];
  for (let hit = 0; hit < hits.length; hit += 2) {
    const at = hits[hit];
    const rule = rules[hits[hit + 1]];
    if ((at >= last[0] && at < last[1]) || rule.admits?.(bytes, at) === false) continue;
    around.moveTo(at, rule.spansLines);
    const spans = rule.find(around.text, at - around.start);
    if (!spans?.length) continue;
    for (const [start, end] of spans) {
      last = [around.start + start, around.start + end];
      found.spans.push(last);
    }
    found.extents.push([Math.min(at, around.start + spans[0][0]), Math.max(at + LONGEST_LITERAL, last[1] + 1)]);
  }
}

function findSecrets(bytes: Buffer): Found {
  // Two searches are quicker than one, whose prefilter would let through too much of ordinary text.
  searches ??= [searchFor([namedValue], true), searchFor(UNNAMED_RULES, false)];
  const found: Found = { spans: [], extents: [] };
  for (const search of searches) addSecrets(found, bytes, search);
  for (const list of [found.spans, found.extents]) list.sort((a, b) => a[0] - b[0]);
  return found;
}

export function layoutOf(start: Uint8Array): Layout {
  const mark = (start[0] << 8) | start[1];
  return mark === 0xfffe ? "utf16le" : mark === 0xfeff ? "utf16be" : "bytes";
}

/** One byte per unit. What is not ASCII becomes 0x80. */
function narrow(bytes: Uint8Array, layout: Layout): Uint8Array {
  if (layout === "bytes") return bytes;
  const low = layout === "utf16le" ? 0 : 1;
  const units = new Uint8Array(bytes.length >> 1);
  for (let unit = 0; unit < units.length; unit++)
    units[unit] = bytes[2 * unit + 1 - low] ? 0x80 : bytes[2 * unit + low];
  return units;
}

/** A place near the end of `units` that parts no secret from its key, whatever follows. */
function safeEnd(units: Uint8Array, { spans, extents }: Found): number {
  const latest = units.length - LONGEST_SECRET;
  const earliest = latest - LONGEST_SECRET;
  const lineEnd = units.subarray(earliest, latest).lastIndexOf(NEWLINE) + 1;
  let end = lineEnd ? earliest + lineEnd : latest;
  for (const [from, to] of extents) {
    // A rule also reads what stands before its literal in the line.
    const start = units[end - 1] === NEWLINE ? from : from - LONGEST_LEAD;
    if (start < end && end < to) end = Math.min(to, units.length);
  }
  return spans.reduce((safe, [from, to]) => (from < safe && safe < to ? to : safe), end);
}

/** With `hasMore`, the bytes are the start of a stream. The result then stops short, and the rest must come again. */
export function maskBytes(bytes: Uint8Array, layout: Layout, hasMore = false): Masked {
  const units = bufferOf(narrow(bytes, layout));
  const found = findSecrets(units);
  const width = layout === "bytes" ? 1 : 2;
  const length = hasMore ? safeEnd(units, found) * width : bytes.length;
  const spans = found.spans.filter(([start]) => start * width < length);
  if (!spans.length) return { bytes: bytes.subarray(0, length), length, values: [] };
  const mask = Buffer.from(MASK, width === 1 ? "latin1" : "utf16le");
  if (layout === "utf16be") mask.swap16();
  // Copied in place: a view for each piece would be most of the memory of a log with a secret on every line.
  const source = bufferOf(bytes);
  const masked = Buffer.allocUnsafe(length + spans.length * mask.length);
  let [kept, filled] = [0, 0];
  for (const [start, end] of spans) {
    if (start * width >= kept) {
      filled += source.copy(masked, filled, kept, start * width);
      filled += mask.copy(masked, filled);
    }
    kept = Math.max(kept, end * width);
  }
  filled += source.copy(masked, filled, kept, length);
  return { bytes: masked.subarray(0, filled), length, values: spans.map((span) => units.toString("latin1", ...span)) };
}

/** The text with each secret value replaced by `[masked]`. */
export function maskSecrets(text: string): string {
  const { bytes, values } = maskBytes(Buffer.from(text), "bytes");
  return values.length ? bytes.toString() : text;
}
