// What is known of one agent's context: its memory, its latest words, and how full it is.
import { join } from "node:path";
import type { CompressOptions } from "../../../compress/types.ts";
import { guessedQuery } from "../../../conversation/tool-results/digest-of.ts";
import { latestRows } from "../transcript.ts";
import { type Asker, sessionFolder } from "./events.ts";
import { currentMemory } from "./memory.ts";

interface AssistantRow {
  type: string;
  message?: { content?: { type: string; text?: string }[]; usage?: Record<string, number> };
}

const CONTEXT_COUNTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

function transcriptOf(asker: Asker): string | undefined {
  const folder = sessionFolder(asker);
  return asker.agent_id ? folder && join(folder, "subagents", `agent-${asker.agent_id}.jsonl`) : asker.transcript_path;
}

export function contextOf(asker: Asker): CompressOptions {
  const rows = latestRows<AssistantRow>(transcriptOf(asker), '"type":"assistant"');
  let words: string | undefined;
  let tokens: number | undefined;
  for (const { message } of rows.filter(({ type }) => type === "assistant")) {
    tokens ||= CONTEXT_COUNTS.reduce((sum, name) => sum + (message?.usage?.[name] ?? 0), 0);
    words = message?.content?.findLast?.(({ type }) => type === "text")?.text;
    if (words) break;
  }
  const size = asker.context_window?.context_window_size;
  const contextUsed = tokens && size ? Math.min(1, tokens / size) : undefined;
  return { session: currentMemory(asker), contextUsed, ...guessedQuery(words) };
}
