// What `tc list` and `tc recall` share.
import { Command, Option } from "clipanion";
import { describeOutputs } from "../../store/describe.ts";
import type { Decided, ListOptions, StoredOutput } from "../../store/index.ts";
import { emit, STDERR, write } from "./io.ts";
import { wholeNumber } from "./options.ts";

export abstract class ListingCommand extends Command {
  all = Option.Boolean("--all", { description: "Every project, not only this one" });
  limit = Option.String("--limit", { description: "At most this many outputs" });
  json = Option.Boolean("--json", { description: "Print a JSON array" });

  protected listOptions(): ListOptions {
    return { all: this.all, limit: wholeNumber("--limit", this.limit) };
  }

  protected print(outputs: (StoredOutput | Decided)[], ifNone: string): void {
    if (this.json) emit(`${JSON.stringify(outputs)}\n`);
    else if (!outputs.length)
      write(STDERR, `${ifNone}${this.all ? "." : " in this project. --all takes in the others."}\n`);
    else emit(describeOutputs(outputs, this.all));
  }
}
