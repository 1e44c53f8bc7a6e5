// Remembers what was parsed and indexed. Any trouble here costs time only, so every error is a miss.
import { deserialize, serialize } from "bun:jsc";
import { readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { orNothing } from "../system/errors.ts";
import { hashOf, statePaths, writePrivate } from "../system/files.ts";

/** Each shelf is a folder with limits of its own, so that a check stays cheap. */
const SHELVES = {
  outlines: { files: 500, bytes: 32 << 20 },
  /** Per folder, the definitions in the files that were parsed. */
  maps: { files: 50, bytes: 64 << 20 },
  /** Per folder, its files and the segments that index them. */
  folders: { files: 200, bytes: 64 << 20 },
  segments: { files: 2000, bytes: 512 << 20 },
};
type Shelf = keyof typeof SHELVES;

const CHECKSUM_BYTES = 8;
const MOST_AGE_MS = 30 * 24 * 3600_000;

let seed: bigint | undefined;

/** Seeds the checksum, so that another build of tc, which may parse differently, never matches. */
function buildSeed(): bigint {
  if (seed === undefined) {
    const { size, mtimeMs } = statSync(process.execPath);
    seed = Bun.hash.xxHash3(`${version} ${size} ${mtimeMs}`);
  }
  return seed;
}

const folderOf = (shelf: Shelf): string => join(statePaths().cache, "code", shelf);

export const cacheFile = (shelf: Shelf, key: string): string => join(folderOf(shelf), hashOf(key));

/** Whether the user lets tc store anything. The settings load late, as most calls write nothing. */
export function mayCache(): boolean {
  const { loadSettings } = require("../config/settings.ts") as typeof import("../config/settings.ts");
  return loadSettings().store;
}

export function readCache<T>(shelf: Shelf, key: string): T | undefined {
  return orNothing(() => {
    const bytes = readFileSync(cacheFile(shelf, key));
    const body = bytes.subarray(CHECKSUM_BYTES);
    return bytes.readBigUInt64LE() === Bun.hash.xxHash3(body, buildSeed()) ? deserialize(body) : undefined;
  });
}

export function writeCache(shelf: Shelf, key: string, value: unknown): void {
  if (!orNothing(mayCache)) return;
  const bytes = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), serialize(value, { binaryType: "nodebuffer" })]);
  bytes.writeBigUInt64LE(Bun.hash.xxHash3(bytes.subarray(CHECKSUM_BYTES), buildSeed()));
  if (replaceFile(cacheFile(shelf, key), bytes)) dropOldest(shelf);
}

/** A call that runs beside this one sees the old file or the new, never a part. Returns whether it was written. */
export function replaceFile(file: string, bytes: Uint8Array): boolean {
  const draft = `${file}.${process.pid}`;
  try {
    writePrivate(draft, bytes);
    renameSync(draft, file);
    return true;
  } catch {
    orNothing(() => rmSync(draft));
    return false;
  }
}

export function dropOldest(shelf: Shelf): void {
  orNothing(() => {
    const folder = folderOf(shelf);
    const newestFirst = readdirSync(folder)
      .map((name) => ({ path: join(folder, name), stats: statSync(join(folder, name)) }))
      .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs);
    let bytes = 0;
    for (const [index, { path, stats }] of newestFirst.entries()) {
      bytes += stats.size;
      const isOverLimit = index >= SHELVES[shelf].files || bytes > SHELVES[shelf].bytes;
      if (isOverLimit || Date.now() - stats.mtimeMs > MOST_AGE_MS) rmSync(path, { force: true });
    }
  });
}
