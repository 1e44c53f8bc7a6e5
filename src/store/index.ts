/**
 * Keeps originals and the ledger's records. The hot path writes one file (`Spool`) and appends one line to a
 * journal (`record`); SQLite only indexes those later, so it can always be built again. Everything is
 * owner-only, has its secrets masked, and is pruned by age and size.
 */
import type { Database } from "bun:sqlite";
import type { Decided, ListOptions, StoredOutput } from "./list.ts";
import type { Recalled, Recollection } from "./recall.ts";

export type { Decided, ListOptions, Recalled, StoredOutput };

/** The stored outputs of this project, newest first. */
export async function list(options: ListOptions = {}): Promise<StoredOutput[]> {
  return (await import("./list.ts")).listOutputs(options);
}

/** The latest decisions with their reasons, pass-throughs included, newest first. */
export async function decisions(options: ListOptions = {}): Promise<Decided[]> {
  return (await import("./list.ts")).listDecisions(options);
}

/** The stored outputs that hold the most of the words, and at least half of them, and what kept the search from others. */
export async function recall(words: string, options: ListOptions = {}): Promise<Recollection> {
  return (await import("./recall.ts")).recallOutputs(words, options);
}

/** Queries the table `ledger`, which has a row for each `JournalRecord`. `read` may be called more than once. */
export async function readLedger<Result>(read: (db: Database) => Result): Promise<Result> {
  return (await import("./database.ts")).withIndex(read);
}
