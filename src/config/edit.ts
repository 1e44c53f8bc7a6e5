// Changes to a settings file, which leave the user's comments and layout as they are.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { patch } from "@decimalturn/toml-patch";
import { messageOf, UserError } from "../errors.ts";
import { statePaths } from "../store/paths.ts";
import { CONFIG_FILE, parseToml, readConfigFile } from "./files.ts";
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
  const { [key]: old, ...others } = isTable(table) ? table : {};
  const next = rest.length ? withValue(old, rest, value) : value;
  const isGone = next === undefined || (isTable(next) && Object.keys(next).length === 0);
  return isGone ? others : { ...(isTable(table) && table), [key]: next };
}

function edit(path: string, key: string, value: unknown): void {
  try {
    let text = existsSync(path) ? readConfigFile(path).text : "";
    const before = parseToml(text);
    const wanted = withValue(before, pathOf(key), value);
    if (Bun.deepEquals(before, wanted)) return;
    if (Object.hasOwn(SETTINGS, key) && !(key in before)) {
      // Put the value under its description, in place of the commented default.
      text = text.replace(`# ${key} = ${JSON.stringify(SETTINGS[key as keyof typeof SETTINGS].default)}`, (line, at) =>
        text[at - 1] === "\n" && !/^\s*\[/m.test(text.slice(0, at)) ? line.slice(2) : line,
      );
    }
    const patched = patch(text, wanted, { inlineTableStart: 2, trailingNewline: 1 });
    if (!Bun.deepEquals(withValue(parseToml(patched), pathOf(key), value), wanted)) throw new Error("edit it by hand.");
    writeConfigFile(path, patched);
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
  edit(configPath(inProject), key, value);
}

/** Removes `key` from the file. It may be an unknown key that the file holds. */
export function unsetSetting(key: string, inProject: boolean): void {
  const [path, kind] = [configPath(inProject), kindOf(key)];
  const isInFile = () => existsSync(path) && key in parseToml(readConfigFile(path).text);
  if (typeof kind === "string" && !isInFile()) throw new UserError(kind);
  edit(path, key, undefined);
}
