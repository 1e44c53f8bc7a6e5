// What is known of one agent's context: its memory, its latest words, and how full it is.
import { join } from "node:path";
import type { CompressOptions } from "../../../compress/types.ts";
import { intentOf } from "../intent.ts";
import { latestRows } from "../transcript.ts";
import { type Asker, sessionFolder, type ToolInput } from "./events.ts";
import { currentMemory } from "./memory.ts";

interface AssistantRow {
  type: string;
  message?: { content: { type: string; text?: string; input?: ToolInput }[]; usage?: Record<string, number> };
}

/** What the agent said longer ago is not about this call. */
const RECENT_ROWS = 12;
const CONTEXT_COUNTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

function transcriptOf(asker: Asker): string | undefined {
  const folder = sessionFolder(asker);
  return asker.agent_id ? folder && join(folder, "subagents", `agent-${asker.agent_id}.jsonl`) : asker.transcript_path;
}

function* assistantMessages(asker: Asker): Generator<NonNullable<AssistantRow["message"]>> {
  for (const { type, message } of latestRows<AssistantRow>(transcriptOf(asker), '"type":"assistant"')) {
    if (type === "assistant" && Array.isArray(message?.content)) yield message;
  }
}

/** The inputs of the agent's last tool calls, newest first. */
export function latestCalls(asker: Asker, count: number): ToolInput[] {
  const inputs = assistantMessages(asker).flatMap(({ content }) => content.flatMap(({ input }) => input ?? []));
  return inputs.take(count).toArray();
}

export function contextOf(asker: Asker): CompressOptions {
  let words: string | undefined;
  let tokens: number | undefined;
  for (const { content, usage } of assistantMessages(asker).take(RECENT_ROWS)) {
    tokens ||= CONTEXT_COUNTS.reduce((sum, name) => sum + (usage?.[name] ?? 0), 0);
    words = content.findLast(({ type }) => type === "text")?.text;
    if (words) break;
  }
  const size = asker.context_window?.context_window_size;
  const contextUsed = tokens && size ? Math.min(1, tokens / size) : undefined;
  const intent = intentOf(words, asker.tool_input?.description);
  return { session: currentMemory(asker), contextUsed, readerModel: asker.model, ...intent };
}
