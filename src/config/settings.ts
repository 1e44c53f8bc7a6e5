// Resolves the settings: defaults, then the user's file, a trusted project's file, and the environment.
import { existsSync } from "node:fs";
import type { FormatSettings } from "../digest/types.ts";
import { namesCommand } from "../shell/command.ts";
import { statePaths } from "../system/files.ts";
import { type ConfigFile, orReport, parseToml, type Report, readFolder, warn } from "./files.ts";
import { asMeant, didYouMean, isTable, type Kind, mismatch, type Table } from "./kinds.ts";
import { FORMAT_SETTINGS, SETTINGS, type Setting, type SettingValues, variableFor } from "./schema.ts";
import { PROJECT_FOLDER, trustedFolder } from "./trust.ts";

export interface Settings extends SettingValues {
  formats: Record<string, FormatSettings>;
  /** The file or variable that set each key which is not at its default. */
  origins: Record<string, string>;
  /** Still unparsed, since most calls have none. A project's come first. */
  filterFiles: ConfigFile[];
  pluginFiles: ConfigFile[];
}

export interface StoreSettings {
  /** When false, nothing is stored or recorded, and so nothing is hidden. */
  enabled: boolean;
  /** Leave secret values in the stored copy. Recorded commands are masked all the same. */
  keepSecrets: boolean;
  maxAgeDays: number;
  maxMegabytes: number;
}

const SCHEMA: Record<string, Setting<unknown>> = SETTINGS;
const FORMAT_KINDS: Record<string, Kind<unknown>> = FORMAT_SETTINGS;

/** A key's path of tables. A format's name may hold dots. */
export function pathOf(key: string): string[] {
  return key.match(/^(formats)\.(.+)\.([^.]+)$/)?.slice(1) ?? key.split(".");
}

/** The kind of a key such as `budget` or `formats.pytest.enabled`, or why it cannot be set. */
export function kindOf(key: string, inProject = false): Kind<unknown> | string {
  const [table, , option] = pathOf(key);
  if (table === "formats" && option) {
    if (Object.hasOwn(FORMAT_KINDS, option)) return FORMAT_KINDS[option];
    const misplaced = Object.hasOwn(SCHEMA, option) ? ` "${option}" belongs above the first [table].` : "";
    return `unknown key "${key}".${misplaced || didYouMean(option, Object.keys(FORMAT_KINDS))}`;
  }
  if (key.startsWith("formats")) return `unknown key "${key}". Use formats.NAME.enabled or formats.NAME.budget.`;
  if (!Object.hasOwn(SCHEMA, key)) return `unknown key "${key}".${didYouMean(key, Object.keys(SCHEMA))}`;
  return inProject && SCHEMA[key].personal ? `${key} cannot be set by a project.` : SCHEMA[key].kind;
}

function dottedEntries(table: Table, prefix = ""): [string, unknown][] {
  return Object.entries(table).flatMap(([key, value]) =>
    isTable(value) ? dottedEntries(value, `${prefix}${key}.`) : [[prefix + key, value]],
  );
}

function assign(settings: Settings, key: string, value: unknown, origin: string): void {
  const [table, format, option] = pathOf(key);
  if (table === "formats") settings.formats[format] = { ...settings.formats[format], [option]: value };
  else Object.assign(settings, { [key]: value });
  settings.origins[key] = origin;
}

function applyFile(settings: Settings, { path, text, project }: ConfigFile, report: Report): void {
  for (const [key, value] of orReport(path, report, () => dottedEntries(parseToml(text))) ?? []) {
    const kind = kindOf(key, project !== undefined);
    if (typeof kind === "string") report(`${path}: ${kind}`);
    else if (kind.accepts(asMeant(kind, value))) assign(settings, key, asMeant(kind, value), path);
    else report(`${path}: ${mismatch(key, kind, value)}`);
  }
}

function applyEnvironment(settings: Settings, report: Report): void {
  for (const [key, { kind }] of Object.entries(SCHEMA)) {
    const variable = variableFor(key);
    const typed = process.env[variable]?.trim();
    if (!typed) continue;
    const value = kind.fromText(typed);
    if (kind.accepts(value)) assign(settings, key, value, variable);
    else report(mismatch(variable, kind, value));
  }
}

/**
 * The settings that apply in `cwd`, read afresh on each call. It never throws: what is broken goes to
 * `report` (standard error by default) and is left out.
 */
export function loadSettings(cwd = ".", report: Report = warn): Settings {
  const defaults = Object.fromEntries(Object.entries(SCHEMA).map(([key, setting]) => [key, setting.default]));
  const settings: Settings = {
    ...(defaults as SettingValues),
    formats: Object.create(null),
    origins: {},
    filterFiles: [],
    pluginFiles: [],
  };
  const home = statePaths().config;
  // Trust is recorded in this folder too, so without it there is nothing to read anywhere.
  const folders = existsSync(home)
    ? [readFolder(home, report), orReport(PROJECT_FOLDER, report, () => trustedFolder(cwd, report)) ?? []].flat()
    : [];
  for (const { config, filters, plugins } of folders) {
    if (config) applyFile(settings, config, report);
    settings.filterFiles.unshift(...filters);
    settings.pluginFiles.unshift(...plugins);
  }
  applyEnvironment(settings, report);
  return settings;
}

export function storeSettings({ store, keep_secrets, retention_days, retention_mb }: Settings): StoreSettings {
  return { enabled: store, keepSecrets: keep_secrets, maxAgeDays: retention_days, maxMegabytes: retention_mb };
}

/** The settings by format. A budget from an option or the environment wins over the files' budgets. */
export function formatSettings({ formats, origins }: Settings, givenBudget?: number): Settings["formats"] {
  if (givenBudget === undefined && origins.budget !== variableFor("budget")) return formats;
  return Object.fromEntries(Object.entries(formats).map(([name, { enabled }]) => [name, { enabled }]));
}

/** Whether the `include` and `exclude` settings leave this command's output alone. */
export function isExcluded({ include, exclude }: SettingValues, command: string | undefined): boolean {
  if (!command) return false;
  return namesCommand(exclude, command) || (include.length > 0 && !namesCommand(include, command));
}
