// Remembers what was parsed. Any trouble here costs time only, so every error is a miss.
import { deserialize, serialize } from "bun:jsc";
import { readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { loadSettings } from "../config/settings.ts";
import { hashOf, statePaths, writePrivate } from "../system/files.ts";

/** Each shelf is a folder with limits of its own, so that a check stays cheap. */
const SHELVES = {
  outlines: { files: 500, bytes: 32 << 20 },
  maps: { files: 50, bytes: 256 << 20 },
};
type Shelf = keyof typeof SHELVES;

const CHECKSUM_BYTES = 8;
const MOST_AGE_MS = 30 * 24 * 3600_000;

/** Seeds the checksum, so that another build of tc, which may parse differently, never matches. */
function buildSeed(): bigint {
  const { size, mtimeMs } = statSync(process.execPath);
  return Bun.hash.xxHash3(`${version} ${size} ${mtimeMs}`);
}

const folderOf = (shelf: Shelf): string => join(statePaths().cache, "code", shelf);
const fileOf = (shelf: Shelf, key: string): string => join(folderOf(shelf), hashOf(key));

export function readCache<T>(shelf: Shelf, key: string): T | undefined {
  try {
    const bytes = readFileSync(fileOf(shelf, key));
    const body = bytes.subarray(CHECKSUM_BYTES);
    return bytes.readBigUInt64LE() === Bun.hash.xxHash64(body, buildSeed()) ? deserialize(body) : undefined;
  } catch {
    return undefined;
  }
}

export function writeCache(shelf: Shelf, key: string, value: unknown): void {
  try {
    if (!loadSettings().store) return;
    const bytes = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), serialize(value, { binaryType: "nodebuffer" })]);
    bytes.writeBigUInt64LE(Bun.hash.xxHash64(bytes.subarray(CHECKSUM_BYTES), buildSeed()));

    const file = fileOf(shelf, key);
    writePrivate(`${file}.${process.pid}`, bytes);
    renameSync(`${file}.${process.pid}`, file);
    dropOldest(shelf);
  } catch {}
}

function dropOldest(shelf: Shelf): void {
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
}
