// Where tc keeps its state, and the few operations on files that its parts share.

import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { codeOf, orNothing } from "./errors.ts";

export const OWNER_ONLY_FILE = 0o600;
const OWNER_ONLY_FOLDER = 0o700;
/** The folder of the SQLite index. */
export const INDEX = "index";
/** The folder of the gateway's decisions. */
export const PINS = "pins";
/** The folder that says which runs may be skipped. */
export const RUNS = "runs";
/** The folder of what Claude Code's hook calls leave for each other. */
export const CLAUDE_NOTES = "claude-notes";

export interface StatePaths {
  config: string;
  data: string;
  cache: string;
}

/** Where the store goes when the data folder cannot be written, as in an agent's sandbox. */
function spareFolder(): string {
  return resolve(process.env.TMPDIR || process.env.TEMP || "/tmp", `tc-${process.getuid?.() ?? "user"}`);
}

function xdgFolder(variable: string, underHome: string): string {
  const chosen = process.env[variable];
  if (chosen && isAbsolute(chosen)) return join(chosen, "tc");
  const home = process.env.HOME || process.env.USERPROFILE;
  return join(home || require("node:os").homedir(), underHome, "tc");
}

/** The XDG folders of tc, or all three under `TC_HOME`. They may not exist yet. */
export function statePaths(): StatePaths {
  const root = process.env.TC_HOME;
  // Pruning empties these two, and TC_HOME may be a folder that has a data/ or cache/ of its own.
  if (root) return { config: resolve(root), data: resolve(root, "tc-data"), cache: resolve(root, "tc-cache") };
  return {
    config: xdgFolder("XDG_CONFIG_HOME", ".config"),
    data: xdgFolder("XDG_DATA_HOME", ".local/share"),
    cache: xdgFolder("XDG_CACHE_HOME", ".cache"),
  };
}

/** Anyone can create a name in the temporary folder, so the spare one counts only if it is this user's alone. */
function isPrivate(folder: string): boolean {
  if (!existsSync(folder)) return false;
  const stats = lstatSync(folder);
  return stats.isDirectory() && (!process.getuid || (stats.uid === process.getuid() && !(stats.mode & 0o077)));
}

/** The folders that may hold stored outputs and journals. */
export function storeFolders(): string[] {
  const spare = spareFolder();
  return isPrivate(spare) ? [statePaths().data, spare] : [statePaths().data];
}

/** Calls `create`, which makes the file at `path`, and makes the file's folders first if they are missing. */
export function withParents<Result>(path: string, create: (path: string) => Result): Result {
  try {
    return create(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    mkdirSync(dirname(path), { recursive: true, mode: OWNER_ONLY_FOLDER });
    return create(path);
  }
}

/** Calls `write` with the data folder, and if that fails with the spare one. */
export function inWritableFolder<Result>(write: (folder: string) => Result): Result {
  try {
    return write(statePaths().data);
  } catch (error) {
    const spare = spareFolder();
    mkdirSync(spare, { recursive: true, mode: OWNER_ONLY_FOLDER });
    if (!isPrivate(spare)) throw error;
    return write(spare);
  }
}

/** The repository that holds `cwd`, or else `cwd` itself. */
export function projectOf(cwd = process.cwd()): string {
  const start = resolve(cwd);
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  return start;
}

/** Writes a file for its owner alone. With the `flag` "a" it appends, and with "wx" it replaces nothing. */
export function writePrivate(path: string, content: string | Uint8Array, flag = "w"): void {
  withParents(path, () => writeFileSync(path, content, { mode: OWNER_ONLY_FILE, flag }));
}

/** The value in one of tc's own files, or nothing if the file is missing or damaged. */
export function readJson<Value>(path: string): Value | undefined {
  return orNothing(() => JSON.parse(readFileSync(path, "utf8")));
}

/** The folder's entries in order. A missing folder has none. */
export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}

export const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

/** A short hash of the text, in hex, to name a file by or to tell a change. It is not cryptographic. */
export const hashOf = (text: string): string => Bun.hash.xxHash3(text).toString(16);
