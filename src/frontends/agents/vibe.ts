// Mistral Vibe. After a tool has run, a hook's "deny" undoes nothing: its reason takes the place of the result.
import { join } from "node:path";
import { forgetSession } from "../../store/session-log.ts";
import { namesIn, readJson } from "../../system/files.ts";
import { IS_WINDOWS } from "../../system/windows.ts";
import { cutNotice, digestCommand } from "./command-result.ts";
import { checkNeedsNoQuotes, hookCommand, inHostShell, unquotedProgram } from "./setup/hook-command.ts";
import { folderOf, isTc } from "./setup/standard-parts.ts";
import { latestRows } from "./transcript.ts";
import type { Agent, Entry, Place } from "./types.ts";
import { watchedSession } from "./watched-session.ts";

interface VibeEvent {
  /** A subagent has its own. */
  session_id?: string;
  /** The session's folder. */
  transcript_path: string;
  cwd: string;
  tool_call_id: string;
  tool_input: { command?: string };
  tool_output: { stdout: string; stderr: string; returncode: number; timed_out?: boolean } | null;
}

interface JournalRow {
  payload?: { result?: { result?: { parts?: { type: string; text?: string }[] } } };
}

/** Above this, the client saves a result to a file and shows an excerpt. */
const LONGEST_CHARS = 16_000;
const EXCERPT_CHARS = 8000;
const HEADER_CHARS = 200;
const WAS_CUT = /^\[\.\.\. [\d,]+ of [\d,]+ bytes of std(?:out|err) omitted\./m;
/** A script of the model's made the call, and needs its result as data. */
const FROM_SCRIPT = "typescript:";
const SIGNS_OF_LOSS = ['"compaction"', '/rewind"'];

function lastWords(journal: string): string | undefined {
  const parts = latestRows<JournalRow>(journal, '"finish_reason"').flatMap(
    ({ payload }) => payload?.result?.result?.parts ?? [],
  );
  return parts.find(({ type }) => type === "text")?.text;
}

async function hook(event: VibeEvent): Promise<object | undefined> {
  const { transcript_path: folder, tool_output: run, cwd } = event;
  const session = `vibe/${event.session_id}/${folder}`;
  if (!run || run.timed_out || event.tool_call_id.startsWith(FROM_SCRIPT)) return void forgetSession(session);
  // The client starts a new file from time to time, and memory then starts afresh too.
  const journal = folder && join(folder, "journal", namesIn(join(folder, "journal")).at(-1) ?? "");
  const { stdout, stderr, returncode } = run;
  const text = stdout + (stdout && stderr && !stdout.endsWith("\n") ? "\n" : "") + stderr;
  const digest = await digestCommand({
    via: "vibe",
    cwd,
    command: event.tool_input.command,
    output: { text },
    exitCode: returncode,
    session: watchedSession(session, journal, SIGNS_OF_LOSS),
    model: readJson<{ config?: { model_name?: string } }>(join(folder, "meta.json"))?.config?.model_name,
    said: [lastWords(journal)],
    shownChars: JSON.stringify(run).length > LONGEST_CHARS ? EXCERPT_CHARS : LONGEST_CHARS,
    maxChars: LONGEST_CHARS - HEADER_CHARS,
  });
  const streams = [stdout && "stdout", stderr && "stderr"].filter(Boolean).join(", then ");
  const notice = WAS_CUT.test(text) ? cutNotice("Vibe") : "";
  const reason = `returncode: ${returncode}\n${notice}${streams}:\n${digest}`;
  return digest ? { decision: "deny", reason, system_message: "The model got tc's digest." } : undefined;
}

const commandAt = (place: Place): string =>
  IS_WINDOWS ? `${unquotedProgram(place)} hook vibe` : hookCommand(place, "vibe");

export default {
  title: "Mistral Vibe",
  signs: { programs: ["vibe"], folders: [".vibe"] },
  hook,
  checkPlace: checkNeedsNoQuotes,
  layout(place) {
    const folder = folderOf(place, ".vibe", "VIBE_HOME");
    const listed = (
      name: string,
      file: string,
      key: string,
      value: object,
      isOurs: (command: string) => boolean,
    ): Entry => ({
      kind: "item",
      name,
      file: join(folder, file),
      at: [key],
      value: { name: "tc", ...value },
      isOurs: (found) => isOurs(String((found as { command?: unknown } | null)?.command)),
    });
    const hook = { type: "post_tool", match: "bash", command: commandAt(place) };
    const server = { transport: "stdio", command: place.program, args: ["mcp"] };
    return {
      parts: [listed("post_tool hook", "hooks.toml", "hooks", hook, (command) => / hook vibe\b/.test(command))],
      mcp: listed("MCP server", "config.toml", "mcp_servers", server, (command) => isTc(command, place)),
      rules: { file: join(place.project ?? folder, "AGENTS.md") },
      skills: join(folder, "skills"),
    };
  },
  selfTests(place, { text, folder, command }) {
    const call = {
      tool_call_id: "call",
      tool_input: { command },
      tool_output: { stdout: text, stderr: "", returncode: 3 },
    };
    const event: VibeEvent = { transcript_path: folder, cwd: folder, ...call };
    return [{ route: "hook", argv: inHostShell(commandAt(place), "cmd"), event }];
  },
} satisfies Agent<VibeEvent>;
