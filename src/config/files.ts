// Reading a settings folder: config.toml, filters/*.toml and plugins/*.toml.
import { existsSync, readFileSync, statSync, writeSync } from "node:fs";
import { join, parse } from "node:path";
import { messageOf, UserError } from "../system/errors.ts";
import { namesIn } from "../system/files.ts";
import type { Table } from "./kinds.ts";

export const CONFIG_FILE = "config.toml";
const MAX_TOML_BYTES = 1 << 20;

export interface ConfigFile {
  path: string;
  text: string;
  /** The root of the project that the file belongs to. The user's own files have none. */
  project?: string;
}

export interface ConfigFolder {
  config?: ConfigFile;
  filters: ConfigFile[];
  plugins: ConfigFile[];
}

export type Report = (problem: string) => void;

const warned = new Set<string>();

/** Tells of a problem on standard error, once per process. */
export function warn(problem: string): void {
  if (warned.has(problem)) return;
  warned.add(problem);
  try {
    writeSync(2, `tc: ${problem}\n`);
  } catch {
    // A closed standard error must not stop the output.
  }
}

/** The result of `work`, or nothing once its error has been reported against `path`. */
export function orReport<Result>(path: string, report: Report, work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    report(`${path} is ignored: ${messageOf(error)}`);
  }
}

export function readConfigFile(path: string, project?: string): ConfigFile {
  const stats = statSync(path);
  if (!stats.isFile()) throw new UserError("it is not a regular file.");
  if (stats.size > MAX_TOML_BYTES) throw new UserError("it is larger than 1 MB.");
  return { path, text: readFileSync(path, "utf8"), project };
}

export function readFolder(folder: string, report: Report, project?: string): ConfigFolder {
  const read = (path: string): ConfigFile | undefined => orReport(path, report, () => readConfigFile(path, project));
  const readAll = (path: string): ConfigFile[] =>
    (orReport(path, report, () => namesIn(path)) ?? [])
      .filter((name) => /^[^.].*\.toml$/i.test(name))
      .flatMap((name) => read(join(path, name)) ?? []);
  const config = join(folder, CONFIG_FILE);
  return {
    config: existsSync(config) ? read(config) : undefined,
    filters: readAll(join(folder, "filters")),
    plugins: readAll(join(folder, "plugins")),
  };
}

export function syntaxError(text: string): string | undefined {
  try {
    Bun.TOML.parse(text);
  } catch (error) {
    return messageOf(error);
  }
}

/** Bun's parser names no line, so bisect for the shortest beginning that gives the same error. */
function lineOfError(text: string, message: string): number {
  const lines = text.split(/(?<=\n)/);
  let [sound, broken] = [0, lines.length];
  while (broken - sound > 1) {
    const middle = (sound + broken) >> 1;
    if (syntaxError(lines.slice(0, middle).join("")) === message) broken = middle;
    else sound = middle;
  }
  return broken;
}

export function parseToml(text: string): Table {
  try {
    return Bun.TOML.parse(text) as Table;
  } catch (error) {
    const message = messageOf(error);
    throw new UserError(`line ${lineOfError(text, message)}: ${message.replace("TOML Parse error: ", "")}`);
  }
}

/** Filters and plugins are named after their files. */
export function nameOf({ path }: ConfigFile): string {
  return parse(path).name;
}

/** Leaves out the user's files that a project's file of the same name replaces. */
export function firstOfEachName(files: readonly ConfigFile[]): ConfigFile[] {
  return [...Map.groupBy(files, nameOf).values()].map(([first]) => first);
}
