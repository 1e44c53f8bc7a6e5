// Searches stored outputs. A trigram index says which ones may hold the words; those are then read for their lines.
import type { Database } from "bun:sqlite";
import { contentWords } from "../kernel/index.ts";
import { codeOf, UserError } from "../system/errors.ts";
import { storeFolders } from "../system/files.ts";
import { withIndex } from "./database.ts";
import { excerpt, hitsIn, searchable } from "./grep.ts";
import { type Block, blocksOf, cleaned } from "./lines.ts";
import { type ListOptions, type StoredOutput, storedOutputs } from "./list.ts";
import { copiesOf, DamagedOutput, openOriginal } from "./originals.ts";
import { nativePattern } from "./pattern.ts";

/** A larger output is quicker to read at each search than to index. */
const INDEXED_BYTES = 1 << 20;
/** The index starts again once this share of it is of outputs that have expired. */
const MOST_STALE = 1 / 4;
const DEFAULT_LIMIT = 10;
const MOST_WORDS = 16;
const MOST_READ = 200;
const LINES_SHOWN = 5;
const LINE_WIDTH = 200;

export interface Recalled extends StoredOutput {
  /** The best lines, in order. A long one is cut around the phrase, or else around its first word. */
  matches: { line: number; text: string }[];
  /** All lines that have one of the words. */
  matchingLines: number;
  /** Whether a line has the words as they were typed. */
  hasPhrase: boolean;
  /** The words that no line has. */
  missingWords: string[];
}

export interface Recollection {
  outputs: Recalled[];
  /** What was looked for, in lower case. */
  words: string[];
  /** The ids of outputs that may hold the words, but could not be read to their end. */
  damaged: string[];
  /** How many more outputs may hold the words, and were not read. */
  unread: number;
}

/** Stops at damage, which it reports. An output that has just been pruned has no lines. */
function* blocksIn(id: string, onDamage: () => void): Generator<Block> {
  try {
    yield* blocksOf(openOriginal(id).parts());
  } catch (error) {
    if (error instanceof DamagedOutput) onDamage();
    else if (!(error instanceof UserError) && codeOf(error) !== "ENOENT") throw error;
  }
}

/**
 * The ids that the index covers. Before SQLite 3.43, which macOS 13 lacks, a table that keeps no text can forget no
 * single row. So the words of an expired output stay, with no id, until the table is emptied.
 */
function indexedIds(db: Database): Set<string> {
  const folders = storeFolders();
  const rows = db.query<{ key: number; id: string | null }, []>("SELECT * FROM searched").all();
  const live = new Set(rows.flatMap(({ id }) => (id && copiesOf(id, folders).length ? id : [])));
  if (rows.length - live.size > rows.length * MOST_STALE) {
    db.run("DELETE FROM searched; INSERT INTO words (words) VALUES ('delete-all')");
    return new Set();
  }
  for (const { key, id } of rows) if (id && !live.has(id)) db.run("UPDATE searched SET id = NULL WHERE key = ?", [key]);
  return live;
}

/** Brings the words up to date for these outputs, and returns the ids that the index covers. */
function indexWords(db: Database, outputs: readonly StoredOutput[]): Set<string> {
  const indexed = indexedIds(db);
  for (const { id, bytes } of outputs) {
    if (indexed.has(id) || (bytes ?? Infinity) > INDEXED_BYTES) continue;
    let isSound = true;
    const blocks = blocksIn(id, () => {
      isSound = false;
    });
    const text = Array.from(blocks, (block) => cleaned(block).toString()).join("");
    if (!text || !isSound) continue;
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

/** The words as they were typed, with any white space between them. */
export const phraseOf = (query: string): RegExp =>
  new RegExp(query.trim().split(/\s+/).map(RegExp.escape).join("\\s{1,80}"), "i");

function search(output: StoredOutput, words: string[], phrase: RegExp, onDamage: () => void): Recalled {
  const patterns = words.map((word) => new RegExp(RegExp.escape(word), "i"));
  const anyWord = nativePattern(patterns.map((pattern) => pattern.source).join("|"), true);
  const found = new Set<RegExp>();
  let best: { line: number; text: string; score: number }[] = [];
  let [lastMatch, matchingLines] = [0, 0];
  for (const block of searchable(blocksIn(output.id, onDamage))) {
    for (const { line, text, at } of hitsIn(block, anyWord)) {
      if (line > lastMatch) matchingLines++;
      lastMatch = line;
      const held = patterns.filter((pattern) => pattern.test(text));
      for (const pattern of held) found.add(pattern);
      const phraseAt = held.length === words.length ? text.search(phrase) : -1;
      const score = held.length + Number(phraseAt >= 0);
      // The pieces of a very long line compete for one place.
      const rival = best.find((match) => match.line === line) ?? best[LINES_SHOWN - 1];
      if (score <= (rival?.score ?? 0)) continue;
      const start = text.length > LINE_WIDTH ? Math.max(0, (phraseAt < 0 ? at : phraseAt) - LINE_WIDTH / 4) : 0;
      best = [
        ...best.filter((match) => match !== rival),
        { line, text: excerpt(text, start, start + LINE_WIDTH), score },
      ];
      best.sort((a, b) => b.score - a.score);
    }
  }
  return {
    ...output,
    matches: best.toSorted((a, b) => a.line - b.line).map(({ line, text }) => ({ line, text })),
    matchingLines,
    hasPhrase: best[0]?.score > words.length,
    missingWords: words.filter((_, at) => !found.has(patterns[at])),
  };
}

/** The words to look for, without those such as "the" unless there are no others. */
export function wordsOf(query: string): string[] {
  return [...new Set((contentWords(query) || query).toLowerCase().match(/\S+/g))].slice(0, MOST_WORDS);
}

/** The stored outputs that hold the most of the words, and at least half: those with the phrase first, then the newest. */
export function recallOutputs(query: string, options: ListOptions): Recollection {
  const words = wordsOf(query);
  if (!words.length) throw new UserError("Name the words to look for, as in: tc recall connection refused");
  const phrase = phraseOf(query);
  const limit = options.limit ?? DEFAULT_LIMIT;
  const ranked = withIndex((db) => candidates(db, words, options));
  const damaged: string[] = [];
  let outputs: Recalled[] = [];
  let [needed, unread] = [Math.ceil(words.length / 2), 0];
  for (const [read, [output, bound]] of ranked.entries()) {
    const unbeatable = needed < words.length ? outputs : outputs.filter(({ hasPhrase }) => hasPhrase);
    if (bound < needed || (bound === needed && unbeatable.length >= limit)) break;
    if (read >= Math.max(MOST_READ, limit)) unread++;
    else {
      const recalled = search(output, words, phrase, () => damaged.push(output.id));
      const held = words.length - recalled.missingWords.length;
      if (held > needed) [outputs, needed] = [[], held];
      if (held === needed) outputs.push(recalled);
    }
  }
  outputs.sort((a, b) => Number(b.hasPhrase) - Number(a.hasPhrase) || b.time - a.time);
  return { outputs: outputs.slice(0, limit), words, damaged, unread };
}
