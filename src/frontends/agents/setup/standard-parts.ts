// The parts that many agents take in the same form.
import { basename, join } from "node:path";
import type { Entry, Place } from "../types.ts";

/** Tells a file that tc may replace from one of the user's. */
export const OWN_FILE_MARK = "Written by `tc init`, which also replaces and removes it.";

/** The names under which tc may have been installed, wherever that was. */
export function isTc(path: unknown, { program }: Place): boolean {
  return typeof path === "string" && ["tc", "tokcut", basename(program)].includes(basename(path).replace(/\.exe$/, ""));
}

/** An agent's folder: `name` in the project, or else the one that `variable` names, or `name` at home. */
export function folderOf(place: Place, name: string, variable?: string): string {
  if (place.project) return join(place.project, name);
  return (variable && process.env[variable]) || join(place.home, name);
}

/** The entry that registers `tc mcp` under `key`. */
export function mcpEntry(place: Place, file: string, key = "mcpServers", extra: object = {}): Entry {
  return {
    kind: "member",
    name: "MCP server",
    file,
    at: [key, "tc"],
    value: { command: place.program, args: ["mcp"], ...extra },
    isOurs: (found) => isTc([(found as { command?: unknown } | null)?.command].flat()[0], place),
  };
}

/** One group in `hooks.EVENT`, as Claude Code, Codex and Gemini CLI nest them. */
export function hookGroup(file: string, event: string, agent: string, group: object): Entry {
  const callsTc = (hook: { command?: string; args?: string[] } | null): boolean =>
    ` ${[hook?.command, hook?.args].flat().join(" ")} `.includes(` hook ${agent} `);
  const isOurs = (found: unknown): boolean => {
    const hooks = (found as { hooks?: unknown } | null)?.hooks;
    return Array.isArray(hooks) && hooks.length > 0 && hooks.every(callsTc);
  };
  return {
    kind: "item",
    name: `${event} hook`,
    file,
    at: ["hooks", event],
    value: group,
    isOurs,
    shared: { key: "hooks", isOurs: callsTc },
  };
}
