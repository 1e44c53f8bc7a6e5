// A project's .tc folder counts only while each of its files has the hash that the user approved.
import { existsSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { UserError } from "../system/errors.ts";
import { isFile, isFolder, namesIn, readJson, statePaths, writePrivate } from "../system/files.ts";
import { type ConfigFolder, parseToml, type Report, readFolder } from "./files.ts";
import { textList } from "./kinds.ts";

export const PROJECT_FOLDER = ".tc";
const MAX_ENTRIES = 2000;
const MAX_FILE_BYTES = 256 << 20;

/** SHA-256 by path from the project's root. */
type Hashes = Record<string, string>;

export interface Project {
  root: string;
  folder: ConfigFolder;
  hashes: Hashes;
  /** Files that were added, changed or removed since `tc trust`. */
  changed: string[];
  state: "trusted" | "untrusted" | "changed";
}

const sha256 = (content: string | Uint8Array): string => Bun.SHA256.hash(content, "hex");
const recordsFolder = (): string => join(statePaths().config, "trusted");
const recordPath = (root: string): string => join(recordsFolder(), `${sha256(root).slice(0, 32)}.json`);

/** The nearest folder, from `cwd` upwards, that has a .tc folder other than tc's own home. */
export function findProject(cwd: string): string | undefined {
  for (let root = resolve(cwd); ; root = dirname(root)) {
    const folder = join(root, PROJECT_FOLDER);
    if (isFolder(folder) && folder !== statePaths().config) return realpathSync(root);
    if (root === dirname(root)) return undefined;
  }
}

function filesUnder(folder: string): string[] {
  const entries = [folder];
  const files: string[] = [];
  for (const path of entries) {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isFile() && !path.endsWith(`${sep}.DS_Store`)) files.push(path);
    if (stats?.isDirectory()) entries.push(...readdirSync(path).map((name) => join(path, name)));
    if (entries.length > MAX_ENTRIES) throw new UserError(`${folder} holds more than ${MAX_ENTRIES} files.`);
  }
  return files;
}

/** The files inside the project that a plugin's command line names. */
function programFiles(pluginText: string, root: string): string[] {
  try {
    const words = [parseToml(pluginText).run].flat();
    return (textList.accepts(words) ? words : [])
      .map((word) => resolve(root, word))
      .filter((path) => path.startsWith(join(root, sep)) && isFile(path));
  } catch {
    // A plugin whose file cannot be parsed never runs.
    return [];
  }
}

function hashFiles(root: string, { config, filters, plugins }: ConfigFolder): Hashes {
  // Hash the very text that will be used, so that no edit can slip in between check and use.
  const texts = new Map([config ?? [], filters, plugins].flat().map(({ path, text }) => [path, text]));
  const programs = plugins.flatMap(({ text }) => programFiles(text, root));
  const paths = new Set([...texts.keys(), ...filesUnder(join(root, PROJECT_FOLDER)), ...programs]);
  const hash = (path: string): string => {
    if (statSync(path).size > MAX_FILE_BYTES) throw new UserError(`${path} is larger than 256 MB.`);
    return sha256(texts.get(path) ?? readFileSync(path));
  };
  return Object.fromEntries([...paths].sort().map((path) => [relative(root, path), hash(path)]));
}

function readRecord(path: string): { root: string; hashes: Hashes } | undefined {
  const record = readJson<{ root: string; hashes?: Hashes }>(path);
  return record ? { root: record.root, hashes: { ...record.hashes } } : undefined;
}

/** Reads a project's .tc folder and compares it with what was trusted. */
export function inspectProject(root: string, report: Report = () => {}): Project {
  const folder = readFolder(join(root, PROJECT_FOLDER), report, root);
  const hashes = hashFiles(root, folder);
  const trusted = readRecord(recordPath(root))?.hashes;
  const changed = Object.keys({ ...hashes, ...trusted }).filter((path) => hashes[path] !== trusted?.[path]);
  return { root, folder, hashes, changed, state: !trusted ? "untrusted" : changed.length ? "changed" : "trusted" };
}

/** The .tc folder that applies in `cwd`, if it is trusted. No file of a project that never was is opened. */
export function trustedFolder(cwd: string, report: Report): ConfigFolder | undefined {
  const root = existsSync(recordsFolder()) ? findProject(cwd) : undefined;
  if (!root || !existsSync(recordPath(root))) return undefined;
  const problems: string[] = [];
  const { state, folder } = inspectProject(root, (problem) => problems.push(problem));
  if (state !== "trusted") return undefined;
  problems.forEach(report);
  return folder;
}

/** Approves the files as they were when `project` was inspected. */
export function trustProject({ root, hashes }: Project): void {
  writePrivate(recordPath(root), JSON.stringify({ root, hashes }));
}

/** Returns whether the project had been trusted. */
export function revokeTrust(root: string): boolean {
  const existed = existsSync(recordPath(root));
  rmSync(recordPath(root), { force: true });
  return existed;
}

/** The roots of all projects that were trusted. */
export function trustedRoots(): string[] {
  const names = namesIn(recordsFolder());
  return names.flatMap((name) => readRecord(join(recordsFolder(), name))?.root ?? []).sort();
}
