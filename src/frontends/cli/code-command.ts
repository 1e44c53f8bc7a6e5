import { Command, Option } from "clipanion";
import { shellWord } from "../../system/shell.ts";
import { STDERR, STDOUT, write } from "./io.ts";
import { wholeNumber } from "./options.ts";

const PROGRESS_MS = 2000;

/** What the commands that read code share. */
export abstract class CodeCommand extends Command {
  budget = Option.String("--budget", { description: "The most tokens to show" });
  session = Option.String("--session", { description: "One agent's context, to refer to text that it already has" });
  json = Option.Boolean("--json", false, { description: "Print the text and its data as JSON" });

  protected get limits(): { budget?: number } {
    return { budget: wholeNumber("--budget", this.budget) };
  }

  /** Prints the answer. Returns the exit status, which is 2 if one of several files could not be read. */
  protected async print(result: { content: string; errors?: string[] }): Promise<number> {
    const content = this.session ? await this.remembered(result.content, this.session) : result.content;
    write(STDOUT, this.json ? `${JSON.stringify({ ...result, content })}\n` : content);
    return result.errors?.length ? 2 : 0;
  }

  /** The answer with references to what this session was shown before. It is passed as a hook would pass it. */
  private async remembered(content: string, session: string): Promise<string> {
    const { compress } = await import("../../compress/index.ts");
    const command = ["tc", ...process.argv.slice(2).map(shellWord)].join(" ");
    return (await compress(content, { session, command, tool: "code", via: this.path[0] })).content;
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
