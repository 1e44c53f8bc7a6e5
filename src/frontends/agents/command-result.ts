// What the hooks of all agents but Claude Code do with a finished command, once each has read its own event.
import { join } from "node:path";
import { digestOf, hostShows, type Output } from "../../conversation/tool-results/digest-of.ts";
import { fetchesOf } from "../../shell/fetches.ts";
import { forgetSession, noteFetch, SESSIONS } from "../../store/session-log.ts";
import { codeOf } from "../../system/errors.ts";
import { hashOf, statePaths, writePrivate } from "../../system/files.ts";
import { intentOf } from "./intent.ts";

export interface CommandResult {
  /** The agent's name. */
  via: string;
  cwd: string;
  command?: string;
  output: Output;
  exitCode?: number;
  /** Names the agent's current context. Only given if nothing has left that context since the name was first used. */
  session?: string;
  /** Tells calls apart, where a hook that is set up for the user and for the project would get each twice. */
  callId?: string;
  model?: string;
  /** The agent's last words, and its description of the call. */
  said?: unknown[];
  /** How much of the output the client would show without tc. */
  shownChars: number;
  /** The longest result that the client would pass on whole. */
  maxChars?: number;
  /** Whether the client can take this digest, if it has limits besides `maxChars`. */
  accepts?(digest: string): boolean;
}

/** Opens the digest of an output that the client had already shortened. */
export const cutNotice = (client: string): string =>
  `[${client} had cut the middle out of this output before tc saw it]\n`;

function isTaken(session: string, callId: string): boolean {
  try {
    writePrivate(join(statePaths().data, SESSIONS, `${hashOf(session + callId)}.call`), "", "wx");
    return false;
  } catch (error) {
    return codeOf(error) === "EEXIST";
  }
}

/** The text to give the model in place of the output, if any. */
export async function digestCommand(result: CommandResult): Promise<string | undefined> {
  const { via, cwd, command, output, exitCode, session, maxChars } = result;
  // A second copy of the hook would take the result for one that the model has already seen.
  if (session && result.callId && isTaken(session, result.callId)) return undefined;
  if (session) for (const fetch of fetchesOf(command ?? "")) noteFetch(session, fetch);
  // Memory compares a run with the command's last one, so it must learn even of a short run.
  const digest = await digestOf({ ...output, evenIfShort: session !== undefined }, command, () => ({
    ...intentOf(...(result.said ?? [])),
    via,
    cwd,
    exitCode,
    session,
    maxChars,
    readerModel: result.model,
    hostTokens: hostShows(result.shownChars),
  }));
  if (!digest) return undefined;
  const { content } = digest;
  if (content.length <= (maxChars ?? Infinity) && (result.accepts?.(content) ?? true)) return content;
  // Memory has just recorded a digest that the model will not get.
  if (session) forgetSession(session);
  return undefined;
}
