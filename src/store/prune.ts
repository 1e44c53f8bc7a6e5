// Removes what is too old or too much. `gc` does it all at once; `pruneIfDue` does a little at the end of a call.
import { renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import type { StoreSettings } from "../config/settings.ts";
import { codeOf } from "../system/errors.ts";
import { INDEX, inWritableFolder, namesIn, PINS, RUNS, readJson, writePrivate } from "../system/files.ts";
import { DRAFTS } from "./draft.ts";
import { DAY_MS, JOURNAL } from "./journal.ts";
import { OUTPUTS } from "./originals.ts";
import { SESSIONS } from "./session-log.ts";

/** The size limit spares what was stored this recently, since its id has only just been printed. */
const FRESH_MS = 10 * 60_000;
const LEDGER_DAYS = 90;
const LEDGER_BYTES = 256 << 20;
const SESSIONS_BYTES = 64 << 20;
/** Counted from a pin's last use. */
const PIN_DAYS = 30;
const PINS_BYTES = 512 << 20;
const REST_MS = 3_600_000;
/** One call stops taking folders once it has seen this many files and folders. */
const ENTRIES_PER_CALL = 256;
/** A round is also due, on average, each time this share of the size limit has been written. */
const WRITTEN_SHARE = 1 / 16;
export const PRUNING = "pruning.json";

export interface StoredFile {
  path: string;
  size: number;
  mtimeMs: number;
}

/** A round through all folders of outputs, which several calls may share. */
interface Round {
  /** The last folder that was done. */
  after: string;
  bytesKept: number;
  /** The share of bytes to keep, if the last round found too many. Ids spread evenly, so each folder is a sample. */
  share: number;
}

const NEW_ROUND: Round = { after: "", bytesKept: 0, share: 1 };

export const sizeOf = (files: readonly StoredFile[]): number => files.reduce((sum, file) => sum + file.size, 0);

export function filesIn(folder: string): StoredFile[] {
  return namesIn(folder).flatMap((name) => {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? { path, size: stats.size, mtimeMs: stats.mtimeMs } : [];
  });
}

/** Another process may store the same output again at any moment, so take the file first and look at it then. */
function removeUnlessRenewed({ path, mtimeMs }: StoredFile): void {
  const taken = `${path}.${process.pid}`;
  try {
    renameSync(path, taken);
    if (statSync(taken).mtimeMs > mtimeMs) renameSync(taken, path);
    else rmSync(taken);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}

/** Removes files past the age, then the oldest until the rest fit. Returns the rest. */
export function trim(files: readonly StoredFile[], maxAgeMs: number, maxBytes: number): StoredFile[] {
  const now = Date.now();
  let total = sizeOf(files);
  const oldestFirst = files.toSorted((a, b) => a.mtimeMs - b.mtimeMs);
  return oldestFirst.filter((file) => {
    const age = now - file.mtimeMs;
    if (age <= maxAgeMs && (total <= maxBytes || age < FRESH_MS)) return true;
    removeUnlessRenewed(file);
    total -= file.size;
    return false;
  });
}

/** A draft's name starts with its writer's process id. Signal 0 only asks whether that exists, on Windows too. */
function isOrphan({ path }: StoredFile): boolean {
  try {
    process.kill(Number.parseInt(basename(path), 10), 0);
    return false;
  } catch (error) {
    return codeOf(error) !== "EPERM";
  }
}

/** Old records of each kind, the drafts of killed processes, and an unused index, which still has words of expired outputs. */
export function trimRecords(folder: string, { maxAgeDays }: StoreSettings): void {
  trim(filesIn(join(folder, JOURNAL)), LEDGER_DAYS * DAY_MS, LEDGER_BYTES);
  trim(filesIn(join(folder, SESSIONS)), DAY_MS, SESSIONS_BYTES);
  trim(filesIn(join(folder, PINS)), PIN_DAYS * DAY_MS, PINS_BYTES);
  trim(filesIn(join(folder, RUNS)), DAY_MS, Infinity);
  trim(filesIn(join(folder, INDEX)), maxAgeDays * DAY_MS, Infinity);
  // A process in another sandbox cannot be seen, so a draft must also have been idle for a while.
  const drafts = filesIn(join(folder, DRAFTS));
  trim(drafts.filter(isOrphan), REST_MS, Infinity);
  trim(drafts, maxAgeDays * DAY_MS, Infinity);
}

/** Does the next few folders. Returns the round to go on with, or nothing if the store is in order. */
function advance(folder: string, round: Round, settings: StoreSettings): Round | undefined {
  const maxBytes = settings.maxMegabytes * 2 ** 20;
  const left = namesIn(join(folder, OUTPUTS)).filter((name) => name > round.after);
  const files: StoredFile[] = [];
  let taken = 0;
  while (taken < left.length && files.length + taken < ENTRIES_PER_CALL) {
    files.push(...filesIn(join(folder, OUTPUTS, left[taken++])));
  }
  const isLast = taken === left.length;
  const room = isLast && !round.after ? maxBytes : sizeOf(files) * round.share;
  const bytesKept = round.bytesKept + sizeOf(trim(files, settings.maxAgeDays * DAY_MS, room));
  if (!isLast) return { ...round, after: left[taken - 1], bytesKept };
  trimRecords(folder, settings);
  const hasOnlyMeasured = round.after !== "" && round.share === 1;
  return hasOnlyMeasured && bytesKept > maxBytes ? { ...NEW_ROUND, share: maxBytes / bytesKept } : undefined;
}

/** Usually one `stat`: the time of the round's file says when to go on. It never throws. */
export function pruneIfDue(settings: StoreSettings, bytesWritten: number): void {
  const hasGrown = Math.random() * settings.maxMegabytes * 2 ** 20 * WRITTEN_SHARE < bytesWritten;
  try {
    inWritableFolder((folder) => {
      const path = join(folder, PRUNING);
      const wait = (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) - Date.now();
      if (wait > 0 && wait <= REST_MS && !hasGrown) return;

      const next = advance(folder, { ...NEW_ROUND, ...readJson<Round>(path) }, settings);
      writePrivate(path, JSON.stringify(next ?? NEW_ROUND));
      const dueSeconds = (Date.now() + (next ? -1000 : REST_MS)) / 1000;
      utimesSync(path, dueSeconds, dueSeconds);
    });
  } catch {
    // The next call tries again.
  }
}
