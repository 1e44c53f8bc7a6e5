import { builtInFormats } from "../digest/formats.ts";
import { SHAPES } from "../digest/shapes/index.ts";
import { UserError } from "../system/errors.ts";
import { nameOf, warn } from "./files.ts";
import { didYouMean } from "./kinds.ts";
import { SETTINGS, type SettingValues } from "./schema.ts";
import { kindOf, pathOf, type Settings } from "./settings.ts";

export interface ResolvedSetting {
  key: string;
  value: unknown;
  /** A file, a variable, or `default`. */
  origin: string;
}

/** The value in force for a key such as `budget` or `formats.pytest.enabled`. */
export function resolvedSetting(settings: Settings, key: string): ResolvedSetting {
  const kind = kindOf(key);
  if (typeof kind === "string") throw new UserError(kind);
  const [table, format, option] = pathOf(key);
  const ofFormat: Record<string, unknown> = { enabled: true, budget: settings.budget, ...settings.formats[format] };
  const value = table === "formats" ? ofFormat[option] : settings[key as keyof SettingValues];
  return { key, value, origin: settings.origins[key] ?? "default" };
}

/** Every setting, and each format's that was set. */
export function resolvedSettings(settings: Settings): ResolvedSetting[] {
  return Object.keys({ ...SETTINGS, ...settings.origins }).map((key) => resolvedSetting(settings, key));
}

/** Only a warning, and not on the hot path: the name may be that of a filter in another project. */
export function warnOfUnknownFormats({ formats, filterFiles, pluginFiles }: Settings): void {
  const own = [...filterFiles, ...pluginFiles].map(nameOf);
  const names = [...own, ...[...builtInFormats(), ...SHAPES].map(({ name }) => name)];
  for (const name of Object.keys(formats)) {
    if (!names.includes(name)) warn(`no format, filter or plugin here is named "${name}".${didYouMean(name, names)}`);
  }
}
