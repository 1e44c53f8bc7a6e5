import { join } from "node:path";
import { forgetSession } from "../../../store/session-log.ts";
import { namesIn } from "../../../system/files.ts";
import { latestRows } from "../transcript.ts";
import { type Asker, sessionFolder } from "./events.ts";
import { claimResult, pruneNotes, swapPrompt } from "./notes.ts";

interface Row {
  uuid: string;
  parentUuid?: string | null;
  promptId?: string;
}

/** Subagents share the session's id, but not its context. */
export const memoryKey = ({ session_id, agent_id }: Asker): string => `claude/${session_id}/${agent_id ?? "main"}`;

export const forgetAgent = (asker: Asker): void => forgetSession(memoryKey(asker));

/** For a start, a clearing or a compaction. The event may not say whose context it was, so all are forgotten. */
export function resetSession(event: Asker): void {
  const folder = join(sessionFolder(event) ?? "", "subagents");
  const transcripts = sessionFolder(event) ? namesIn(folder) : [];
  const subagents = transcripts.flatMap((name) => /^agent-(.*)\.jsonl$/.exec(name)?.[1] ?? []);
  for (const agent_id of [undefined, event.agent_id, ...subagents]) forgetAgent({ ...event, agent_id });
  pruneNotes();
}

/** Whether the conversation leads from the `earlier` prompt to the current one, as far as the transcript shows. */
function descendsFrom(earlier: string, { transcript_path, prompt_id }: Asker): boolean {
  let ancestor: Row | undefined;
  for (const row of latestRows<Row>(transcript_path, '"parentUuid":')) {
    if (ancestor ? row.uuid !== ancestor.parentUuid : row.promptId !== prompt_id) continue;
    if (row.promptId === earlier) return true;
    ancestor = row;
  }
  return false;
}

/** The key to use memory with. A rewind drops prompts and fires no hook, so each new prompt is checked first. */
export function currentMemory(asker: Asker): string | undefined {
  try {
    // Set up twice, tc's second hook would take the result for one that the model has already seen.
    if (!claimResult(asker)) return undefined;
    const earlier = asker.agent_id || !asker.prompt_id ? undefined : swapPrompt(asker.session_id, asker.prompt_id);
    if (earlier && !descendsFrom(earlier, asker)) forgetAgent(asker);
    return memoryKey(asker);
  } catch {
    return undefined;
  }
}
