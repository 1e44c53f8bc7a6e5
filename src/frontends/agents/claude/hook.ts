// Routes Claude Code's hook events. This runs twice for each command, so all else is loaded late.
import { SHORTEST_BYTES } from "../../../conversation/tool-results/limits.ts";
import type { BashResponse, ClaudeEvent, ReadResponse, Replacement } from "./events.ts";
import { closeCall, isRemembered, noteCall } from "./notes.ts";

const isLong = ({ tool_response }: ClaudeEvent): boolean => JSON.stringify(tool_response).length >= SHORTEST_BYTES;

/** Memory compares a run with the command's last one, so it must learn even of a short run. */
async function afterCommand(event: ClaudeEvent): Promise<Replacement | undefined> {
  const response = event.tool_response as BashResponse | undefined;
  const wasOpen = closeCall(event, response?.backgroundTaskId);
  const isDue = wasOpen && isRemembered(event, event.tool_input?.command ?? "");
  if (!isDue && !(response && isLong(event))) return undefined;
  return (await import("./commands.ts")).replaceCommandResult(event, response, isDue);
}

async function outputFor(event: ClaudeEvent): Promise<Replacement | undefined> {
  const { hook_event_name: name, tool_name: tool } = event;
  if (name === "SessionStart") (await import("./shim.ts")).restoreShim();
  if (name === "SessionStart" || name === "PreCompact") return void (await import("./memory.ts")).resetSession(event);
  if (name === "PreToolUse" && tool === "Bash") return void noteCall(event);
  if (name.startsWith("PostToolUse") && tool === "Bash") return afterCommand(event);
  if (name !== "PostToolUse" || !isLong(event)) return undefined;
  return tool === "Read"
    ? (await import("./read.ts")).replaceRead(event, event.tool_response as ReadResponse)
    : (await import("./results.ts")).replaceResult(event);
}

export async function answer(event: ClaudeEvent): Promise<object | undefined> {
  const output = await outputFor(event);
  return output && { hookSpecificOutput: { hookEventName: event.hook_event_name, ...output } };
}
