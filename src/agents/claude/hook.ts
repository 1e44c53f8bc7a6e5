// Routes Claude Code's hook events. This runs twice for each command, so all else is loaded late.
import { statSync } from "node:fs";
import type { BashResponse, ClaudeEvent } from "./events.ts";
import { closeCall, noteCall } from "./notes.ts";
import { replaceResult } from "./results.ts";

/** No smaller file is worth an extra turn, whatever the setting. */
const SMALLEST_GUARDED_BYTES = 4000;

async function beforeRead(event: ClaudeEvent): Promise<object | undefined> {
  const { file_path: file, offset, limit, pages } = event.tool_input ?? {};
  if (!file || (offset ?? limit ?? pages ?? null) !== null) return undefined;
  const { size } = statSync(file);
  if (size < SMALLEST_GUARDED_BYTES) return undefined;
  const reason = await (await import("./read-guard.ts")).outlineInstead(event, file, size);
  if (!reason) return undefined;
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason },
  };
}

async function afterTool(event: ClaudeEvent): Promise<object | undefined> {
  if (event.tool_name === "Bash") closeCall(event, (event.tool_response as BashResponse).backgroundTaskId);
  const updatedToolOutput = await replaceResult(event);
  return updatedToolOutput ? { hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput } } : undefined;
}

export async function answer(event: ClaudeEvent): Promise<object | undefined> {
  switch (event.hook_event_name) {
    case "PreToolUse":
      if (event.tool_name === "Bash") noteCall(event);
      return event.tool_name === "Read" ? beforeRead(event) : undefined;
    case "PostToolUse":
      return afterTool(event);
    case "PostToolUseFailure":
      return void closeCall(event);
    case "SessionStart":
    case "PreCompact":
      return void (await import("./reset.ts")).resetSession(event);
  }
}
