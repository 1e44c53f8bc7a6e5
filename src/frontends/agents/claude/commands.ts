// The result of a command that the client counts as a success. shell.ts has the failures.
import { digestOf, hostShows } from "../../../conversation/tool-results/digest-of.ts";
import { fetchesOf } from "../../../shell/fetches.ts";
import { noteFetch } from "../../../store/session-log.ts";
import { contextOf } from "./context.ts";
import { type BashResponse, type ClaudeEvent, PREVIEW_CHARS, type Replacement } from "./events.ts";
import { answersByStatus } from "./exit-status.ts";
import { forgetAgent, memoryKey } from "./memory.ts";
import { noteRemembered } from "./notes.ts";

function isForHook(command: string, { isImage, backgroundTaskId, returnCodeInterpretation }: BashResponse): boolean {
  return !isImage && !backgroundTaskId && (returnCodeInterpretation === undefined || answersByStatus(command));
}

/** `isDue` says that memory has an earlier run of this command, and has yet to learn of this one. */
export async function replaceCommandResult(
  event: ClaudeEvent,
  response: BashResponse | undefined,
  isDue: boolean,
): Promise<Replacement | undefined> {
  const command = event.tool_input?.command ?? "";
  for (const fetch of fetchesOf(command)) noteFetch(memoryKey(event), fetch);
  if (!response || !isForHook(command, response)) {
    if (isDue) forgetAgent(event);
    return undefined;
  }
  // With the two `persisted` fields, the client would wrap the digest as a preview.
  const { persistedOutputPath: file, persistedOutputSize: _, ...rest } = response;
  const digest = await digestOf(file ? { file } : { text: response.stdout, evenIfShort: isDue }, command, () => ({
    ...contextOf(event),
    ...(!noteRemembered(event, command) && { session: undefined }),
    via: "claude",
    cwd: event.cwd,
    exitCode: response.returnCodeInterpretation === undefined ? 0 : 1,
    // What the client sent is as much as it shows, whatever the user has set the limit to.
    ...(file && { maxChars: response.stdout.length - 100, hostTokens: hostShows(PREVIEW_CHARS) }),
  }));
  return digest && { updatedToolOutput: { ...rest, stdout: digest.content } };
}
