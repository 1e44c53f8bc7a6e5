// Searches stored outputs. A trigram index says which ones may hold the words; those are then read for their lines.
import type { Database } from "bun:sqlite";
import { contentWords } from "../kernel/index.ts";
import { cleanText } from "../kernel/scanner.ts";
import { codeOf, UserError } from "../system/errors.ts";
import { storeFolders } from "../system/files.ts";
import { withIndex } from "./database.ts";
import { wholeLines } from "./lines.ts";
import { type ListOptions, type StoredOutput, storedOutputs } from "./list.ts";
import { copiesOf, openOriginal } from "./originals.ts";

/** A larger output is quicker to read at each search than to index. */
const INDEXED_BYTES = 1 << 20;
/** A longer line is searched piece by piece, so that one huge output does not make every search costly. */
const MOST_PARTS_OF_LINE = 2;
const DEFAULT_LIMIT = 10;
const MOST_WORDS = 16;
const MOST_READ = 200;
const LINES_SHOWN = 5;
const LINE_WIDTH = 200;

export interface Recalled extends StoredOutput {
  /** The lines with the most of the words, in order. A long one is cut around its first word. */
  matches: { line: number; text: string }[];
  /** All lines that have one of the words. */
  matchingLines: number;
}

/** A damaged or just pruned output has no more text. */
function* textsOf(id: string): Generator<string> {
  try {
    for (const lines of wholeLines(openOriginal(id).parts(), MOST_PARTS_OF_LINE))
      yield cleanText(lines).slice(0, lines.at(-1) === 10 ? undefined : -1);
  } catch (error) {
    if (!(error instanceof UserError) && codeOf(error) !== "ENOENT") throw error;
  }
}

/** Brings the words up to date for these outputs, and returns the ids that the index covers. */
function indexWords(db: Database, outputs: readonly StoredOutput[]): Set<string> {
  const indexed = new Set<string>();
  const folders = storeFolders();
  for (const { key, id } of db.query<{ key: number; id: string }, []>("SELECT * FROM searched").all()) {
    if (copiesOf(id, folders).length) indexed.add(id);
    else for (const table of ["words", "searched"]) db.run(`DELETE FROM ${table} WHERE rowid = ?`, [key]);
  }
  for (const { id, bytes } of outputs) {
    const text = indexed.has(id) || (bytes ?? Infinity) > INDEXED_BYTES ? "" : [...textsOf(id)].join("");
    if (!text) continue;
    const { lastInsertRowid } = db.query("INSERT INTO searched (id) VALUES (?)").run(id);
    db.query("INSERT INTO words (rowid, text) VALUES (?, ?)").run(lastInsertRowid, text);
    indexed.add(id);
  }
  return indexed;
}

/** The ids that have every trigram of the word, or nothing if the word is too short to have any. */
function mayHold(db: Database, word: string): Set<string> | undefined {
  const letters = [...word];
  const trigrams = letters.slice(2).map((_, at) => letters.slice(at, at + 3).join(""));
  if (!trigrams.length) return undefined;
  const query = db.query("SELECT id FROM words JOIN searched ON searched.key = words.rowid WHERE words MATCH ?");
  const rows = query.values(trigrams.map((trigram) => `"${trigram.replaceAll('"', '""')}"`).join(" "));
  return new Set(rows.flat() as string[]);
}

/** Outputs with the most words that they may hold, those with the most first and then the newest. */
function candidates(db: Database, words: string[], options: ListOptions): [StoredOutput, number][] {
  const outputs = [...storedOutputs(db, options)];
  const indexed = db.transaction(indexWords).immediate(db, outputs);
  const holders = words.map((word) => mayHold(db, word));
  const bound = ({ id }: StoredOutput): number =>
    holders.filter((ids) => !ids || !indexed.has(id) || ids.has(id)).length;
  return outputs.map((output): [StoredOutput, number] => [output, bound(output)]).sort((a, b) => b[1] - a[1]);
}

function clip(line: string, at: number): string {
  const start = line.length > LINE_WIDTH ? Math.max(0, at - LINE_WIDTH / 4) : 0;
  const text = line.slice(start, start + LINE_WIDTH).toWellFormed();
  return `${start ? "…" : ""}${text}${start + LINE_WIDTH < line.length ? "…" : ""}`;
}

function search(output: StoredOutput, words: string[]): { recalled: Recalled; wordsFound: number } {
  const patterns = words.map((word) => new RegExp(RegExp.escape(word), "i"));
  const anyWord = new RegExp(patterns.map((pattern) => pattern.source).join("|"), "i");
  const found = new Set<RegExp>();
  let best: { line: number; text: string; score: number }[] = [];
  let [line, matchingLines] = [1, 0];
  let lastMatch = 0;
  for (const batch of textsOf(output.id)) {
    for (const [index, text] of batch.split("\n").entries()) {
      if (index) line++;
      const at = text.search(anyWord);
      if (at < 0) continue;
      const isNew = line > lastMatch;
      lastMatch = line;
      if (isNew) matchingLines++;
      const held = patterns.filter((pattern) => pattern.test(text));
      for (const pattern of held) found.add(pattern);
      if (!isNew || held.length <= (best[LINES_SHOWN - 1]?.score ?? 0)) continue;
      best.push({ line, text: clip(text, at), score: held.length });
      best = best.sort((a, b) => b.score - a.score).slice(0, LINES_SHOWN);
    }
  }
  const matches = best.sort((a, b) => a.line - b.line).map(({ line, text }) => ({ line, text }));
  return { recalled: { ...output, matches, matchingLines }, wordsFound: found.size };
}

export function recallOutputs(query: string, options: ListOptions): Recalled[] {
  const typed = (contentWords(query) || query).toLowerCase().match(/\S+/g);
  if (!typed) throw new UserError("Name the words to look for, as in: tc recall connection refused");
  const words = [...new Set(typed)].slice(0, MOST_WORDS);
  const limit = options.limit ?? DEFAULT_LIMIT;
  let results: Recalled[] = [];
  let needed = Math.ceil(words.length / 2);
  for (const [output, bound] of withIndex((db) => candidates(db, words, options)).slice(
    0,
    Math.max(MOST_READ, limit),
  )) {
    if (bound < needed || (bound === needed && results.length >= limit)) break;
    const { recalled, wordsFound } = search(output, words);
    if (wordsFound > needed) [results, needed] = [[], wordsFound];
    if (wordsFound === needed) results.push(recalled);
  }
  return results.sort((a, b) => b.time - a.time).slice(0, limit);
}
