// tc's side of the shell prefix (see shim.ts). The client cuts a failure's output before any hook sees it.
import { fstatSync, ftruncateSync, writeSync } from "node:fs";
import { basename } from "node:path";
import type { CompressOptions } from "../../../compress/types.ts";
import { digestOf, hostShows } from "../../../conversation/tool-results/digest-of.ts";
import { SHORTEST_BYTES } from "../../../conversation/tool-results/limits.ts";
import { contextOf } from "./context.ts";
import { answersByStatus } from "./exit-status.ts";
import { type CallNote, closeCall, isBackgroundTask, isRemembered, noteRemembered, openCalls } from "./notes.ts";
import { taskFile } from "./task-file.ts";

/** The shim hands over the file that the command wrote to. */
const OUTPUT = 3;
/** The client shows this much of a failure, its own "Exit code" line included. */
const FAILURE_CHARS = 10_000;
const EVALUATED = / && eval ((?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\])+)(?: < \/dev\/null)? && pwd -P >\| /s;

/** The model's own command, out of the script that the client wraps it in. */
function commandIn(script: string): string | undefined {
  const unquote = (_: string, single?: string, double?: string, escaped?: string): string =>
    single ?? double?.replace(/\\([$`"\\])/g, "$1") ?? escaped ?? "";
  return EVALUATED.exec(script)?.[1].replace(/'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)/gs, unquote);
}

/** The one agent that is waiting for this command, if there is no doubt of it. */
function onlyAsker(calls: CallNote[]): CallNote | undefined {
  return new Set(calls.map(({ agent_id }) => agent_id)).size === 1 ? calls[0] : undefined;
}

function failureOptions(asker: CallNote | undefined, command: string): CompressOptions {
  const context = asker && contextOf(asker);
  // Closing the call tells the hook that memory has this run. The sandbox allows neither.
  const usesMemory = asker && noteRemembered(asker, command) && closeCall({ ...asker, tool_input: { command } });
  return {
    ...context,
    session: usesMemory ? context?.session : undefined,
    via: "claude",
    maxChars: FAILURE_CHARS - 100,
    hostTokens: hostShows(FAILURE_CHARS),
  };
}

/** Replaces the output of a command that has failed with its digest. A background task's stays as it was written. */
export async function digestFinished(exitCode: number, script: string): Promise<void> {
  const { size } = fstatSync(OUTPUT);
  const command = commandIn(script);
  if (!command || (exitCode === 1 && answersByStatus(command))) return;
  const session = process.env.CLAUDE_CODE_SESSION_ID ?? "";
  const calls = openCalls(session, command);
  const asker = onlyAsker(calls);
  if (size < SHORTEST_BYTES && !(asker && isRemembered(asker, command))) return;
  const file = taskFile(OUTPUT, session);
  if (!file || calls[0]?.isBackground || isBackgroundTask(session, basename(file, ".output"))) return;

  // In the sandbox the original goes to the temporary folder. The script has given commands this one, which is writable.
  if (process.env.CLAUDE_TMPDIR) process.env.TMPDIR = process.env.CLAUDE_TMPDIR;
  const digest = await digestOf({ file }, command, () => ({ ...failureOptions(asker, command), exitCode }));
  // A process that the command left behind may have written more.
  if (!digest || fstatSync(OUTPUT).size !== size) return;
  // Through the descriptor, since the sandbox lets no path in that folder be opened for writing.
  // The digest is smaller than what is cut, so it fits even on a full disk.
  ftruncateSync(OUTPUT, 0);
  writeSync(OUTPUT, digest.content, 0);
}
