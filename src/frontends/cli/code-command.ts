import { Command, Option } from "clipanion";
import { STDERR, STDOUT, write } from "./io.ts";
import { wholeNumber } from "./options.ts";

const PROGRESS_MS = 2000;

/** What outline, read, symbol and map share. */
export abstract class CodeCommand extends Command {
  budget = Option.String("--budget", { description: "The most tokens to show" });
  json = Option.Boolean("--json", false, { description: "Print the text and its data as JSON" });

  protected get limits(): { budget?: number } {
    return { budget: wholeNumber("--budget", this.budget) };
  }

  protected print(result: { content: string }): void {
    write(STDOUT, this.json ? `${JSON.stringify(result)}\n` : result.content);
  }
}

/** Reports on standard error, at doubling intervals, since an agent pays for each line. */
export function progressReporter(): (done: number, total: number) => void {
  let dueAt = PROGRESS_MS;
  return (done, total) => {
    if (performance.now() < dueAt) return;
    dueAt = performance.now() * 2;
    write(STDERR, `[indexing: ${done} of ${total} files]\n`);
  };
}
