import type { Database } from "bun:sqlite";
import { projectOf, storeFolders } from "../system/files.ts";
import { withIndex } from "./database.ts";
import { copiesOf } from "./originals.ts";

export interface ListOptions {
  /** Every project, not only the one that holds `cwd`. */
  all?: boolean;
  cwd?: string;
  limit?: number;
}

export interface StoredOutput {
  id: string;
  /** When it was last stored, in milliseconds since 1970. */
  time: number;
  project: string;
  command: string | null;
  exitCode: number | null;
  format: string | null;
  lines: number;
  bytes: number | null;
}

const DEFAULT_LIMIT = 20;

/** The outputs that are still stored, newest first. */
export function* storedOutputs(db: Database, { all, cwd }: ListOptions): Generator<StoredOutput> {
  const query = db.query<StoredOutput, [string | null]>(`
    SELECT id, max(time) AS time, project, command, exitCode, format, lines, bytes FROM ledger
    WHERE id IS NOT NULL AND kind != 'fetch' AND (?1 IS NULL OR project = ?1) GROUP BY id ORDER BY time DESC`);
  const folders = storeFolders();
  for (const output of query.iterate(all ? null : projectOf(cwd))) {
    if (copiesOf(output.id, folders).length) yield output;
  }
}

export function listOutputs(options: ListOptions): StoredOutput[] {
  return withIndex((db) => [...storedOutputs(db, options).take(options.limit ?? DEFAULT_LIMIT)]);
}

/** What tc made of one output, whether or not it stored it. */
export interface Decided extends Omit<StoredOutput, "id"> {
  /** Set while the original is stored. */
  id: string | null;
  /** Not recorded while the ledger is off, nor are the counts. */
  reason: string | null;
  tokensBefore: number;
  tokensAfter: number;
}

export function listDecisions({ all, cwd, limit = DEFAULT_LIMIT }: ListOptions): Decided[] {
  const sql = `
    SELECT id, time, project, command, exitCode, format, lines, bytes, reason, tokensBefore, tokensAfter FROM ledger
    WHERE kind != 'fetch' AND (?1 IS NULL OR project = ?1) ORDER BY time DESC, rowid DESC LIMIT ?2`;
  const rows = withIndex((db) =>
    db.query<Decided, [string | null, number]>(sql).all(all ? null : projectOf(cwd), limit),
  );
  const folders = storeFolders();
  return rows.map((row) => ({ ...row, id: row.id && copiesOf(row.id, folders).length ? row.id : null }));
}
