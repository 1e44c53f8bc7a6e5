// A subagent's calls reach the hook under the main agent's session and transcript. The transcript tells them apart.
import { forgetSession } from "../../../store/session-log.ts";
import { latestRows } from "../transcript.ts";
import { watchedSession } from "../watched-session.ts";

export const SHELL = "run_shell_command";

interface Reply {
  content?: unknown;
  model?: string;
  toolCalls?: { name: string; status: string; args?: { command?: string } }[];
}

/** How the client records a compression, a masking of old results, and a rewind. */
const SIGNS_OF_LOSS = ['{"$patch"', '{"$rewindTo"', '{"$set":{"messages"'];
const STARTS_NO_SUBAGENT =
  /^(?:run_shell_command|read_file|read_many_files|grep_search|glob|list_directory|replace|write_file|write_todos|update_topic)$/;

export const sessionName = (transcript: string): string => `gemini/${transcript}`;

/** The model that ran `command`, and if it is sure that the main agent did, that agent's session and last words. */
export function contextOf(
  transcript: string,
  command?: string,
): { session?: string; model?: string; lastWords?: string } {
  const replies = latestRows<Reply>(transcript, '"type":"gemini"');
  const latest: Reply = replies.next().value ?? {};
  const waiting = latest.toolCalls?.filter(({ status }) => !/^(?:success|error|cancelled)$/.test(status)) ?? [];
  const mayBeMain =
    waiting.length === 0 || waiting.some(({ name, args }) => name === SHELL && args?.command === command);
  if (!mayBeMain) return { model: latest.model };
  if (waiting.length === 0 || !waiting.every(({ name }) => STARTS_NO_SUBAGENT.test(name))) {
    forgetSession(sessionName(transcript));
    return { model: latest.model };
  }
  const words = latest.content || replies.find(({ content }) => Boolean(content))?.content;
  const session = watchedSession(sessionName(transcript), transcript, SIGNS_OF_LOSS);
  return { session, model: latest.model, lastWords: typeof words === "string" ? words : undefined };
}
