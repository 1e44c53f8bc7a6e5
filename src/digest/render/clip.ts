// Shortens a very long line around what matters in it.
import { contentWords } from "../../kernel/index.ts";
import { ALARM_WORDS } from "../alarms.ts";
import type { MarkedPart } from "../mark/index.ts";
import { soughtWords } from "../shapes/lists/match-list.ts";
import { isStructured, type Unit } from "../unit.ts";
import { clipMarker } from "./markers.ts";

const WIDTHS = { must: 800, wanted: 400, example: 400, optional: 300, hidden: 300 };
const CHARS_PER_TOKEN = 3;
const MOST_WINDOWS = 6;
/** Base64 and the like: a long run without spaces that mixes digits and both cases. */
const BLOB = /(?<![\w+/=-])(?=[\w+/-]{0,60}\d)(?=[\w+/-]{0,60}[A-Z]{2})(?=[\w+/-]{0,60}[a-z])[\w+/-]{256,}={0,2}/g;
const BLOB_OPENING = 24;

/** The characters that each row of a unit may take. */
export function widthOf({ limits, texts, part }: MarkedPart, unit: Unit): number {
  if (unit.width !== undefined) return unit.width;
  const { tier, kind } = unit;
  if (tier === "complete" || kind === "source" || kind === "kept" || isStructured(unit) || part.passes)
    return Number.POSITIVE_INFINITY;
  // An output of a few huge lines spends its budget on them.
  const share = (limits.budget * CHARS_PER_TOKEN * 0.6) / texts.length;
  // The reader of a CI log cannot fetch the rest of a finding's line.
  const isOfFinding = part.job && (kind === "head" || kind === "folded");
  return Math.min(Math.max(share, WIDTHS[isOfFinding ? "must" : tier]), limits.maxChars / 4);
}

/** The text with each blob cut down to how it opens. */
export function foldBlobs(text: string): string {
  return text.length < 256
    ? text
    : text.replace(BLOB, (blob) => blob.slice(0, BLOB_OPENING) + clipMarker(blob.length - BLOB_OPENING));
}

/** Where two long values first differ, counted from after labels such as "Expected:" and "Received:". */
function differenceFrom(text: string, other: string): number[] {
  const [start, otherStart] = [text, other].map((line) => /^\s*(?:[-+]|[\w ]{1,16}:)\s*/.exec(line)?.[0].length ?? 0);
  let same = 0;
  while (start + same < text.length && text[start + same] === other[otherStart + same]) same++;
  return same > 40 && start + same < text.length ? [start + same] : [];
}

function pointsOfInterest({ part: { lines, options } }: MarkedPart, row: number, text: string): number[] {
  const points = [row - 1, row + 1].flatMap((near) => differenceFrom(text, lines.texts[near] ?? ""));
  const words = contentWords(options.query ?? "").match(/[\p{L}\d_-]{3,}/gu) ?? [];
  for (const word of [
    ...soughtWords(options.command),
    ...words.sort((a, b) => b.length - a.length).slice(0, MOST_WINDOWS),
  ])
    points.push(text.search(new RegExp(RegExp.escape(word), "i")));
  for (const match of text.matchAll(new RegExp(ALARM_WORDS.join("|"), "gi")))
    if (points.push(match.index) > MOST_WINDOWS * 3) break;
  return points.filter((point) => point >= 0);
}

/** The row's text within its width, with each cut marked by its size. */
export function clip(marked: MarkedPart, unit: Unit, row: number, text: string): string {
  const width = Math.floor(widthOf(marked, unit));
  // In a message, a blob may be the value that differs.
  const mayFold =
    unit.kind !== "message" && unit.kind !== "entry" && !marked.part.options.lossless && !marked.part.passes;
  const folded = mayFold ? foldBlobs(text) : text;
  if (folded.length <= width + 20) return folded;
  const isExact = unit.width !== undefined && !isStructured(unit);
  const [head, tail] = isExact ? [width, 0] : [Math.floor(width * 0.4), Math.floor(width * 0.15)];
  const windows = Math.min(MOST_WINDOWS, Math.ceil(width / 400));
  const reach = Math.floor((width - head - tail) / windows / 2);
  const points: number[] = [];
  for (const point of isExact ? [] : pointsOfInterest(marked, row, text)) {
    const isNew =
      point > head - 20 && point < text.length - tail && points.every((other) => Math.abs(other - point) > reach);
    if (isNew && points.length < windows) points.push(point);
  }
  const spans = points.sort((a, b) => a - b).map((point) => [point - reach, point + reach]);
  // A cut inside a surrogate pair would split a character.
  const whole = (at: number): number => at - Number((text.charCodeAt(at) & 0xfc00) === 0xdc00);
  let end = whole(points.length ? head : width - tail);
  let clipped = text.slice(0, end);
  for (const [from, to] of [...spans, [text.length - tail, text.length]].map((span) => span.map(whole))) {
    const cut = from - end > 20;
    clipped += (cut ? clipMarker(from - end) : "") + text.slice(cut ? from : end, to);
    end = Math.max(end, to);
  }
  return clipped;
}
