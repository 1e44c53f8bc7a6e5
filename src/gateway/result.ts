// Digests one text of a new result.

import type { JournalEntry } from "../index.ts";
import { digestOf, type Passage, tasksIn, withContents } from "../index.ts";
import type { Circumstances } from "./circumstances.ts";
import type { Proposal } from "./pins.ts";

/** What to send for `text`, with the ledger's records of it. Nothing means that it is left alone. */
export async function digestResult(
  text: string,
  callId: string,
  { origins, options }: Circumstances,
): Promise<Proposal | undefined> {
  const origin = origins.get(callId);
  // Half of a surrogate pair could not be stored as it is.
  if (!origin || origin.fetchesBack() || !text.isWellFormed()) return undefined;
  const { originals, records }: Omit<Proposal, "text"> = { originals: [], records: [] };
  const keep = (entry: JournalEntry): void => void records.push(entry);
  const changes: [Passage, string][] = [];
  for (const task of tasksIn(text, origin)) {
    const { output, exitCode, command } = task;
    const digest = await digestOf({ text: output }, command, () => ({ ...options, exitCode, record: keep }));
    if (!digest) continue;
    changes.push([task, digest.content]);
    if (digest.id) originals.push({ id: digest.id, output });
  }
  return { text: changes.length ? withContents(text, changes) : undefined, originals, records };
}
