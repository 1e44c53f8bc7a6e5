import { UserError } from "../errors.ts";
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
  const [, format, option] = pathOf(key);
  const ofFormat: Record<string, unknown> = { enabled: true, budget: settings.budget, ...settings.formats[format] };
  const value = format ? ofFormat[option] : settings[key as keyof SettingValues];
  return { key, value, origin: settings.origins[key] ?? "default" };
}

/** Every setting, and each format's that was set. */
export function resolvedSettings(settings: Settings): ResolvedSetting[] {
  return Object.keys({ ...SETTINGS, ...settings.origins }).map((key) => resolvedSetting(settings, key));
}
