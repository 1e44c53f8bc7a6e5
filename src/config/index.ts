/**
 * What the user and a trusted project have asked for. `loadSettings` resolves the keys of schema.ts
 * from files and the environment, and finds the files of filters and plugins. Nothing that is broken
 * here stops a command's output: it is reported and left out.
 */
export { commentedDefault, configPath, initConfig, setSetting, unsetSetting } from "./edit.ts";
export * from "./filter-trials.ts";
export { type ResolvedSetting, resolvedSetting, resolvedSettings, warnOfUnknownFormats } from "./resolved.ts";
export { describeProject, projectAround, rootToRevoke, warnIfUntrusted } from "./review.ts";
export {
  formatSettings,
  isExcluded,
  loadSettings,
  type Settings,
  type StoreSettings,
  storeSettings,
} from "./settings.ts";
export { type Project, revokeTrust, trustedRoots, trustProject } from "./trust.ts";
