// The parts that many agents take in the same form.
import { basename, join } from "node:path";
import { shellWord } from "../../../system/shell.ts";
import type { Entry, Place } from "../types.ts";

/** Tells a file that tc may replace from one of the user's. */
export const OWN_FILE_MARK = "Written by `tc init`, which also replaces and removes it.";

/** The names under which tc may have been installed, wherever that was. */
export function isTc(path: unknown, { program }: Place): boolean {
  return typeof path === "string" && ["tc", "tokcut", basename(program)].includes(basename(path).replace(/\.exe$/, ""));
}

export function xdgConfig({ home }: Place): string {
  return process.env.XDG_CONFIG_HOME || join(home, ".config");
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

/** A hook's command for a shell. Its failure is hidden, since status 2 would block the agent's call. */
export function hookCommand({ program }: Place, agent: string): string {
  return `env -u BUN_OPTIONS -u BUN_BE_BUN ${shellWord(program)} hook ${agent} 2>/dev/null || true`;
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

/** The top of a JavaScript plugin: `ask(event)` resolves to the hook's answer, or to nothing on any trouble. */
export function pluginPreamble({ program }: Place, agent: string): string {
  return `// ${OWN_FILE_MARK}
import { execFile } from "node:child_process";

function ask(event) {
  const { BUN_OPTIONS, BUN_BE_BUN, ...env } = process.env;
  return new Promise((resolve, reject) => {
    const done = (error, answer) => (error ? reject(error) : resolve(answer));
    const options = { env, timeout: 60000, maxBuffer: 1 << 28 };
    const { stdin } = execFile(${JSON.stringify(program)}, ["hook", "${agent}"], options, done);
    stdin.on("error", () => {}).end(JSON.stringify(event));
  })
    .then(JSON.parse)
    .catch(() => undefined);
}
`;
}
