// Pairs each output within a result with the command that printed it.

import type { Origin } from "./origin.ts";
import { type Passage, recordsIn, wholeOf } from "./passages.ts";
import type { Result } from "./protocols.ts";

export interface Task extends Passage {
  command?: string;
}

/**
 * A script need not print in the order in which it is written. So where one of its commands reads a file, only
 * the output of a failure is known not to be that file.
 */
export function tasksIn(text: string, origin: Origin, known: Pick<Result, "exitCode" | "commandIndex">): Task[] {
  const { script } = origin;
  if (!script) {
    const whole = wholeOf(text);
    const command = origin.commands?.[known.commandIndex ?? -1] ?? origin.command;
    return [{ ...whole, command, exitCode: known.exitCode ?? whole.exitCode }];
  }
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
