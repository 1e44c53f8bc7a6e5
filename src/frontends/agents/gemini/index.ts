/**
 * Gemini CLI. It lets a hook replace a result only with another tool's, so the digest is saved to a file
 * and the client is told to read that.
 */
import { readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { digestOf, guessedQuery, hostShows } from "../../../conversation/tool-results/digest-of.ts";
import { SHORTEST_BYTES } from "../../../conversation/tool-results/limits.ts";
import { hashOf, writePrivate } from "../../../system/files.ts";
import { programName } from "../../../system/shell.ts";
import { hookCommand, hookGroup, mcpEntry } from "../setup/standard-parts.ts";
import { latestRows } from "../transcript.ts";
import type { Agent } from "../types.ts";
import { fileWithholdingReadFile } from "./read-file.ts";

interface GeminiEvent {
  hook_event_name: string;
  transcript_path: string;
  cwd: string;
  tool_name: string;
  tool_input: { command?: string };
  tool_response: { llmContent: unknown };
}

const SHELL = "run_shell_command";
/** The client's frame around the output says that it is untrusted, and holds the exit code. Both are kept. */
const OPENING = /^<untrusted_context[^>]*>\nOutput: /;
const CLOSING = /(?:\n(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*)*\n<\/untrusted_context>$/;
const LONGEST_CLOSING = 2000;
const SHOWN_CHARS = 40_000;
/** `read_file` cuts what is longer, which would leave the model without the exit code. */
const READABLE = { lines: 2000, lineChars: 2000 };
const KEPT_FOR_MS = 600_000;
const PATH_NOTE =
  "Put tc on PATH as `tokcut`. Footers otherwise name its full path, and Gemini CLI asks before it runs a path from a tool's output.";

const userFolder = (home: string): string => join(process.env.GEMINI_CLI_HOME || home, ".gemini");
const foldersAt = (cwd: string): string[] => [userFolder(process.env.HOME ?? ""), join(cwd, ".gemini")];

function lastWords(transcript: string): string | undefined {
  const rows = latestRows<{ content?: unknown }>(transcript, '"type":"gemini"');
  return rows.find(({ content }) => typeof content === "string" && content !== "")?.content as string | undefined;
}

/** Saves the text where the client may read it, for as long as it needs to. */
function handOver(transcript: string, text: string): string {
  const folder = join(dirname(dirname(transcript)), "tc");
  const path = join(folder, `${hashOf(text)}.txt`);
  writePrivate(path, text);
  for (const old of readdirSync(folder).map((name) => join(folder, name))) {
    if (Date.now() - statSync(old).mtimeMs > KEPT_FOR_MS) rmSync(old, { force: true });
  }
  return path;
}

async function hook(event: GeminiEvent): Promise<object | undefined> {
  const whole = event.tool_name === SHELL && event.transcript_path ? event.tool_response.llmContent : undefined;
  const opening = typeof whole === "string" && whole.length >= SHORTEST_BYTES ? OPENING.exec(whole)?.[0] : undefined;
  if (typeof whole !== "string" || !opening) return undefined;
  const closing = CLOSING.exec(whole.slice(-LONGEST_CLOSING))?.[0];
  if (!closing || fileWithholdingReadFile(foldersAt(event.cwd))) return undefined;
  const text = whole.slice(opening.length, -closing.length);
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
    const folder = place.project ? join(place.project, ".gemini") : userFolder(place.home);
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
  selfTests(place, { text, folder }) {
    const event: GeminiEvent = {
      hook_event_name: "AfterTool",
      transcript_path: join(folder, "chats", "session.jsonl"),
      cwd: folder,
      tool_name: SHELL,
      tool_input: { command: "./check" },
      tool_response: { llmContent: `<untrusted_context>\nOutput: ${text}Exit Code: 3\n</untrusted_context>` },
    };
    const resultFile = (answer: string): string =>
      JSON.parse(answer).hookSpecificOutput.tailToolCallRequest.args.file_path;
    return [{ route: "hook", argv: ["sh", "-c", hookCommand(place, "gemini")], event, resultFile }];
  },
  obstacles({ project }) {
    const file = fileWithholdingReadFile(foldersAt(project ?? "."));
    return file
      ? [`${file} withholds read_file, through which digests arrive. Output passes unchanged until you allow it.`]
      : [];
  },
} satisfies Agent<GeminiEvent>;
