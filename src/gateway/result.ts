// Digests one text of a new result.
import { digestOf } from "../agents/hooks/output.ts";
import type { JournalEntry } from "../index.ts";
import type { Circumstances } from "./circumstances.ts";
import type { Origin } from "./origin.ts";
import { type Passage, recordsIn, wholeOf, withContents } from "./passages.ts";
import type { Proposal } from "./pins.ts";

export interface Task extends Passage {
  command?: string;
}

/**
 * A script need not print in the order in which it is written. So where one of its commands reads a file, only
 * the output of a failure is known not to be that file.
 */
export function tasksIn(text: string, { command, script }: Origin): Task[] {
  if (!script) return [{ ...wholeOf(text), command }];
  const { commands, onlyRunsCommands } = script;
  const mayRead = script.mayRead();
  const records = recordsIn(text);
  const together = commands.join("\n") || undefined;
  if (!records.length) return onlyRunsCommands && !mayRead ? [{ ...wholeOf(text), command: together }] : [];
  const arePaired = records.length === commands.length;
  return records
    .map((record, index) => ({ ...record, command: arePaired ? commands[index] : together }))
    .filter(({ exitCode }) => !mayRead || (arePaired && exitCode));
}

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
