import { Command, Option } from "clipanion";
import { decisions, list } from "../../../store/index.ts";
import { ListingCommand } from "../listing.ts";

class ListCommand extends ListingCommand {
  static override paths = [["list"]];
  static override usage = Command.Usage({
    category: "Digests and originals",
    description: "List recent decisions with their reasons, or stored originals",
    examples: [
      ["The last 20 of this project", "$0 list"],
      ["Stored originals of every project, for a script", "$0 list --stored --all --limit 500 --json"],
    ],
  });

  stored = Option.Boolean("--stored", { description: "Only the originals that are stored, each once" });

  async execute(): Promise<void> {
    if (this.stored) this.print(await list(this.listOptions()), "No output is stored");
    else this.print(await decisions(this.listOptions()), "No output is recorded");
  }
}

export default [ListCommand];
