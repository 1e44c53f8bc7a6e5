// The SQLite index of the journals. It holds nothing of its own, so any doubt about it is settled by starting again.
import { Database } from "bun:sqlite";
import { closeSync, openSync, readSync, rmSync } from "node:fs";
import { join } from "node:path";
import { INDEX, inWritableFolder, OWNER_ONLY_FILE, storeFolders, withParents } from "../system/files.ts";
import { JOURNAL, type JournalRecord } from "./journal.ts";
import { filesIn, type StoredFile } from "./prune.ts";

/** Raise it with any change to the schema. */
const FORMAT_VERSION = 3;
const BUSY_MS = 5000;
const RECORD_START = '{"time":';

/** The table `ledger` has a column for each field of a record. Lists and objects are JSON. */
const COLUMNS: Record<keyof JournalRecord, "INTEGER" | "REAL" | "TEXT"> = {
  time: "INTEGER",
  kind: "TEXT",
  via: "TEXT",
  project: "TEXT",
  session: "TEXT",
  id: "TEXT",
  command: "TEXT",
  exitCode: "INTEGER",
  format: "TEXT",
  reason: "TEXT",
  plugin: "TEXT",
  model: "TEXT",
  counter: "TEXT",
  bytes: "INTEGER",
  lines: "INTEGER",
  tokensBefore: "INTEGER",
  tokensHost: "INTEGER",
  tokensAfter: "INTEGER",
  signalKept: "INTEGER",
  signalFound: "INTEGER",
  gaps: "TEXT",
  durationMs: "REAL",
  hides: "INTEGER",
  digest: "TEXT",
  killed: "TEXT",
};
const FIELDS = Object.keys(COLUMNS) as (keyof JournalRecord)[];

/** Records of version 0.1 mark a digest with `recipe`, and kept no copy of it. */
function columnValue(field: keyof JournalRecord): string {
  const value = `?2 ->> '${field}'`;
  return field === "digest" ? `coalesce(${value}, iif(?2 -> 'recipe' IS NULL, NULL, ''))` : value;
}

/** Damage can leave valid JSON, and readers add up these fields and walk the days between times. */
const IS_SOUND = [
  ...["time", "tokensBefore", "tokensHost", "tokensAfter"].map((field) => `?2 ->> '${field}' BETWEEN 0 AND 4e12`),
  ...["project", "via"].map((field) => `json_type(?2, '$.${field}') = 'text'`),
].join(" AND ");

const SCHEMA = `
  CREATE TABLE journals (key INTEGER PRIMARY KEY, path TEXT UNIQUE, indexed INTEGER);
  CREATE TABLE ledger (journal INTEGER, ${FIELDS.map((field) => `${field} ${COLUMNS[field]}`).join(", ")});
  CREATE INDEX ledger_by_time ON ledger (time);
  CREATE INDEX ledger_by_id ON ledger (id) WHERE id IS NOT NULL;
  CREATE TABLE searched (key INTEGER PRIMARY KEY, id TEXT UNIQUE);
  CREATE VIRTUAL TABLE words USING fts5 (text, tokenize = trigram, detail = none, content = '');
  PRAGMA user_version = ${FORMAT_VERSION};`;

class OtherVersion extends Error {}

function readFrom({ path, size }: StoredFile, start: number): Buffer {
  const bytes = Buffer.allocUnsafe(size - start);
  const fd = openSync(path, "r");
  try {
    return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, start));
  } finally {
    closeSync(fd);
  }
}

function indexJournal(db: Database, file: StoredFile, key: number, indexed: number): void {
  const fresh = readFrom(file, indexed);
  const end = fresh.lastIndexOf("\n") + 1;
  const values = FIELDS.map(columnValue).join(", ");
  const insert = db.query(`INSERT INTO ledger SELECT ?1, ${values} WHERE json_valid(?2) AND ${IS_SOUND}`);
  for (const line of fresh.toString("utf8", 0, end).split("\n")) {
    // A full disk can cut a record short, and the next one then follows on the same line.
    const start = line.lastIndexOf(RECORD_START);
    if (start >= 0) insert.run(key, line.slice(start));
  }
  db.run("UPDATE journals SET indexed = ? WHERE key = ?", [indexed + end, key]);
}

function catchUp(db: Database): void {
  const { user_version } = db.query("PRAGMA user_version").get() as { user_version: number };
  if (user_version === 0) db.run(SCHEMA);
  else if (user_version !== FORMAT_VERSION) throw new OtherVersion();

  const files = storeFolders().flatMap((folder) => filesIn(join(folder, JOURNAL)));
  const known = db.query<{ key: number; path: string; indexed: number }, []>("SELECT * FROM journals");
  for (const { key, path, indexed } of known.all()) {
    if (files.some((file) => file.path === path && file.size >= indexed)) continue;
    db.run("DELETE FROM ledger WHERE journal = ?", [key]);
    db.run("DELETE FROM journals WHERE key = ?", [key]);
  }
  for (const file of files) db.run("INSERT OR IGNORE INTO journals (path, indexed) VALUES (?, 0)", [file.path]);
  for (const { key, path, indexed } of known.all()) {
    const file = files.find((journal) => journal.path === path);
    if (file && file.size > indexed) indexJournal(db, file, key, indexed);
  }
}

function using<Result>(path: string, read: (db: Database) => Result): Result {
  const db = new Database(path);
  try {
    db.run(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA synchronous = OFF`);
    db.transaction(catchUp).immediate(db);
    return read(db);
  } finally {
    db.close();
  }
}

function usingFile<Result>(folder: string, read: (db: Database) => Result): Result {
  const path = join(folder, INDEX, "index.sqlite");
  const attempt = (): Result => {
    closeSync(withParents(path, () => openSync(path, "a", OWNER_ONLY_FILE)));
    return using(path, read);
  };
  try {
    return attempt();
  } catch (error) {
    const { code = "" } = error as { code?: string };
    if (!(error instanceof OtherVersion) && !/^SQLITE_(?:CORRUPT|NOTADB|ERROR)/.test(code)) throw error;
    rmSync(join(folder, INDEX), { recursive: true, force: true });
    return attempt();
  }
}

/**
 * Calls `read` with an index that is up to date. A damaged one is built again, and one that cannot be written is
 * built in memory, so `read` may be called more than once.
 */
export function withIndex<Result>(read: (db: Database) => Result): Result {
  try {
    return inWritableFolder((folder) => usingFile(folder, read));
  } catch {
    return using(":memory:", read);
  }
}
