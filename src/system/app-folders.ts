// Where other programs keep their settings.
import { join } from "node:path";

export const xdgConfig = (home: string): string => process.env.XDG_CONFIG_HOME || join(home, ".config");

/** The settings folder of a program that uses `%APPDATA%` on Windows, and the folder `onMac` under HOME on macOS. */
export function appSettings(home: string, onMac: string): string {
  if (process.platform === "win32") return process.env.APPDATA || join(home, "AppData", "Roaming");
  return process.platform === "darwin" ? join(home, onMac) : xdgConfig(home);
}
