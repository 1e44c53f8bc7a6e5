// Reads Claude Code's own settings, in all their layers.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";

export interface ClaudeSettings {
  env?: Record<string, string>;
  permissions?: Partial<Record<"allow" | "ask" | "deny", string[]>>;
  hooks?: Record<string, { matcher?: string; hooks?: { args?: string[] }[] }[]>;
  disableAllHooks?: boolean;
  allowManagedHooksOnly?: boolean;
}

export interface Layer {
  file: string;
  settings: ClaudeSettings;
}

const MANAGED = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

export const userFolder = (home: string): string => process.env.CLAUDE_CONFIG_DIR || join(home, ".claude");

/** The settings files that exist, the weakest first. */
export function layersOf(home: string, project: string): Layer[] {
  const dropIns = join(MANAGED, "managed-settings.d");
  const files = [
    join(userFolder(home), "settings.json"),
    join(project, ".claude", "settings.json"),
    join(project, ".claude", "settings.local.json"),
    join(MANAGED, "managed-settings.json"),
    ...(existsSync(dropIns) ? readdirSync(dropIns).map((name) => join(dropIns, name)) : []),
    join(userFolder(home), "remote-settings.json"),
  ];
  const read = (file: string): Layer => ({ file, settings: parse(readFileSync(file, "utf8").trimStart()) ?? {} });
  return [...new Set(files)].filter(existsSync).map(read);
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
  return existsSync(folder) && readdirSync(folder).some((name) => isRunning(Number(/^(\d+)\.json$/.exec(name)?.[1])));
}
