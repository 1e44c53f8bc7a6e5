// Prints the matches of several names within one budget.
import { counted } from "../../digest/lines.ts";
import type { LineRange } from "../../digest/types.ts";
import { estimateTokens } from "../../kernel/index.ts";
import { fairShares } from "../batch.ts";
import { takeRows } from "../read.ts";
import { type CodeOptions, retrievalOf } from "../request.ts";
import { rangeText } from "../text.ts";
import type { Definition } from "../types.ts";
import { type Row, rowsOfRanges } from "../views.ts";

export interface SymbolMatch extends Definition {
  path: string;
  qualifiedName: string;
  /** The line that it was asked for by, as in `server.go:85`. */
  line?: number;
}

/** What one name or place found, or the words that it found nothing. */
export interface Answer {
  matches: SymbolMatch[];
  note?: string;
}

export interface PrintOptions extends CodeOptions {
  budget: number;
  brief?: boolean;
  textOf(path: string): string;
}

const NOTE_TOKENS = 40;
/** Less than this shows nothing useful of a body. */
const LEAST_BODY_TOKENS = 100;
/** Of a name's matches, the first is the likeliest to be meant, so each may take this much of what is left. */
const SHARE_OF_A_MATCH = 0.7;
const LINES_BEFORE_A_PLACE = 10;

const tokensOf = (lines: readonly string[]): number => estimateTokens(`${lines.join("\n")}\n`);
const isWithin = (inner: SymbolMatch, outer: SymbolMatch): boolean =>
  inner.path === outer.path && inner.start >= outer.start && inner.end <= outer.end;

/** Each answer has an equal claim on the budget. No line of source is printed twice for a member of a whole match. */
export function printAnswers(answers: readonly Answer[], options: PrintOptions): string[] {
  const needs = answers.map((answer) => tokensOf(printAnswer(answer, options.budget, [], options)) + 3 * NOTE_TOKENS);
  const shares = fairShares(needs, options.budget);
  const whole: SymbolMatch[] = [];
  let spare = options.budget - shares.reduce((sum, share) => sum + share, 0);
  return answers.flatMap((answer, index) => {
    const blocks = printAnswer(answer, shares[index] + spare, whole, options);
    spare = Math.max(0, spare + shares[index] - tokensOf(blocks));
    return blocks;
  });
}

/** Every match gets a row before any gets its body. Adds those that it prints in full to `whole`. */
function printAnswer({ matches, note }: Answer, budget: number, whole: SymbolMatch[], options: PrintOptions): string[] {
  if (note) return [`[${note}]`];
  const blocks: string[] = [];
  let left = budget - NOTE_TOKENS;
  for (const match of matches) {
    const parent = match.depth ? ` [in ${match.qualifiedName.slice(0, -match.name.length - 1)}]` : "";
    const row = `${match.path}:${rangeText([match.start, match.end])} ${match.signature}${parent}`;
    left -= tokensOf([row]);
    if (left < 0 && blocks.length) {
      const rest = counted(matches.length - blocks.length, "more definitions");
      return [...blocks, `[${rest}: qualify the name, or name a folder]`];
    }
    blocks.push(row);
  }
  if (options.brief) return blocks;

  for (const [index, match] of matches.entries()) {
    if (whole.some((outer) => isWithin(match, outer))) {
      blocks[index] += " [shown above]";
      continue;
    }
    left += tokensOf([blocks[index]]);
    const share = index < matches.length - 1 ? Math.max(LEAST_BODY_TOKENS, left * SHARE_OF_A_MATCH) : left;
    const { lines, isWhole } = bodyOf(match, share, options);
    if (left < (isWhole ? tokensOf(lines) : LEAST_BODY_TOKENS)) {
      return [...blocks, `[other bodies: ${retrievalOf(options, "FILE", "A-B")}]`];
    }
    if (isWhole) whole.push(match);
    blocks[index] = lines.join("\n");
    left -= tokensOf(lines);
  }
  return blocks;
}

/** The source under its title. If it is too long, the doc comment goes first, and a line that was asked for stays. */
function bodyOf(match: SymbolMatch, budget: number, options: PrintOptions): { lines: string[]; isWhole: boolean } {
  const { path, start, docStart = start, signatureEnd, end, line = start, qualifiedName } = match;
  const take = (...ranges: LineRange[]): { rows: Row[]; next?: { line: number } } =>
    takeRows(rowsOfRanges(options.textOf(path), ranges), budget - NOTE_TOKENS);
  let taken = take([docStart, end]);
  if (taken.next && line >= start) taken = take([start, end]);
  const resumesAt = line - LINES_BEFORE_A_PLACE;
  if (taken.next && taken.next.line <= line + LINES_BEFORE_A_PLACE && resumesAt > signatureEnd + 1) {
    taken = take([start, signatureEnd], [resumesAt, end]);
  }
  const { rows, next } = taken;
  const title = `[${path}:${rangeText([rows[0]?.lines[0] ?? start, end])} ${qualifiedName}]`;
  const rest = next ? [`[the rest: ${retrievalOf(options, path, rangeText([next.line, end]))}]`] : [];
  return {
    lines: [title, ...rows.map(({ text }) => text), ...rest],
    isWhole: !next && !rows.some(({ isGap }) => isGap),
  };
}
