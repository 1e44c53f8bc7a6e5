// The way back to a stored output: whole, by range, by search or by field. Nothing here is ever digested.
import { loadSettings } from "../config/settings.ts";
import type { LineRange } from "../digest/types.ts";
import { estimateTokens } from "../kernel/index.ts";
import { UserError } from "../system/errors.ts";
import { bufferOf } from "./frames.ts";
import { Grep, searchable } from "./grep.ts";
import { record } from "./journal.ts";
import { type Block, blocksOf, cleaned } from "./lines.ts";
import { type Original, openOriginal } from "./originals.ts";
import { compilePattern } from "./pattern.ts";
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

/** Reads `A-B`, `A-` (to the end) or `A`. */
export function parseRange(range: string | LineRange): LineRange {
  const text = typeof range === "string" ? range.trim() : range.join("-").replace("Infinity", "");
  const [, first, dash, last] = /^(\d+)(?:([-:,])(\d*))?$/.exec(text) ?? [];
  const lines = [Number(first), dash ? Number(last || Infinity) : Number(first)] as const;
  if (lines[0] >= 1 && lines[1] >= lines[0]) return lines;
  throw new UserError(`"${text}" is not a range of lines. Write it as 10-20, counting from 1.`);
}

function* numbered(blocks: Iterable<Block>, raw = false): Generator<string> {
  for (const block of blocks) {
    const { first, piece } = block;
    const text = (raw ? block.bytes : cleaned(block)).toString();
    if (piece) yield piece.startsLine ? `${first}\t${text}` : text;
    else {
      const lines = text.replace(/\n$/, "").split("\n");
      yield lines.map((line, index) => `${first + index}\t${line}\n`).join("");
    }
  }
}

/** `remarks` takes what the reader must be told about the selection. */
async function* select(
  original: Original,
  options: ShowOptions,
  remarks: string[],
): AsyncGenerator<string | Uint8Array> {
  const { grep, field, range, raw, context = 0 } = options;
  const lines = parseRange(range || "1-");
  const blocks = (): Generator<Block> => blocksOf(original.parts(), lines);
  if (field) {
    if (grep) throw new UserError("Ask for a field or a search, not both.");
    yield* (await import("./field.ts")).fieldOf(blocks, field);
    yield "\n";
  } else if (grep) {
    const search = new Grep(await compilePattern(grep, options.ignoreCase), context);
    yield* searchable(blocks(), raw)
      .map((block) => search.search(block))
      .filter(Boolean);
    if (search.hasClipped)
      remarks.push("long lines are clipped at …; a range gives them whole, and a field one value of JSON");
  } else if (options.numbered) yield* numbered(blocks(), raw);
  else if (raw && !range) yield* original.parts();
  else for (const block of blocks()) yield raw ? block.bytes : cleaned(block);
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
  const remarks: string[] = [];
  for await (const piece of select(original, options, remarks)) {
    const bytes = typeof piece === "string" ? Buffer.from(piece) : bufferOf(piece);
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
  const fetch = {
    id: known,
    range: range && parseRange(range).join("-"),
    isSearch: Boolean(options.grep || options.field),
  };
  if (session && settings.store && settings.memory) noteFetch(session, fetch);
  // In grep's basic syntax `\|` separates alternatives, and a reader would take the empty answer as proof.
  const hint = options.grep?.includes("\\|") ? "; alternatives are written a|b" : "";
  const isEmpty = options.grep && !printed.bytes;
  if (isEmpty) remarks.push(`no line matches${hint}`);
  // A search for a secret's value finds nothing, though the output had it.
  if (showsMask || (isEmpty && original.maskedSecrets)) remarks.push("secret values are masked in this stored copy");
  return remarks.map((remark) => `[${remark}]\n`).join("");
}

/** A stored output, or the part of it that was asked for. Throws a `UserError` for an unknown or expired id. */
export async function show(id: string, options: ShowOptions = {}): Promise<string> {
  const pieces: Uint8Array[] = [];
  const remarks = await showStream(id, (bytes) => pieces.push(bytes), options);
  return Buffer.concat(pieces).toString() + (options.raw ? "" : remarks);
}
