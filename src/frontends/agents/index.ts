/**
 * Connects tc to coding agents. Each agent is one `Agent`: where its settings live, which parts tc adds
 * to them, and how its hook's calls translate to `digestOf`. setup/ installs, removes and checks parts.
 * No route rewrites a command or answers "allow", so the agent's permission rules decide as they did before.
 */
import { answer } from "./claude/hook.ts";
import type { Agent } from "./types.ts";

/** Loaded late, since a hook call needs only its own agent. */
export const AGENTS: Readonly<Record<string, () => Promise<{ default: Agent }>>> = {
  claude: () => import("./claude/index.ts"),
  codex: () => import("./codex.ts"),
  gemini: () => import("./gemini/index.ts"),
  opencode: () => import("./opencode.ts"),
  kilo: () => import("./kilo.ts"),
  pi: () => import("./pi.ts"),
  hermes: () => import("./hermes.ts"),
  vibe: () => import("./vibe.ts"),
  copilot: () => import("./copilot.ts"),
  cline: () => import("./cline.ts"),
  cursor: () => import("./cursor.ts"),
  vscode: () => import("./vscode.ts"),
  zed: () => import("./zed.ts"),
  devin: () => import("./devin.ts"),
  windsurf: () => import("./windsurf.ts"),
  kiro: () => import("./kiro.ts"),
  continue: () => import("./continue.ts"),
  openhands: () => import("./openhands.ts"),
  aider: () => import("./aider.ts"),
  "swe-agent": () => import("./swe-agent.ts"),
  agents: () => import("./agents-md.ts"),
};

/** An agent's answer to one call of its hook, if it has any. Claude Code's hook is the busiest, and is built in. */
export async function answerHook(name: string, event: unknown): Promise<object | undefined> {
  const hook = name === "claude" ? answer : (await AGENTS[name]()).default.hook;
  return hook?.(event as never);
}
