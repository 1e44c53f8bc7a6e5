import { test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CLIENT_TIMEOUT, claude } from "./clients.ts";
import { scriptedModel } from "./scripted-model.ts";

export const clientTest = (name, body) => test(name, body, CLIENT_TIMEOUT);

export const bash = (as, command, more = {}) => ({ as, name: "Bash", input: { command, ...more } });
export const read = (as, file_path, more = {}) => ({ as, name: "Read", input: { file_path, ...more } });
export const subagent = (prompt, subagent_type = "general-purpose") => ({
  name: "Agent",
  input: { description: "help", prompt, subagent_type, run_in_background: false },
});

/** Changes the sandbox user's Claude Code settings in place. */
export function editSettings(box, change) {
  const path = join(box.home, ".claude", "settings.json");
  const settings = { permissions: {}, ...(existsSync(path) && JSON.parse(readFileSync(path, "utf8"))) };
  change(settings);
  box.write(path, JSON.stringify(settings, null, 2));
}

/** Plays `turns` to the real Claude Code, which may run any command unless `args` say otherwise. */
export async function play(box, turns, { subagents, args = ["--allowedTools", "Bash"], ...options } = {}) {
  using model = scriptedModel(turns, subagents);
  await claude(box, { url: model.url, args, ...options });
  return Object.assign(model.results, { requests: model.requests });
}
