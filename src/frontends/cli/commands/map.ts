import { Command, Option } from "clipanion";
import { repositoryMap } from "../../../code/map/index.ts";
import { CodeCommand, progressReporter } from "../code-command.ts";

class MapCommand extends CodeCommand {
  static override paths = [["map"]];
  static override usage = Command.Usage({
    category: "Reading code",
    description: "Rank a folder's files and definitions",
    examples: [
      ["Entry points and the public API", "$0 map"],
      ["Where to look for something", '$0 map src --query "retry backoff" --budget 800'],
    ],
  });

  folder = Option.String({ name: "DIR", required: false });
  query = Option.String("--query", { description: "What you are looking for" });

  async execute(): Promise<void> {
    const options = { ...this.limits, query: this.query, onProgress: progressReporter() };
    await this.print(await repositoryMap(this.folder || ".", options));
  }
}

export default [MapCommand];
