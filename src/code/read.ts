import { counted } from "../digest/lines.ts";
import type { LineRange } from "../digest/types.ts";
import { estimateTokens } from "../kernel/index.ts";
import { UserError } from "../system/errors.ts";
import { type Batch, inBatch } from "./batch.ts";
import { budgetOf, type FileOptions, languageAskedFor, linesAskedFor, READING_BUDGET, retrievalOf } from "./request.ts";
import { loadText } from "./source.ts";
import { structureOf } from "./structure.ts";
import { type FileTarget, parseRanges } from "./targets.ts";
import { countLines, prefixOf, rangesText, rangeText } from "./text.ts";
import { codeLines, type Row, rowsOfRanges, signatureLines } from "./views.ts";

const READ_LEVELS = ["full", "no-comments", "signatures"] as const;
export type ReadLevel = (typeof READ_LEVELS)[number];

export interface ReadOptions extends FileOptions {
  level?: ReadLevel;
  /** Where to start in the first line, from 1, to go on in a line that is longer than the budget. */
  column?: number;
}

export interface ReadResult {
  content: string;
  path: string;
  level: ReadLevel;
  lineCount: number;
  /** The lines that `content` covers. */
  range: LineRange;
  /** Lines in that range that were not asked for, or that the level leaves out. */
  gaps: LineRange[];
  /** Where to go on, if the budget ended the answer early. */
  next?: { line: number; column?: number };
}

const NOTE_TOKENS = 40;

/** A file's lines, exact and numbered, up to the budget. */
export async function read(path: string, options: ReadOptions = {}): Promise<ReadResult> {
  const { column = 1 } = options;
  const level = checkedLevel(options);
  if (!Number.isInteger(column) || column < 1) throw new UserError("the column must be a whole number from 1");
  const budget = budgetOf(options, READING_BUDGET) - NOTE_TOKENS;
  const text = loadText(path, options.cwd);
  const lineCount = countLines(text);
  const ranges = linesAskedFor(options, path, lineCount);

  let wanted: Uint8Array | undefined;
  if (level !== "full") {
    const language = languageAskedFor(options, path, text);
    if (level === "signatures") wanted = signatureLines((await structureOf(text, language)).definitions, lineCount);
    else wanted = await codeLines(text, language);
  }
  const { rows, next } = takeRows(rowsOfRanges(text, ranges, wanted), budget, column);
  const body = rows.map((row) => `${row.text}\n`).join("");

  const range: LineRange = [ranges[0][0], rows.at(-1)?.lines[1] ?? 0];
  const gaps = rows.filter((row) => row.isGap).map((row) => row.lines);
  const notes: string[] = [];
  if (!lineCount) notes.push(`${path} is empty`);
  if (body.includes("\ufffd")) notes.push("\ufffd may stand for bytes that are not UTF-8");
  if (wanted && gaps.length) {
    notes.push(`level ${level}, not the whole file; exact lines: ${retrievalOf(options, path, "A-B")}`);
  }
  if (lineCount && options.range && parseRanges(options.range).length > ranges.length) {
    notes.push(`${path} has only ${counted(lineCount, "lines")}`);
  }
  if (next) {
    const flags = `${next.column ? ` --column ${next.column}` : ""}${level === "full" ? "" : ` --level ${level}`}`;
    const cut = next.column ? `line ${next.line} is cut` : `lines ${rangeText(range)} of ${lineCount}`;
    const rest = ranges.flatMap(([first, last]): LineRange[] =>
      last < next.line ? [] : [[Math.max(first, next.line), last]],
    );
    notes.push(`${cut}; the rest: ${retrievalOf(options, path, rangesText(rest))}${flags}`);
  }
  return { content: body + notes.map((note) => `[${note}]\n`).join(""), path, level, lineCount, range, gaps, next };
}

/** Several files within one budget, each under its name. One file is answered as by `read`. */
export function readFiles(
  targets: readonly FileTarget[],
  options: ReadOptions = {},
): Promise<ReadResult | Batch<ReadResult>> {
  if (targets.length === 1) return read(targets[0].path, { ...options, range: targets[0].range });
  checkedLevel(options);
  if ((options.column ?? 1) !== 1) throw new UserError("a column goes with one file");
  return inBatch(targets, options, async ({ path, range }, budget) => {
    const room = budget - estimateTokens(`[${path}: 1000 lines]\n${path} ${range ?? ""}`);
    const result = await read(path, { ...options, range, budget: Math.max(1, room) });
    return { ...result, content: `[${path}: ${counted(result.lineCount, "lines")}]\n${result.content}` };
  });
}

function checkedLevel({ level = "full" }: ReadOptions): ReadLevel {
  if (READ_LEVELS.includes(level)) return level;
  throw new UserError(`the level must be one of ${READ_LEVELS.join(", ")}`);
}

/** Whole rows up to the budget. Only a first row that is too long by itself is cut. */
export function takeRows(all: Iterable<Row>, budget: number, column = 1): { rows: Row[]; next?: ReadResult["next"] } {
  const rows: Row[] = [];
  const mostCharacters = Math.max(budget, 100) * 4;
  let tokens = 0;
  let characters = 0;
  for (const row of all) {
    const [line] = row.lines;
    const label = `${line}\t`;
    const text = rows.length || row.isGap ? row.text : label + row.text.slice(label.length + column - 1);
    const head = prefixOf(text, mostCharacters);
    tokens += estimateTokens(`${head}\n`);
    characters += text.length + 1;
    if (rows.length && (tokens > budget || characters > mostCharacters)) return { rows, next: { line } };
    const shown = tokens > budget ? prefixOf(head, Math.max(400, Math.floor((head.length * budget) / tokens))) : head;
    const isCut = !rows.length && shown.length < text.length;
    rows.push({ ...row, text: isCut ? shown : text });
    if (isCut) return { rows, next: { line, column: column + shown.length - label.length } };
  }
  return { rows };
}
