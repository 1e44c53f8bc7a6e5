import { commandName } from "./command-name.ts";
import { localTime } from "./format.ts";
import type { Run } from "./runs.ts";
import type { Grouping } from "./tally.ts";

/** Such as `2027-01-02`, by local time. */
export const dayOf = (time: number): string => localTime(time).slice(0, 10);

/** The function that names a run's row in the table by this grouping. */
export function nameIn(grouping: Grouping): (run: Run) => string {
  const commands = new Map<string, string>();
  const namers: Record<Grouping, (run: Run) => string> = {
    day: (run) => dayOf(run.time),
    format: (run) => run.format,
    command: ({ command, via }) => (command ? commands.getOrInsertComputed(command, commandName) : `(${via})`),
    agent: (run) => run.via,
    project: (run) => run.project,
    reason: (run) => (run.isRerun ? "rerun" : run.reason),
  };
  return namers[grouping];
}
