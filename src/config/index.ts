/**
 * What the user and a trusted project have asked for. `loadSettings` resolves the keys of schema.ts
 * from files and the environment, and finds the files of filters and plugins. Nothing that is broken
 * here stops a command's output: it is reported and left out.
 */
export { isExcluded } from "./commands.ts";
export { formatSettings, loadSettings, type Settings, storeSettings } from "./settings.ts";
