// Reads Claude Code's own settings, in all their layers.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import { namesIn } from "../../../system/files.ts";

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
  /** The file could not be read in full. */
  isUnclear: boolean;
}

const MANAGED = process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

export const userFolder = (home: string): string => process.env.CLAUDE_CONFIG_DIR || join(home, ".claude");

function read(file: string): Layer {
  try {
    const errors: ParseError[] = [];
    const settings = parse(readFileSync(file, "utf8").trim() || "{}", errors, { allowTrailingComma: true });
    return { file, settings: settings ?? {}, isUnclear: errors.length > 0 };
  } catch {
    return { file, settings: {}, isUnclear: true };
  }
}

/** The settings files that exist, the weakest first. */
export function layersOf(home: string, project: string): Layer[] {
  const dropIns = join(MANAGED, "managed-settings.d");
  const files = [
    join(userFolder(home), "settings.json"),
    join(project, ".claude", "settings.json"),
    join(project, ".claude", "settings.local.json"),
    join(MANAGED, "managed-settings.json"),
    ...namesIn(dropIns).map((name) => join(dropIns, name)),
    join(userFolder(home), "remote-settings.json"),
  ];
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
  return namesIn(folder).some((name) => isRunning(Number(/^(\d+)\.json$/.exec(name)?.[1])));
}
