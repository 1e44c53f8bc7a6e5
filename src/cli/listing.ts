// What `tc list` and `tc recall` share.
import { Command, Option } from "clipanion";
import type { ListOptions, StoredOutput } from "../index.ts";
import { emit, STDERR, write } from "./io.ts";
import { wholeNumber } from "./options.ts";

const LONGEST_COMMAND = 100;

function ageOf(time: number): string {
  const minutes = Math.max(0, Math.floor((Date.now() - time) / 60_000));
  if (minutes < 60) return `${minutes}m`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / 1440)}d`;
}

export abstract class ListingCommand extends Command {
  all = Option.Boolean("--all", { description: "Every project, not only this one" });
  limit = Option.String("--limit", { description: "At most this many outputs" });
  json = Option.Boolean("--json", { description: "Print a JSON array" });

  protected listOptions(): ListOptions {
    return { all: this.all, limit: wholeNumber("--limit", this.limit) };
  }

  /** One line per output, each followed by its `details`. */
  protected print<Output extends StoredOutput>(
    outputs: Output[],
    ifNone: string,
    details?: (output: Output) => string,
  ): void {
    if (this.json) emit(`${JSON.stringify(outputs)}\n`);
    else if (!outputs.length)
      write(STDERR, `${ifNone}${this.all ? "." : " in this project. --all takes in the others."}\n`);
    else for (const output of outputs) emit(`${this.heading(output)}\n${details?.(output) ?? ""}`);
  }

  private heading({ id, time, lines, exitCode, project, command }: StoredOutput): string {
    const oneLine = command?.replace(/[\s\p{Cc}]+/gu, " ") ?? "";
    const clipped = oneLine.length > LONGEST_COMMAND ? `${oneLine.slice(0, LONGEST_COMMAND)}…` : oneLine;
    const status = exitCode === null ? "" : `exit ${exitCode}`;
    return [id, `${ageOf(time)} ago`, `${lines} lines`, status, this.all && project, clipped]
      .filter(Boolean)
      .join("  ");
  }
}
