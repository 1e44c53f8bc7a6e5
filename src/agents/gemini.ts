// Gemini CLI lets a hook replace a result only with another tool's, so the digest is saved and "read".
import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { programName, withParents } from "../index.ts";
import { folderOf, hookCommand, hookGroup, mcpEntry } from "./common.ts";
import { digestOf, guessedQuery, hostShows } from "./hooks/output.ts";
import { latestRows } from "./hooks/transcript.ts";
import type { Agent } from "./types.ts";

interface GeminiEvent {
  hook_event_name: string;
  transcript_path: string;
  cwd: string;
  tool_name: string;
  tool_input: { command?: string };
  tool_response: { llmContent: unknown; returnDisplay: unknown };
}

const SHELL = "run_shell_command";
const SHOWN_CHARS = 40_000;
/** `read_file` cuts what is longer, which would leave the model without the exit code. */
const READABLE = { lines: 2000, lineChars: 2000 };
const KEPT_FOR_MS = 600_000;
const PATH_NOTE =
  "Put tc on PATH as `tokcut`. Footers otherwise name its full path, and Gemini CLI asks before it runs a path from a tool's output.";

function lastWords(transcript: string): string | undefined {
  const rows = latestRows<{ content?: unknown }>(transcript, '"type":"gemini"');
  return rows.find(({ content }) => typeof content === "string" && content !== "")?.content as string | undefined;
}

/** Saves the text where the client may read it, for as long as it needs to. */
function handOver(transcript: string, text: string): string {
  const folder = join(dirname(dirname(transcript)), "tc");
  const path = join(folder, `${Bun.hash(text).toString(16)}.txt`);
  withParents(path, () => writeFileSync(path, text, { mode: 0o600 }));
  for (const old of readdirSync(folder).map((name) => join(folder, name))) {
    if (Date.now() - statSync(old).mtimeMs > KEPT_FOR_MS) rmSync(old, { force: true });
  }
  return path;
}

async function hook(event: GeminiEvent): Promise<object | undefined> {
  const { llmContent: whole, returnDisplay: text } = event.tool_response;
  if (event.tool_name !== SHELL || typeof whole !== "string" || typeof text !== "string") return undefined;
  // The client's frame around the output says that it is untrusted, and holds the exit code.
  const start = whole.indexOf(`Output: ${text}`) + "Output: ".length;
  if (start < "Output: ".length || !event.transcript_path) return undefined;
  const [opening, closing] = [whole.slice(0, start), whole.slice(start + text.length)];
  const digest = await digestOf({ text }, event.tool_input.command, () => ({
    ...guessedQuery(lastWords(event.transcript_path)),
    via: "gemini",
    cwd: event.cwd,
    exitCode: Number(/^Exit Code: (\d+)/m.exec(closing)?.[1] ?? 0),
    maxChars: SHOWN_CHARS - opening.length - closing.length,
    hostTokens: hostShows(SHOWN_CHARS),
  }));
  if (!digest) return undefined;
  const replaced = opening + digest.content.trimEnd() + closing;
  const lines = replaced.split("\n");
  if (lines.length > READABLE.lines || lines.some((line) => line.length > READABLE.lineChars)) return undefined;
  const tailToolCallRequest = { name: "read_file", args: { file_path: handOver(event.transcript_path, replaced) } };
  return { hookSpecificOutput: { hookEventName: "AfterTool", tailToolCallRequest } };
}

export default {
  title: "Gemini CLI",
  signs: { programs: ["gemini"], folders: [".gemini"] },
  hook,
  layout(place) {
    const folder = folderOf({ ...place, home: process.env.GEMINI_CLI_HOME || place.home }, ".gemini");
    const file = join(folder, "settings.json");
    const hooks = [{ type: "command", name: "tc", command: hookCommand(place, "gemini") }];
    return {
      parts: [hookGroup(file, "AfterTool", "gemini", { matcher: SHELL, hooks })],
      mcp: mcpEntry(place, file),
      rules: { file: join(place.project ?? folder, "GEMINI.md") },
      skills: join(folder, "skills"),
      notes: programName().includes("/") ? [PATH_NOTE] : [],
    };
  },
  rehearsals(place, { text, folder }) {
    const event: GeminiEvent = {
      hook_event_name: "AfterTool",
      transcript_path: join(folder, "chats", "session.jsonl"),
      cwd: folder,
      tool_name: SHELL,
      tool_input: { command: "./check" },
      tool_response: { llmContent: `Output: ${text}\nExit Code: 3`, returnDisplay: text },
    };
    const resultFile = (answer: string): string =>
      JSON.parse(answer).hookSpecificOutput.tailToolCallRequest.args.file_path;
    return [{ route: "hook", argv: ["sh", "-c", hookCommand(place, "gemini")], event, resultFile }];
  },
} satisfies Agent<GeminiEvent>;
