import { Command, Option } from "clipanion";
import { NOT_STORED, nothingFound, shortfallsOf } from "../../../store/describe.ts";
import { recall } from "../../../store/index.ts";
import { STDERR, write } from "../io.ts";
import { ListingCommand } from "../listing.ts";

class RecallCommand extends ListingCommand {
  static override paths = [["recall"]];
  static override usage = Command.Usage({
    category: "Digests and originals",
    description: "Search stored originals",
    details:
      "Prints the outputs that hold the most of the words, each with its id and its best lines. Case does not matter, and a word may be part of a longer one.",
    examples: [
      ["In this project", "$0 recall connection refused"],
      ["In every project", "$0 recall --all ENOSPC"],
    ],
  });

  words = Option.Rest({ name: "word" });

  async execute(): Promise<void> {
    const found = await recall(this.words.join(" "), this.listOptions());
    this.print(found.outputs, nothingFound(found));
    const remarks = found.outputs.length || this.json ? shortfallsOf(found) : [...shortfallsOf(found), NOT_STORED];
    for (const remark of remarks) write(STDERR, `${remark}.\n`);
  }
}

export default [RecallCommand];
