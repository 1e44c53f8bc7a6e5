// Shortens a very long line around what matters in it.
import { contentWords } from "../kernel/index.ts";
import { Role, type Sheet, Worth } from "./sheet.ts";

const CONTEXT_WIDTH = 320;
const MESSAGE_WIDTH = 800;
const CHARS_PER_TOKEN = 3;
const ALARMING = /error|fail|fatal|exception|panic|denied|refused/gi;
const MOST_WINDOWS = 6;

/** The characters that a row may take. */
export function widthOf(sheet: Sheet, row: number): number {
  const width = sheet.widths.get(row);
  if (width !== undefined) return width;
  const worth = sheet.worths[row];
  if (worth === Worth.Listed || sheet.roles[row] === Role.Structured) return Number.POSITIVE_INFINITY;
  // An output of a few huge lines spends its budget on them.
  const share = (sheet.allowance * CHARS_PER_TOKEN * 0.6) / sheet.size;
  return Math.min(Math.max(share, worth > Worth.Detail ? MESSAGE_WIDTH : CONTEXT_WIDTH), sheet.limits.maxChars / 4);
}

/** Where two long values first differ, counted from after labels such as "Expected:" and "Received:". */
function differenceFrom(text: string, other: string): number[] {
  const [start, otherStart] = [text, other].map((line) => /^\s*(?:[-+]|[\w ]{1,16}:)\s*/.exec(line)?.[0].length ?? 0);
  let same = 0;
  while (start + same < text.length && text[start + same] === other[otherStart + same]) same++;
  return same > 40 && start + same < text.length ? [start + same] : [];
}

function pointsOfInterest(sheet: Sheet, row: number, text: string): number[] {
  const points = [row - 1, row + 1].flatMap((near) => differenceFrom(text, sheet.page.texts[near] ?? ""));
  const words = contentWords(sheet.options.query ?? "").match(/[\p{L}\d_-]{3,}/gu) ?? [];
  for (const word of [...sheet.soughtWords, ...words.sort((a, b) => b.length - a.length).slice(0, MOST_WINDOWS)]) {
    points.push(text.search(new RegExp(RegExp.escape(word), "i")));
  }
  for (const match of text.matchAll(ALARMING)) if (points.push(match.index) > MOST_WINDOWS * 3) break;
  return points.filter((point) => point >= 0);
}

/** The row's text within its width, with each cut marked by its size. */
export function clip(sheet: Sheet, row: number, text: string): string {
  const width = Math.floor(widthOf(sheet, row));
  if (text.length <= width + 20) return text;
  const isExact = sheet.widths.has(row) && sheet.roles[row] !== Role.Structured;
  const [head, tail] = isExact ? [width, 0] : [Math.floor(width * 0.4), Math.floor(width * 0.15)];
  const windows = Math.min(MOST_WINDOWS, Math.ceil(width / 400));
  const reach = Math.floor((width - head - tail) / windows / 2);
  const points: number[] = [];
  for (const point of isExact ? [] : pointsOfInterest(sheet, row, text)) {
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
    clipped += (cut ? `[… ${from - end} chars]` : "") + text.slice(cut ? from : end, to);
    end = Math.max(end, to);
  }
  return clipped;
}
