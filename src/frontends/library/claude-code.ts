// The Claude Agent SDK runs Claude Code, so its adapter uses the hooks and the shell prefix of `tc init claude`.
import { join } from "node:path";
import { orNothing } from "../../system/errors.ts";
import { hashOf, statePaths } from "../../system/files.ts";
import { IS_WINDOWS } from "../../system/windows.ts";
import { MATCHERS } from "../agents/claude/index.ts";
import { EARLIER_PREFIX, PREFIX, SHIM_NAME, shimText } from "../agents/claude/shim.ts";
import { replaceFile } from "../agents/setup/files.ts";
import type { ClaudeSetup } from "./types.ts";

/** The variables that make the client run commands through the prefix, and then through any earlier one. */
function prefixVariables(): Record<string, string> {
  const earlier = process.env[PREFIX] ?? "";
  if (IS_WINDOWS || earlier.endsWith(`/${SHIM_NAME}`)) return {};
  // Not in the store, whose erasure would leave a running agent unable to run any command.
  const file = join(statePaths().config, "claude-agent-sdk", hashOf(process.execPath), SHIM_NAME);
  replaceFile(file, shimText(process.execPath), 0o755);
  return { [PREFIX]: file, [EARLIER_PREFIX]: earlier };
}

export function claudeSetup(): ClaudeSetup {
  const matchers = Object.entries(MATCHERS).map(([event, matcher]) => ({ event, matcher }));
  return { matchers, env: orNothing(prefixVariables) ?? {} };
}
