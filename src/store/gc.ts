import { rmSync } from "node:fs";
import { join } from "node:path";
import type { StoreSettings } from "../config/settings.ts";
import { CLAUDE_NOTES, INDEX, namesIn, PINS, RUNS, statePaths, storeFolders } from "../system/files.ts";
import { DRAFTS } from "./draft.ts";
import { DAY_MS, JOURNAL } from "./journal.ts";
import { OUTPUTS } from "./originals.ts";
import { filesIn, PRUNING, type StoredFile, sizeOf, trim, trimRecords } from "./prune.ts";
import { SESSIONS } from "./session-log.ts";

/** What tc has learnt from outputs. The data folder may also hold what an agent's set-up needs. */
const ERASED = [OUTPUTS, DRAFTS, JOURNAL, INDEX, PRUNING, SESSIONS, PINS, RUNS, CLAUDE_NOTES];

export interface GcReport {
  removed: { outputs: number; bytes: number };
  kept: { outputs: number; bytes: number };
}

function outputsIn(folder: string): StoredFile[] {
  return namesIn(join(folder, OUTPUTS)).flatMap((name) => filesIn(join(folder, OUTPUTS, name)));
}

/** The rest are the digests that were sent for them. */
const countOriginals = (files: readonly StoredFile[]): number =>
  files.filter(({ path }) => path.endsWith(".zst")).length;

function reportOf(before: StoredFile[], after: StoredFile[]): GcReport {
  return {
    removed: { outputs: countOriginals(before) - countOriginals(after), bytes: sizeOf(before) - sizeOf(after) },
    kept: { outputs: countOriginals(after), bytes: sizeOf(after) },
  };
}

/** How many outputs are stored, and their size on disk. */
export function storeSize(): GcReport["kept"] {
  const outputs = storeFolders().flatMap(outputsIn);
  return { outputs: countOriginals(outputs), bytes: sizeOf(outputs) };
}

/** Removes the outputs that are past the limits of age and size. */
export function gc(settings: StoreSettings): GcReport {
  const before = storeFolders().flatMap(outputsIn);
  const after = trim(before, settings.maxAgeDays * DAY_MS, settings.maxMegabytes * 2 ** 20);
  for (const folder of storeFolders()) {
    trimRecords(folder, settings);
    // The index has the words of the outputs that went, and is built again when needed.
    if (after.length < before.length) rmSync(join(folder, INDEX), { recursive: true, force: true });
  }
  return reportOf(before, after);
}

/** Removes every output, record and cache. Settings stay. */
export function eraseAll(): GcReport {
  const before = storeFolders().flatMap(outputsIn);
  const paths = storeFolders().flatMap((folder) => ERASED.map((name) => join(folder, name)));
  for (const path of [...paths, statePaths().cache]) rmSync(path, { recursive: true, force: true });
  return reportOf(before, []);
}
