/**
 * Gemini CLI. It lets a hook replace a result only with another tool's, so the digest is saved to a file
 * and the client is told to read that.
 */
import { readdirSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { forgetSession } from "../../../store/session-log.ts";
import { hashOf, writePrivate } from "../../../system/files.ts";
import { programName } from "../../../system/shell.ts";
import { digestCommand } from "../command-result.ts";
import { hookCommand, inHostShell } from "../setup/hook-command.ts";
import { hookGroup, mcpEntry, OWN_FILE_MARK } from "../setup/standard-parts.ts";
import type { Agent, OwnFile, Place } from "../types.ts";
import { contextOf, SHELL, sessionName } from "./context.ts";
import { fileWithholdingReadFile } from "./read-file.ts";

interface GeminiEvent {
  hook_event_name: string;
  transcript_path: string;
  timestamp?: string;
  cwd: string;
  tool_name: string;
  tool_input: { command?: string; description?: string; is_background?: boolean };
  tool_response: { llmContent: unknown };
}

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
const foldersAt = (cwd: string): string[] => [userFolder(homedir()), join(cwd, ".gemini")];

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

function isReadable(text: string): boolean {
  const lines = text.split("\n");
  return lines.length <= READABLE.lines && lines.every((line) => line.length <= READABLE.lineChars);
}

async function hook(event: GeminiEvent): Promise<object | undefined> {
  const { transcript_path: transcript, cwd, tool_input: input } = event;
  if (event.tool_name !== SHELL || !transcript) return undefined;
  const whole = String(event.tool_response.llmContent);
  const [opening, closing] = [OPENING.exec(whole)?.[0], CLOSING.exec(whole.slice(-LONGEST_CLOSING))?.[0]];
  if (!opening || !closing || input.is_background || fileWithholdingReadFile(foldersAt(cwd))) {
    return void forgetSession(sessionName(transcript));
  }
  const framed = (text: string): string => opening + text.trimEnd() + closing;
  const { lastWords, ...context } = contextOf(transcript, input.command);
  const digest = await digestCommand({
    ...context,
    via: "gemini",
    callId: closing + event.timestamp,
    cwd,
    command: input.command,
    output: { text: whole.slice(opening.length, -closing.length) },
    exitCode: Number(/^Exit Code: (\d+)/m.exec(closing)?.[1] ?? 0),
    said: [lastWords, input.description],
    shownChars: SHOWN_CHARS,
    maxChars: SHOWN_CHARS - opening.length - closing.length,
    accepts: (text) => isReadable(framed(text)),
  });
  if (!digest) return undefined;
  const tailToolCallRequest = { name: "read_file", args: { file_path: handOver(transcript, framed(digest)) } };
  return { hookSpecificOutput: { hookEventName: "AfterTool", tailToolCallRequest } };
}

/** The lowest priority, so that any rule of the user's comes first. */
function policy({ home, typedName }: Place, commands: string[]): OwnFile {
  const text = `# ${OWN_FILE_MARK}
[[rule]]
toolName = "${SHELL}"
commandPrefix = ${JSON.stringify(commands.map((command) => `${typedName} ${command}`))}
decision = "allow"
priority = 0
`;
  return { kind: "file", name: "permissions", file: join(userFolder(home), "policies", "tc.toml"), text };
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
      // It loads no policy from a project.
      allow: place.project ? undefined : (commands) => [policy(place, commands)],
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
    return [{ route: "hook", argv: inHostShell(hookCommand(place, "gemini")), event, resultFile }];
  },
  obstacles({ project }) {
    const file = fileWithholdingReadFile(foldersAt(project ?? "."));
    return file
      ? [`${file} withholds read_file, through which digests arrive. Output passes unchanged until you allow it.`]
      : [];
  },
} satisfies Agent<GeminiEvent>;
