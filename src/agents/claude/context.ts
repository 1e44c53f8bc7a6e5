// What is known of one agent's context: its memory's key, its latest words, and how full it is.
import { join } from "node:path";
import type { CompressOptions } from "../../index.ts";
import { guessedQuery } from "../hooks/output.ts";
import { latestRows } from "../hooks/transcript.ts";
import type { Asker } from "./events.ts";

interface AssistantRow {
  type: string;
  message?: { content?: { type: string; text?: string }[]; usage?: Record<string, number> };
}

/** Subagents share the session's id, but not its context. */
export const memoryKey = ({ session_id, agent_id }: Asker): string => `claude/${session_id}/${agent_id ?? "main"}`;

/** Where the client keeps the session's subagents and saved results. */
export function sessionFolder({ transcript_path }: Asker): string | undefined {
  return transcript_path?.endsWith(".jsonl") ? transcript_path.slice(0, -".jsonl".length) : undefined;
}

function transcriptOf(asker: Asker): string | undefined {
  const folder = sessionFolder(asker);
  return asker.agent_id ? folder && join(folder, "subagents", `agent-${asker.agent_id}.jsonl`) : asker.transcript_path;
}

export function contextOf(asker: Asker): CompressOptions {
  const rows = latestRows<AssistantRow>(transcriptOf(asker), '"type":"assistant"');
  let words: string | undefined;
  for (const { message } of rows.filter(({ type }) => type === "assistant")) {
    words = message?.content?.findLast?.(({ type }) => type === "text")?.text;
    if (words) break;
  }
  return { session: memoryKey(asker), ...guessedQuery(words) };
}
