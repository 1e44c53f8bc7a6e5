// The result of a Read. The client has allowed the Read by now, so nothing here can show a file that its rules protect.
import { loadSettings } from "../../../config/settings.ts";
import { digestOf } from "../../../conversation/tool-results/digest-of.ts";
import { shellWord } from "../../../system/shell.ts";
import type { ClaudeEvent, ReadResponse, Replacement } from "./events.ts";
import { currentMemory } from "./memory.ts";
import { wasOffered } from "./notes.ts";

/** No smaller file is worth an extra turn, whatever the setting. */
const SMALLEST_GUARDED_CHARS = 8000;
/** Denser text than this is data, which has no useful outline. */
const LEAST_CHARS_PER_TOKEN = 2.5;

/** The read guard: the first whole-file Read of a large file gets its outline. */
async function outlineInstead(event: ClaudeEvent, { file }: ReadResponse): Promise<Replacement | undefined> {
  const { offset, limit, allow_large } = event.tool_input ?? {};
  const isPlain = (offset ?? limit ?? null) === null && !allow_large;
  if (!isPlain || file.content.length < SMALLEST_GUARDED_CHARS || wasOffered(event, file.filePath)) return undefined;
  const { read_guard: threshold, raw, lossless } = loadSettings(event.cwd);
  const mayBeLarge = file.truncatedByTokenCap || file.content.length >= threshold * LEAST_CHARS_PER_TOKEN;
  if (!threshold || raw || lossless || !mayBeLarge) return undefined;
  const source = await (await import("./outline-offer.ts")).offerOutline(event, file, threshold);
  // The client would number a text's rows as if they were the file's lines. It shows a notebook's cell as it is.
  const cells = [{ cell_id: "outline", cellType: "code", language: "python", source }];
  return source ? { updatedToolOutput: { type: "notebook", file: { filePath: file.filePath, cells } } } : undefined;
}

/** The client numbers what it gets from `startLine` on, so memory may shorten a Read only at its ends. */
async function withReferences(
  event: ClaudeEvent,
  response: ReadResponse,
  session: string,
): Promise<Replacement | undefined> {
  const { filePath, content, startLine, numLines, totalLines } = response.file;
  const last = startLine + numLines - 1;
  const command = `sed -n '${startLine},${last < totalLines ? last : "$"}p' ${shellWord(filePath)}`;
  const digest = await digestOf({ text: content }, command, () => ({
    session,
    via: "claude",
    cwd: event.cwd,
    readerModel: event.model,
    tool: "Read",
    numberedByHost: true,
    retrieval: () => "repeat this Read",
  }));
  if (digest?.reason !== "remembered") return undefined;
  const blankLastLine = content.endsWith(`${digest.content}\n`) ? "\n" : "";
  const text = digest.startLine ? digest.content + blankLastLine : digest.content.trimEnd().replaceAll("\n", " ");
  const lines = {
    content: text,
    startLine: startLine + (digest.startLine ?? 1) - 1,
    numLines: text.split("\n").length,
  };
  return { updatedToolOutput: { ...response, file: { ...response.file, ...lines } }, additionalContext: digest.note };
}

export async function replaceRead(event: ClaudeEvent, response: ReadResponse): Promise<Replacement | undefined> {
  // Of two copies of the hook, only one gets the session. The other must not remember what the first withholds.
  const session = response.type === "text" ? currentMemory(event) : undefined;
  if (!session) return undefined;
  return (await outlineInstead(event, response)) ?? withReferences(event, response, session);
}
