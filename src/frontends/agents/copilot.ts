import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { forgetSession } from "../../store/session-log.ts";
import { digestCommand } from "./command-result.ts";
import { folderOf, isTc, mcpEntry } from "./setup/standard-parts.ts";
import { latestRows } from "./transcript.ts";
import type { Agent, Entry } from "./types.ts";
import { watchedSession } from "./watched-session.ts";

interface CopilotEvent {
  /** A subagent has its own, but writes to its parent's transcript. */
  sessionId: string;
  parentAgentId?: string;
  timestamp?: number;
  cwd: string;
  toolName: string;
  toolArgs: { command?: string; description?: string };
  toolResult: { resultType: string; textResultForLlm: string };
}

interface Reply {
  agentId?: string;
  data?: { model?: string; content?: string };
}

const SIGNS_OF_LOSS = [
  "compaction_start",
  "compaction_complete",
  "truncation",
  "snapshot_rewind",
  "context_cleared",
].map((event) => `"type":"session.${event}"`);
const SHOWN_CHARS = 20_000;
const STATUS_LINE = /\n<shellId: \S+ completed with exit code (\d+)>$/;
const SAVED_NOTICE =
  /^Output too large to read at once \(([\d.]+) (KB|MB)\)\. Saved to: (.*-copilot-tool-output-[\w-]+\.txt)\n/;

/** The file that a notice names. A command could print such a notice, so the file must have the size it gives. */
function savedFile(text: string): string | undefined {
  const [, amount, unit, file] = SAVED_NOTICE.exec(text) ?? [];
  return file && Math.abs(statSync(file).size / (unit === "KB" ? 1 << 10 : 1 << 20) - Number(amount)) < 0.1
    ? file
    : undefined;
}

async function hook(event: CopilotEvent): Promise<object | undefined> {
  const { sessionId, parentAgentId, cwd, toolArgs, toolResult } = event;
  if (!/^(?:bash|powershell)$/.test(event.toolName)) return undefined;
  const session = `copilot/${sessionId}`;
  // A command that is still running has another last line, and memory misses that run.
  const status = STATUS_LINE.exec(toolResult.textResultForLlm);
  if (!status) return void forgetSession(session);
  const text = toolResult.textResultForLlm.slice(0, status.index);
  const file = savedFile(text);
  const folder = process.env.COPILOT_HOME || join(homedir(), ".copilot");
  const transcript = join(folder, "session-state", `${parentAgentId ?? sessionId}`, "events.jsonl");
  const replies = latestRows<Reply>(transcript, '"type":"assistant.message"');
  const reply = replies.find(({ agentId = sessionId }) => agentId === sessionId)?.data;
  const digest = await digestCommand({
    via: "copilot",
    cwd,
    command: toolArgs.command,
    output: file ? { file } : { text },
    exitCode: Number(status[1]),
    session: watchedSession(session, transcript, SIGNS_OF_LOSS),
    callId: status[0] + event.timestamp,
    model: reply?.model,
    said: [reply?.content, toolArgs.description],
    shownChars: Buffer.byteLength(text),
    maxChars: SHOWN_CHARS,
  });
  return digest ? { modifiedResult: { ...toolResult, textResultForLlm: digest.trimEnd() + status[0] } } : undefined;
}

export default {
  title: "Copilot CLI",
  signs: { programs: ["copilot"], folders: [".copilot"] },
  hook,
  layout(place) {
    const folder = folderOf(place, place.project ? ".github" : ".copilot", "COPILOT_HOME");
    const entry: Entry = {
      kind: "item",
      name: "postToolUse hook",
      file: join(folder, "hooks", "tc.json"),
      at: ["hooks", "postToolUse"],
      value: { type: "command", exec: place.program, args: ["hook", "copilot"] },
      isOurs: (found) => isTc((found as { exec?: unknown } | null)?.exec, place),
      requires: { version: 1 },
    };
    const server = mcpEntry(place, join(folder, "mcp-config.json"), "mcpServers", { type: "local", tools: ["*"] });
    return {
      parts: [entry],
      mcp: place.project ? undefined : server,
      rules: { file: join(folder, "copilot-instructions.md") },
      skills: join(folder, "skills"),
    };
  },
  selfTests({ program }, { text, folder }) {
    const toolResult = { resultType: "success", textResultForLlm: `${text}<shellId: 0 completed with exit code 3>` };
    const event: CopilotEvent = {
      sessionId: "doctor",
      cwd: folder,
      toolName: "bash",
      toolArgs: { command: "./check" },
      toolResult,
    };
    return [{ route: "hook", argv: [program, "hook", "copilot"], event }];
  },
} satisfies Agent<CopilotEvent>;
