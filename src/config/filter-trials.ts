// Trying filters out: on a sample, or on the test cases in their own files.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { builtInFormat, builtInFormats } from "../digest/formats.ts";
import { digest } from "../digest/index.ts";
import type { Digest, DigestOptions } from "../digest/types.ts";
import { messageOf, UserError } from "../system/errors.ts";
import { firstOfEachName, nameOf, readConfigFile } from "./files.ts";
import { type Filter, type FilterTest, loadFilters, parseFilter } from "./filters.ts";
import { didYouMean } from "./kinds.ts";
import { formatSettings, type Settings } from "./settings.ts";

export interface ListedFormat {
  name: string;
  /** A filter's file, or `built-in`. */
  source: string;
  enabled: boolean;
  description: string;
}

export interface TestResult {
  filter: string;
  name: string;
  /** Empty if the test passed. */
  faults: string[];
  digest: string;
}

/** Users' filters, then the built-in formats. */
export function listFormats({ filterFiles, formats }: Settings): ListedFormat[] {
  const builtIns = builtInFormats().map((format) => ({ ...format, path: "built-in" }));
  return [...loadFilters(filterFiles), ...builtIns].map(({ name, path, description = "" }) => ({
    name,
    source: path,
    enabled: formats[name]?.enabled !== false,
    description,
  }));
}

/** A filter in force by its name, or any filter by its file's path. A filter runs no code, so this needs no trust. */
export function findFilter(settings: Settings, nameOrPath: string): Filter {
  const known = settings.filterFiles.find((file) => nameOf(file) === nameOrPath);
  if (!known && !/\.toml$/i.test(nameOrPath)) {
    const hint = didYouMean(nameOrPath, settings.filterFiles.map(nameOf));
    throw new UserError(
      `you have no filter "${nameOrPath}".${hint || " Give its name, or the path of its .toml file."}`,
    );
  }
  try {
    return parseFilter(known ?? readConfigFile(nameOrPath));
  } catch (error) {
    throw new UserError(`${known?.path ?? nameOrPath}: ${messageOf(error)}`);
  }
}

/** Every filter in force. Unlike `loadFilters`, it throws for one that is broken. */
export function allFilters(settings: Settings): Filter[] {
  return firstOfEachName(settings.filterFiles).map((file) => findFilter(settings, nameOf(file)));
}

/**
 * Digests a sample as `tc pipe` would, with the reason for each line, and stores nothing. A `chosen` filter
 * or built-in format applies whatever the command and the content.
 */
export function trySample(settings: Settings, sample: Uint8Array, options: DigestOptions, chosen?: string): Digest {
  const isBuiltIn = chosen && builtInFormat(chosen) && !settings.filterFiles.map(nameOf).includes(chosen);
  const filter = chosen && !isBuiltIn ? findFilter(settings, chosen) : undefined;
  return digest(sample, {
    ...options,
    budget: options.budget ?? settings.budget,
    stage: options.stage ?? settings.stage,
    tool: filter?.name ?? chosen,
    filters: filter ? [filter] : loadFilters(settings.filterFiles),
    formats: formatSettings(settings, options.budget),
    explain: true,
  });
}

function runTest(filter: Filter, test: FilterTest, index: number): TestResult {
  const { name = `test ${index + 1}`, input, file = "", command, exit_code: exitCode, shows = [], hides = [] } = test;
  const sample = input === undefined ? readFileSync(resolve(dirname(filter.path), file)) : Buffer.from(input);
  // With a command, the test also checks that the filter is picked. The user's settings play no part.
  const options = { command, exitCode, tool: command ? undefined : filter.name, filters: [filter], trial: true };
  const text = digest(sample, options).body ?? sample.toString();
  const missing = shows.filter((words) => !text.includes(words));
  const present = hides.filter((words) => text.includes(words));
  const faults = [
    ...missing.map((words) => `does not show ${JSON.stringify(words)}`),
    ...present.map((words) => `does not hide ${JSON.stringify(words)}`),
  ];
  return { filter: filter.name, name, faults, digest: text };
}

/** Runs the `[[tests]]` of a filter's file. */
export function runFilterTests(filter: Filter): TestResult[] {
  return (filter.tests ?? []).map((test, index) => runTest(filter, test, index));
}
