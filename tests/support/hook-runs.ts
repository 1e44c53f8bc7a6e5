import { join } from "node:path";
import { idIn } from "./tc.ts";

/** Gives a command's output to Claude Code's hook, as the client would. Each call is a session of its own by default. */
export function throughHook(box, stdout, command, { description, ...event } = {}) {
  const input = JSON.stringify({
    hook_event_name: "PostToolUse",
    session_id: crypto.randomUUID(),
    tool_use_id: crypto.randomUUID(),
    transcript_path: join(box.home, "session.jsonl"),
    cwd: box.cwd,
    model: "claude-sonnet-5-5",
    tool_name: "Bash",
    tool_input: { command, description },
    tool_response: { stdout },
    ...event,
  });
  const answer = box.tc(["hook", "claude"], { input }).stdout;
  const digest = answer && JSON.parse(answer).hookSpecificOutput.updatedToolOutput.stdout;
  return { digest, id: idIn(digest) };
}
