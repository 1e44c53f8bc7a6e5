// Masks secret values and changes no other byte, so line numbers hold. The kernel finds the few places worth a look.
import { LiteralSet } from "../kernel/literals.ts";
import { LONGEST_SECRET, MASK, NEAR, SECRET_RULES, type SecretRule, type Span } from "./secret-rules.ts";

/** How ASCII is laid out: in bytes, or in the low or high half of UTF-16 units. */
export type Layout = "bytes" | "utf16le" | "utf16be";

export interface Masked {
  /** The same array if nothing was masked. */
  bytes: Uint8Array;
  count: number;
}

let candidates: { literals: LiteralSet; rules: SecretRule[] } | undefined;

function compileCandidates(): { literals: LiteralSet; rules: SecretRule[] } {
  const pairs = SECRET_RULES.flatMap((rule) => rule.literals.map((literal) => ({ literal, rule })));
  pairs.sort((a, b) => (a.literal < b.literal ? -1 : 1));
  return { literals: new LiteralSet(pairs.map((pair) => pair.literal)), rules: pairs.map((pair) => pair.rule) };
}

/** One character per byte, so that offsets in the string are offsets in the bytes. */
function latin1(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");
}

/** Each secret as its spans. Only a private key has more than one, and other secrets may stand between those. */
function findSecrets(bytes: Uint8Array): Span[][] {
  candidates ??= compileCandidates();
  const hits = candidates.literals.find(bytes);
  let text: string | undefined;
  const followers = new Int32Array(256);
  const secrets: Span[][] = [];
  for (let hit = 0, end = 0; hit < hits.length; hit += 2) {
    const at = hits[hit];
    const { follower, hasGaps, find } = candidates.rules[hits[hit + 1]];
    if (follower && followers[follower] <= at) followers[follower] = bytes.indexOf(follower, at) + 1 || 2 ** 30;
    if (at < end || (follower && followers[follower] > at + NEAR)) continue;
    text ??= latin1(bytes);
    const spans = find(text, at);
    if (!spans?.length) continue;
    secrets.push(spans);
    if (!hasGaps) end = spans[0][1];
  }
  return secrets;
}

export function layoutOf(start: Uint8Array): Layout {
  const mark = (start[0] << 8) | start[1];
  return mark === 0xfffe ? "utf16le" : mark === 0xfeff ? "utf16be" : "bytes";
}

const widthOf = (layout: Layout): number => (layout === "bytes" ? 1 : 2);

/** One byte per unit. What is not ASCII becomes 0x80. */
function narrow(bytes: Uint8Array, layout: Layout): Uint8Array {
  if (layout === "bytes") return bytes;
  const low = layout === "utf16le" ? 0 : 1;
  const units = new Uint8Array(bytes.length >> 1);
  for (let unit = 0; unit < units.length; unit++)
    units[unit] = bytes[2 * unit + 1 - low] ? 0x80 : bytes[2 * unit + low];
  return units;
}

export function maskBytes(bytes: Uint8Array, layout: Layout): Masked {
  const secrets = findSecrets(narrow(bytes, layout));
  if (!secrets.length) return { bytes, count: 0 };
  const width = widthOf(layout);
  const mask = Buffer.from(MASK, width === 1 ? "latin1" : "utf16le");
  if (layout === "utf16be") mask.swap16();
  const spans = secrets.flat().sort(([a], [b]) => a - b);
  // Copied in place: a view for each piece would be most of the memory of a log with a secret on every line.
  const source = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const masked = Buffer.allocUnsafe(bytes.length + spans.length * mask.length);
  let [kept, length] = [0, 0];
  for (const [start, end] of spans) {
    if (start * width >= kept) {
      length += source.copy(masked, length, kept, start * width);
      length += mask.copy(masked, length);
    }
    kept = Math.max(kept, end * width);
  }
  length += source.copy(masked, length, kept);
  return { bytes: masked.subarray(0, length), count: secrets.length };
}

/** A place near the end of `bytes` that no secret spans, whatever follows. */
export function safeEnd(bytes: Uint8Array, layout: Layout): number {
  const tailStart = bytes.length - 2 * LONGEST_SECRET;
  const tail = latin1(narrow(bytes.subarray(tailStart), layout));
  const keyStart = tail.lastIndexOf("-----BEGIN");
  const isInKey = keyStart >= 0 && !tail.includes("-----END", keyStart);
  // In a line longer than any secret, a comma or an angle bracket is the next best place.
  const end = isInKey ? keyStart : tail.lastIndexOf("\n") + 1 || tail.search(/[,>]/) + 1;
  return tailStart + end * widthOf(layout);
}

/** The text with each secret value replaced by `[masked]`. */
export function maskSecrets(text: string): string {
  const { bytes, count } = maskBytes(Buffer.from(text), "bytes");
  return count ? bytes.toString() : text;
}
