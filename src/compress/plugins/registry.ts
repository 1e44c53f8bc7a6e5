// Adding and removing plugins' files.
import { existsSync, rmSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { configFolder, writeConfigFile } from "../../config/edit.ts";
import { UserError } from "../../system/errors.ts";
import { isFile } from "../../system/files.ts";
import { checkedSpec, type PluginSpec } from "./spec.ts";

function pluginPath(name: string, inProject: boolean): string {
  if (!/^\w[\w.-]*$/.test(name))
    throw new UserError(`"${name}" is no name for a plugin: use letters, digits, _ . and -.`);
  return join(configFolder(inProject), "plugins", `${name}.toml`);
}

/** Rewrites the words that name files, so that they are found from the folder that the plugin runs in. */
function anchored([program, ...args]: string[], inProject: boolean): string[] {
  const root = join(dirname(configFolder(inProject)), sep);
  const anchor = (word: string): string =>
    inProject && resolve(word).startsWith(root) ? `./${relative(root, word).replaceAll(sep, "/")}` : resolve(word);
  const isOnPath = basename(program) === program && Bun.which(program) !== null;
  if (!isOnPath && !Bun.which(resolve(program))) {
    throw new UserError(isFile(program) ? `${program} is not executable.` : `there is no program ${program}.`);
  }
  return [isOnPath ? program : anchor(program), ...args.map((word) => (isFile(word) ? anchor(word) : word))];
}

/** Registers a plugin, and returns the path of its file. */
export function addPlugin(name: string, spec: PluginSpec, inProject: boolean): string {
  const path = pluginPath(name, inProject);
  if (existsSync(path)) throw new UserError(`${path} already exists. Edit it, or remove the plugin first.`);
  const given = Object.entries(spec).filter(([, value]) => value !== undefined);
  const checked = checkedSpec(Object.fromEntries(given));
  writeConfigFile(path, `${Bun.TOML.stringify({ ...checked, run: anchored(checked.run, inProject) })}`);
  return path;
}

/** Removes a plugin's file, but not its program, and returns the file's path. */
export function removePlugin(name: string, inProject: boolean): string {
  const path = pluginPath(name, inProject);
  if (!existsSync(path)) throw new UserError(`there is no plugin ${name} in ${dirname(path)}.`);
  rmSync(path);
  return path;
}
