// What one hook call leaves for the next, and for the shell prefix, which is not told who asked.
// A note is a small file in the session's folder. None holds a command or any output.
import { existsSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { CLAUDE_NOTES, hashOf, namesIn, statePaths, writePrivate } from "../../../system/files.ts";
import type { Asker, ClaudeEvent } from "./events.ts";

const KEPT_FOR_MS = 7 * 86_400_000;
const MOST_PIECES = 8;

export interface CallNote extends Asker {
  isBackground: boolean;
  time: number;
}

const keyOf = (...texts: (string | undefined)[]): string => hashOf(texts.join("\0"));
const allNotes = (): string => join(statePaths().data, CLAUDE_NOTES);
const notePath = (session: string, name = ""): string => join(allNotes(), keyOf(session), name);

const callPath = ({ session_id, tool_input, tool_use_id }: Asker): string =>
  notePath(session_id, `${keyOf(tool_input?.command)}-${keyOf(tool_use_id)}`);
const shellPath = ({ session_id, agent_id }: Asker): string => notePath(session_id, `shell-${keyOf(agent_id)}`);
const taskPath = (session: string, task: string): string => notePath(session, `task-${keyOf(task)}`);

/** Records who is about to run a command. */
export function noteCall(event: ClaudeEvent): void {
  const { session_id, agent_id, prompt_id, transcript_path, model, context_window, tool_use_id, tool_input } = event;
  const asker: Asker = { session_id, agent_id, prompt_id, transcript_path, model, context_window, tool_use_id };
  asker.tool_input = { description: tool_input?.description };
  const isBackground = tool_input?.run_in_background === true;
  writePrivate(callPath(event), JSON.stringify({ ...asker, isBackground, time: Date.now() } satisfies CallNote));
}

/** A result is digested even where no note can be kept, as in the sandbox. */
function succeeds(change: () => void): boolean {
  try {
    change();
    return true;
  } catch {
    return false;
  }
}

/**
 * Turns the call's note into the record that its agent has a shell, or that its command runs on as `task`.
 * Only the first to try succeeds: the shell prefix or the hook.
 */
export function closeCall(call: Asker, task?: string): boolean {
  return succeeds(() => renameSync(callPath(call), task ? taskPath(call.session_id, task) : shellPath(call)));
}

/**
 * Memory takes `edit; pytest` for a rerun of `pytest`, so there is a note for each command of a chain. They are cut
 * apart roughly, to spare short outputs the parser: a false match costs only a little time.
 */
function runPaths({ session_id, agent_id }: Asker, chain: string): string[] {
  const pieces = chain.replace(/(?<!\|)\|(?!\|)[^;&\n]*|\d?>&\d/g, "").split(/[;&|\n(){}]/);
  const commands = pieces.map((piece) => piece.replace(/^\s*(?:(?:if|then|else|do|while|until|!)\s+)*/, "").trim());
  const telling = commands.filter((command) => command && !/^(?:cd|echo|done|fi)\b/.test(command));
  // A here-document makes many pieces, and the commands are before and after them.
  const ends = new Set([chain.trim(), ...telling.slice(0, MOST_PIECES), ...telling.slice(-MOST_PIECES)]);
  return Array.from(ends, (command) => notePath(session_id, `run-${keyOf(agent_id, command)}`));
}

/** Whether the agent's memory may hold a run of one of these commands. */
export const isRemembered = (asker: Asker, chain: string): boolean => runPaths(asker, chain).some(existsSync);

export function noteRemembered(asker: Asker, chain: string): boolean {
  return succeeds(() => {
    for (const path of runPaths(asker, chain)) if (!existsSync(path)) writePrivate(path, "");
  });
}

/** Whether this is the first process to take up the call's result. */
export function claimResult({ session_id, tool_use_id }: Asker): boolean {
  const path = notePath(session_id, `result-${keyOf(tool_use_id)}`);
  return (
    succeeds(() => writePrivate(path, String(process.pid), "wx")) || readFileSync(path, "utf8") === String(process.pid)
  );
}

/** Records the prompt under which memory is being used. Returns the one before it, if that was another. */
export function swapPrompt(session: string, prompt: string): string | undefined {
  const path = notePath(session, "prompt");
  const earlier = existsSync(path) ? readFileSync(path, "utf8") : undefined;
  if (earlier === prompt) return undefined;
  writePrivate(path, prompt);
  return earlier;
}

/** The notes of calls of this command that have not returned, newest first. A denied call leaves one too. */
export function openCalls(session: string, command: string): CallNote[] {
  const names = namesIn(notePath(session)).filter((name) => name.startsWith(`${keyOf(command)}-`));
  const notes: CallNote[] = names.map((name) => JSON.parse(readFileSync(notePath(session, name), "utf8")));
  return notes.sort((a, b) => b.time - a.time);
}

export const hasUsedShell = (asker: Asker): boolean => existsSync(shellPath(asker));
export const isBackgroundTask = (session: string, task: string): boolean => existsSync(taskPath(session, task));

const offerPath = ({ session_id, agent_id }: Asker, file: string): string =>
  notePath(session_id, `offer-${keyOf(agent_id, file)}`);
export const wasOffered = (asker: Asker, file: string): boolean => existsSync(offerPath(asker, file));

/** Throws if the offer was made already or cannot be recorded, for then it could be made twice. */
export function noteOffer(asker: Asker, file: string): void {
  writePrivate(offerPath(asker, file), "", "wx");
}

export function pruneNotes(): void {
  for (const folder of namesIn(allNotes()).map((name) => join(allNotes(), name))) {
    if (Date.now() - statSync(folder).mtimeMs > KEPT_FOR_MS) rmSync(folder, { recursive: true, force: true });
  }
}
