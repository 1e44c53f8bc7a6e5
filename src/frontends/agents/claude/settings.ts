// Reads Claude Code's own settings, in all their layers.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { orNothing } from "../../../system/errors.ts";
import { namesIn } from "../../../system/files.ts";
import { managedPolicies } from "../../../system/managed-policy.ts";

export interface ClaudeSettings {
  env?: Record<string, string>;
  disableAllHooks?: boolean;
  allowManagedHooksOnly?: boolean;
}

export interface Layer {
  file: string;
  settings: ClaudeSettings;
}

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

export const userFolder = (home: string): string => process.env.CLAUDE_CONFIG_DIR || join(home, ".claude");

function layerOf(file: string, json = orNothing(() => readFileSync(file, "utf8")) ?? ""): Layer {
  return { file, settings: parse(json.trim(), [], { allowTrailingComma: true }) ?? {} };
}

/** The settings that exist, the weakest first. */
export function layersOf(home: string, project: string): Layer[] {
  const managed = MANAGED_FOLDERS[process.platform] ?? "/etc/claude-code";
  const dropIns = join(managed, "managed-settings.d");
  const files = [
    join(userFolder(home), "settings.json"),
    join(project, ".claude", "settings.json"),
    join(project, ".claude", "settings.local.json"),
    join(managed, "managed-settings.json"),
    ...namesIn(dropIns).map((name) => join(dropIns, name)),
    join(userFolder(home), "remote-settings.json"),
  ];
  return [
    ...[...new Set(files)].filter(existsSync).map((file) => layerOf(file)),
    ...managedPolicies("com.anthropic.claudecode", "ClaudeCode").map(({ source, json }) => layerOf(source, json)),
  ];
}

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** The client keeps a file named after its process for as long as a session is open. */
export function hasOpenSession(home: string): boolean {
  const folder = join(userFolder(home), "sessions");
  return namesIn(folder).some((name) => isRunning(Number(/^(\d+)\.json$/.exec(name)?.[1])));
}
