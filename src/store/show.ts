// The way back to a stored output: whole, by range, by search or by field. Nothing here is ever digested.
import { loadSettings } from "../config/settings.ts";
import type { LineRange } from "../digest/types.ts";
import { estimateTokens } from "../kernel/index.ts";
import { cleanText } from "../kernel/scanner.ts";
import { messageOf, UserError } from "../system/errors.ts";
import { record } from "./journal.ts";
import { passLines, wholeLines } from "./lines.ts";
import { type Original, openOriginal } from "./originals.ts";
import { noteFetch } from "./session-log.ts";

export interface ShowOptions {
  /** `A-B`, `A-` or `A`, or the two numbers. */
  range?: string | LineRange;
  /** A regular expression, without lookaround or backreferences. Matches are numbered. */
  grep?: string;
  ignoreCase?: boolean;
  /** Lines to show around each match. */
  context?: number;
  /** A path into JSON, such as `items.0.name`. */
  field?: string;
  numbered?: boolean;
  /** Keep terminal controls: with no search or field, these are the original bytes. */
  raw?: boolean;
  /** For the ledger's record of the fetch. */
  session?: string;
  via?: string;
  cwd?: string;
  /** How many tokens the reader's host lets through, given what is printed. Defaults to all. */
  hostTokens?: (printed: { bytes: number; tokens: number }) => number;
  /** The text is not for a model, so it is no fetch-back. */
  unrecorded?: boolean;
}

/** Consecutive lines, and the number of the first. */
interface Run {
  first: number;
  lines: Buffer;
}

/** Reads `A-B`, `A-` (to the end) or `A`. */
export function parseRange(range: string | LineRange): LineRange {
  const text = typeof range === "string" ? range.trim() : range.join("-").replace("Infinity", "");
  const [, first, dash, last] = /^(\d+)(?:([-:,])(\d*))?$/.exec(text) ?? [];
  const lines = [Number(first), dash ? Number(last || Infinity) : Number(first)] as const;
  if (lines[0] >= 1 && lines[1] >= lines[0]) return lines;
  throw new UserError(`"${text}" is not a range of lines. Write it as 10-20, counting from 1.`);
}

function* runsIn(original: Original, [first, last]: LineRange): Generator<Run> {
  let next = 1;
  for (const batch of wholeLines(original.parts())) {
    const before = passLines(batch, first - next);
    next += before.count;
    const rest = batch.subarray(before.end);
    const wanted = passLines(rest, last - next + 1);
    if (wanted.count) yield { first: next, lines: rest.subarray(0, wanted.end) };
    next += wanted.count;
    if (next > last) return;
  }
  if (next <= first) throw new UserError(`Line ${first} is past the end: the output has ${next - 1} lines.`);
}

/** Only a repeat or a group can backtrack. Other patterns get the runtime's engine, which is faster. */
async function compile({ grep = "", ignoreCase }: ShowOptions): Promise<Pick<RegExp, "test">> {
  try {
    if (!/[*+?{(]/.test(grep)) return new RegExp(grep, ignoreCase ? "i" : "");
    return (await import("../config/filters.ts")).linearPattern(ignoreCase ? `(?i)${grep}` : grep);
  } catch (error) {
    const cause = messageOf(error).replace(/^Invalid regular expression: |\.$/g, "");
    throw new UserError(
      `${grep} is not a usable regular expression: ${cause}. Put a backslash before a character that means itself.`,
    );
  }
}

/** Numbered matches with their context. As in grep, `--` separates groups where there is context. */
async function* matchesIn(runs: Iterable<Run>, options: ShowOptions): AsyncGenerator<string> {
  const { context = 0, raw } = options;
  const pattern = await compile(options);
  const recent: string[] = [];
  let [lastShown, lastMatch, start] = [0, -Infinity, 0];
  for (const { first, lines } of runs) {
    start ||= first;
    let shown = "";
    const texts = (raw ? lines.toString() : cleanText(lines)).replace(/\n$/, "").split("\n");
    for (const [index, text] of texts.entries()) {
      const number = first + index;
      recent[number % (context + 1)] = text;
      if (pattern.test(text)) lastMatch = number;
      if (number > lastMatch + context) continue;
      const from = Math.max(lastShown + 1, number - context, start);
      if (context && lastShown && from > lastShown + 1) shown += "--\n";
      for (let line = from; line <= number; line++) shown += `${line}\t${recent[line % (context + 1)]}\n`;
      lastShown = number;
    }
    if (shown) yield shown;
  }
}

async function* select(original: Original, options: ShowOptions): AsyncGenerator<string | Uint8Array> {
  const runs = runsIn(original, parseRange(options.range || "1-"));
  if (options.field) {
    if (options.grep) throw new UserError("Ask for a field or a search, not both.");
    const { fieldOf } = await import("./field.ts");
    yield `${fieldOf(Array.from(runs, (run) => run.lines.toString()).join(""), options.field)}\n`;
  } else if (options.grep || options.numbered) yield* matchesIn(runs, options);
  else if (options.raw && !options.range) yield* original.parts();
  else for (const { lines } of runs) yield options.raw ? lines : cleanText(lines);
}

/**
 * Writes what was asked for, in bounded memory, and records the fetch. Returns tc's own remarks on it, such as
 * that secrets are masked, or an empty string.
 */
export async function showStream(
  id: string,
  write: (bytes: Uint8Array) => void,
  options: ShowOptions = {},
): Promise<string> {
  const known = id.trim().toLowerCase();
  const original = openOriginal(known);
  const printed = { bytes: 0, tokens: 0 };
  let showsMask = false;
  for await (const piece of select(original, options)) {
    const bytes =
      typeof piece === "string" ? Buffer.from(piece) : Buffer.from(piece.buffer, piece.byteOffset, piece.length);
    write(bytes);
    printed.bytes += bytes.length;
    printed.tokens += estimateTokens(bytes);
    showsMask ||= original.maskedSecrets > 0 && (options.raw === true || bytes.includes("[masked]"));
  }
  const { session, via = "library", cwd, range, hostTokens, unrecorded } = options;
  const tokensAfter = hostTokens?.(printed) ?? printed.tokens;
  const gaps = range ? [parseRange(range)].filter(([, last]) => last < Infinity) : [];
  const settings = loadSettings(cwd);
  if (settings.ledger && !unrecorded)
    record({ kind: "fetch", id: known, via, cwd, session, gaps, tokensBefore: 0, tokensHost: 0, tokensAfter });
  if (session && settings.store && settings.memory) noteFetch(session, known);
  // In grep's basic syntax `\|` separates alternatives, and a reader would take the empty answer as proof.
  const hint = options.grep?.includes("\\|") ? "; alternatives are written a|b" : "";
  if (options.grep && !printed.bytes) return `[no line matches${hint}]\n`;
  return showsMask ? "[secret values are masked in this stored copy]\n" : "";
}

/** A stored output, or the part of it that was asked for. Throws a `UserError` for an unknown or expired id. */
export async function show(id: string, options: ShowOptions = {}): Promise<string> {
  const pieces: Uint8Array[] = [];
  const remarks = await showStream(id, (bytes) => pieces.push(bytes), options);
  return Buffer.concat(pieces).toString() + (options.raw ? "" : remarks);
}
