import { Command, Option } from "clipanion";
import { search } from "../../../code/search/search.ts";
import { CodeCommand, progressReporter } from "../code-command.ts";
import { readAll, STDIN } from "../io.ts";

const MOST_MEGABYTES = 64;

class SearchCommand extends CodeCommand {
  static override paths = [["search"]];
  static override usage = Command.Usage({
    category: "Reading code",
    description: "Find the code that a question, a name, an error or an issue is about, and print its source",
    details:
      "With no words, or `-`, the query is standard input. As with grep, the exit status is 1 if nothing is found.",
    examples: [
      ["By what it does", "$0 search retry with backoff"],
      ["By an error's message, in one folder", '$0 search "connection reset by peer" --in src'],
      ["By a whole issue or stack trace", "$0 search < issue.md"],
    ],
  });

  words = Option.Rest({ name: "WORDS" });
  within = Option.String("--in", { description: "The folder or file to search" });

  async execute(): Promise<number> {
    const typed = this.words.join(" ");
    const isPiped = typed === "-" || (!this.words.length && !require("node:tty").isatty(STDIN));
    const query = isPiped ? readAll(STDIN, MOST_MEGABYTES).toString() : typed;
    const result = await search(query, { ...this.limits, in: this.within, onProgress: progressReporter() });
    await this.print(result);
    return result.places.length ? 0 : 1;
  }
}

export default [SearchCommand];
