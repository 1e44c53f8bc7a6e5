// Digests one text of a new result.

import type { JournalEntry } from "../../store/journal.ts";
import { type Passage, withContents } from "../passages.ts";
import type { Result } from "../protocols.ts";
import { tasksIn } from "../tasks.ts";
import { digestOf } from "../tool-results/digest-of.ts";
import type { Proposal } from "./pins.ts";
import type { RequestContext } from "./request-context.ts";

/** What to send for `text`, with the ledger's records of it. Nothing means that it is left alone. */
export async function digestResult(
  text: string,
  result: Result,
  { origins, options }: RequestContext,
): Promise<Proposal | undefined> {
  const origin = origins.get(result.callId);
  // Half of a surrogate pair could not be stored as it is.
  if (!origin || origin.fetchesBack() || !text.isWellFormed()) return undefined;
  const { originals, records }: Omit<Proposal, "text"> = { originals: [], records: [] };
  const keep = (entry: JournalEntry): void => void records.push(entry);
  const changes: [Passage, string][] = [];
  for (const task of tasksIn(text, origin, result)) {
    const { output, exitCode, command } = task;
    const digest = await digestOf({ text: output }, command, () => ({ ...options, exitCode, record: keep }));
    if (!digest) continue;
    changes.push([task, digest.content]);
    if (digest.id) originals.push({ id: digest.id, output });
  }
  return { text: changes.length ? withContents(text, changes) : undefined, originals, records };
}
