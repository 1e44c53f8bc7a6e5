// Changes to a settings file, which leave the user's comments and layout as they are.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { patch } from "@decimalturn/toml-patch";
import { messageOf, UserError } from "../system/errors.ts";
import { statePaths } from "../system/files.ts";
import { CONFIG_FILE, parseToml, readConfigFile, syntaxError } from "./files.ts";
import { isTable, mismatch, type Table } from "./kinds.ts";
import { SETTINGS, variableFor } from "./schema.ts";
import { kindOf, pathOf } from "./settings.ts";
import { findProject, PROJECT_FOLDER } from "./trust.ts";

/** The user's settings folder, or that of the project around the current folder. */
export function configFolder(inProject: boolean): string {
  return inProject ? join(findProject(".") ?? resolve("."), PROJECT_FOLDER) : statePaths().config;
}

export function configPath(inProject: boolean): string {
  return join(configFolder(inProject), CONFIG_FILE);
}

/** Writes through a symbolic link, so that a file kept among dotfiles stays there. */
export function writeConfigFile(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, text);
}

/** Every setting at its default, commented out. */
export function commentedDefault(inProject: boolean): string {
  const entries = Object.entries(SETTINGS)
    .filter(([, setting]) => !(inProject && setting.personal))
    .map(
      ([key, setting]) =>
        `# ${setting.description} (${variableFor(key)})\n# ${key} = ${JSON.stringify(setting.default)}\n`,
    );
  const formats = `# By format; \`tc filters\` lists their names.
# formats.pytest.budget = 4000
# formats.eslint.enabled = false
`;
  return ["# Settings for tc. Options and TC_ variables win over this file.\n", ...entries, formats].join("\n");
}

export function initConfig(inProject: boolean): string {
  const path = configPath(inProject);
  if (existsSync(path)) throw new UserError(`${path} already exists. \`tc config init --print\` shows the default.`);
  writeConfigFile(path, commentedDefault(inProject));
  return path;
}

function withValue(table: unknown, [key, ...rest]: string[], value: unknown): Table {
  const copy = isTable(table) ? { ...table } : {};
  if (rest.length || value !== undefined)
    return { ...copy, [key]: rest.length ? withValue(copy[key], rest, value) : value };
  delete copy[key];
  return copy;
}

function valueIn(text: string, key: string): unknown {
  return pathOf(key).reduce<unknown>((table, name) => (isTable(table) ? table[name] : undefined), parseToml(text));
}

function patched(text: string, key: string, value: unknown): string {
  return patch(text, withValue(parseToml(text), pathOf(key), value), { inlineTableStart: 2 });
}

/** The value takes the place of a line that is commented out above the first table, under its description. */
function withSetting(text: string, key: string, value: unknown): string {
  const at = `\n${text.split(/^\s*\[/m)[0]}`.indexOf(`\n# ${key} = `);
  const uncommented = at < 0 ? text : text.slice(0, at) + text.slice(at + 2);
  // It does not parse if the key is set elsewhere, or the comment is prose.
  return patched(syntaxError(uncommented) ? text : uncommented, key, value);
}

/** Comments the line out, since the library would remove the comments around it too. */
function withoutSetting(text: string, key: string): string {
  const old = valueIn(text, key);
  if (old === undefined) return text;
  const line = /^(\ufeff?[ \t]*)([^=#\n]+= *)["']<unset>["']/m;
  const marked = patched(text, key, "<unset>");
  if (!line.test(marked)) return patched(text, key, undefined);
  return marked.replace(line, (_, indent, start) => `${indent}# ${start}${JSON.stringify(old)}`);
}

function edit(path: string, change: (text: string) => string): void {
  try {
    const before = existsSync(path) ? readConfigFile(path).text : "";
    const after = change(before);
    // Never leave a file that tc cannot read.
    parseToml(after);
    if (after !== before) writeConfigFile(path, after.endsWith("\n") ? after : `${after}\n`);
  } catch (error) {
    throw new UserError(`cannot change ${path}: ${messageOf(error)}`);
  }
}

/** Sets `key` to a value as it was typed. */
export function setSetting(key: string, typed: string, inProject: boolean): void {
  const kind = kindOf(key, inProject);
  if (typeof kind === "string") throw new UserError(kind);
  const value = kind.fromText(typed.trim());
  if (!kind.accepts(value)) throw new UserError(mismatch(key, kind, value));
  edit(configPath(inProject), (text) => withSetting(text, key, value));
}

/** Removes `key` from the file. It may be an unknown key that the file holds. */
export function unsetSetting(key: string, inProject: boolean): void {
  const [path, kind] = [configPath(inProject), kindOf(key)];
  const isInFile = (): boolean => existsSync(path) && valueIn(readConfigFile(path).text, key) !== undefined;
  if (typeof kind === "string" && !isInFile()) throw new UserError(kind);
  edit(path, (text) => withoutSetting(text, key));
}
