// Codex lets a hook replace a direct call's whole result, exit code included, but does not send it that code.
// The transcript has it, and more of the output too. In code mode, no hook can replace anything.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { forgetSession } from "../../store/session-log.ts";
import { codexGateway } from "./codex-gateway.ts";
import { cutNotice, digestCommand } from "./command-result.ts";
import { hookCommand, inHostShell } from "./setup/hook-command.ts";
import { folderOf, hookGroup, mcpEntry } from "./setup/standard-parts.ts";
import { latestRows, onceWritten } from "./transcript.ts";
import type { Agent } from "./types.ts";
import { watchedSession } from "./watched-session.ts";

interface CodexEvent {
  /** Only a subagent has one. */
  agent_id?: string;
  transcript_path?: string;
  model?: string;
  cwd: string;
  tool_name: string;
  tool_use_id: string;
  tool_input: { command?: string };
  tool_response: unknown;
}

interface Execution {
  id: string;
  aggregated_output?: string;
  exit_code?: number;
}

/** Calls that a code-mode script makes have ids of this form. */
const FROM_SCRIPT = "exec-";
const WAS_CUT = "Warning: truncated output";
/** Codex moves a longer answer into a file. */
const ANSWER_CHARS = 9000;
/** The last one is a command that had not ended when its call returned. No hook fires then, so memory misses the run. */
const SIGNS_OF_LOSS = ['"type":"compacted"', '"type":"thread_rolled_back"', "Process running with session ID"];

function executionOf({ transcript_path, tool_use_id }: CodexEvent): Execution | undefined {
  const rows = latestRows<{ payload?: { item?: Execution } }>(transcript_path, tool_use_id);
  return rows
    .map(({ payload }) => payload?.item)
    .find((it) => it?.id === tool_use_id && typeof it.exit_code === "number");
}

function lastWords(transcript: string | undefined): string | undefined {
  const [row] = latestRows<{ payload?: { content?: { text?: string }[] } }>(transcript, '"role":"assistant"');
  return row?.payload?.content?.at(-1)?.text;
}

async function hook(event: CodexEvent): Promise<object | undefined> {
  const { tool_response: shown, transcript_path: transcript, cwd, model } = event;
  if (event.tool_name !== "Bash" || typeof shown !== "string" || !transcript) return undefined;
  const session = `codex/${event.agent_id ?? "main"}/${transcript}`;
  const execution = event.tool_use_id.startsWith(FROM_SCRIPT) ? undefined : onceWritten(() => executionOf(event));
  if (!execution) return void forgetSession(session);
  const wasCut = shown.startsWith(WAS_CUT);
  const text = wasCut ? (execution.aggregated_output ?? shown) : shown;
  const digest = await digestCommand({
    via: "codex",
    cwd,
    command: event.tool_input.command,
    output: { text },
    exitCode: execution.exit_code,
    session: watchedSession(session, transcript, SIGNS_OF_LOSS),
    callId: event.tool_use_id,
    model,
    said: [lastWords(transcript)],
    shownChars: Buffer.byteLength(shown),
    maxChars: wasCut ? ANSWER_CHARS : undefined,
    accepts: ({ length }) => length <= ANSWER_CHARS,
  });
  if (!digest) return undefined;
  const lineCount = Number(/^Total output lines: (\d+)/m.exec(shown)?.[1] ?? Infinity);
  const notice = wasCut && text.split("\n").length < lineCount ? cutNotice("Codex") : "";
  return {
    continue: false,
    stopReason: `Process exited with code ${execution.exit_code}\nOutput:\n${notice}${digest}`,
  };
}

export default {
  title: "Codex",
  signs: { programs: ["codex"], folders: [".codex"] },
  hook,
  layout(place) {
    const folder = folderOf(place, ".codex", "CODEX_HOME");
    const hooks = [{ type: "command", command: hookCommand(place, "codex") }];
    return {
      parts: [hookGroup(join(folder, "hooks.json"), "PostToolUse", "codex", { matcher: "Bash", hooks })],
      mcp: mcpEntry(place, join(folder, "config.toml"), "mcp_servers"),
      // The link holds a key, which has no place in a project's files.
      gateway: place.project ? undefined : codexGateway(join(folder, "config.toml")),
      // Its sandbox lets a command read without asking, and a rule would lift the sandbox.
      allow: () => [],
      rules: { file: join(place.project ?? folder, "AGENTS.md") },
      skills: join(folderOf(place, ".agents"), "skills"),
      notes: [
        "Open /hooks in Codex and trust tc's hook. Until then Codex skips it without a word.",
        "Codex's default model works in code mode, where no hook can replace output. Only --gateway reaches it.",
      ],
    };
  },
  selfTests(place, { text, folder }) {
    const transcript_path = join(folder, "rollout.jsonl");
    writeFileSync(transcript_path, JSON.stringify({ payload: { item: { id: "call", exit_code: 3 } } }));
    const call = { tool_name: "Bash", tool_use_id: "call", tool_input: { command: "./check" }, tool_response: text };
    const event: CodexEvent = { transcript_path, cwd: folder, ...call };
    return [{ route: "hook", argv: inHostShell(hookCommand(place, "codex")), event }];
  },
} satisfies Agent<CodexEvent>;
