import { Command } from "clipanion";
import { list } from "../../index.ts";
import { ListingCommand } from "../listing.ts";

class ListCommand extends ListingCommand {
  static override paths = [["list"]];
  static override usage = Command.Usage({
    category: "Digests and originals",
    description: "List stored originals, newest first",
    examples: [
      ["The last 20 of this project", "$0 list"],
      ["Of every project, for a script", "$0 list --all --limit 500 --json"],
    ],
  });

  async execute(): Promise<void> {
    this.print(await list(this.listOptions()), "No output is stored");
  }
}

export default [ListCommand];
