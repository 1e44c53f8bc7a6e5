import { Command, Option } from "clipanion";
import { runCommand } from "../../../commands/run/index.ts";
import { withExactBytes } from "../../../system/arguments.ts";
import { shellCommand } from "../../../system/dialects.ts";
import { UserError } from "../../../system/errors.ts";
import { extraDescriptors } from "../../../system/libc.ts";
import { shellWord } from "../../../system/shell.ts";
import { STDERR } from "../io.ts";
import { DigestCommand } from "../options.ts";
import { outputFor, statusDespite } from "../output.ts";

class RunCommand extends DigestCommand {
  static override paths = [["run"]];
  static takesCommandLine = true;
  static override usage = Command.Usage({
    category: "Digests and originals",
    description: "Run a command and digest what it prints",
    details:
      "The command gets the same arguments, environment, input and signals, and its exit status is tc's. Both its streams are digested in their true order. `run --` may be left out.",
    examples: [
      ["Run the tests", "$0 npm test"],
      ["With options", '$0 run --query "login" -- pytest -x tests'],
      ["A shell script", "$0 run -c 'make && make check'"],
    ],
  });

  script = Option.String("-c", { description: "A shell script to run in place of a program" });
  command = Option.String("--cmd", { description: "The command to take as a hint, if not the one that is run" });
  words = Option.Rest({ name: "program" });

  async execute(): Promise<number> {
    const { words } = this;
    if (!this.script && !words.length) throw new UserError("Name a program to run, as in: tc run -- npm test");
    if (this.script && words.length) throw new UserError("Give -c SCRIPT or a program, not both. Quote the script.");
    const argv = this.script ? shellCommand(this.script) : words;
    const command = this.command || this.script || words.map(shellWord).join(" ");
    const options = { ...this.compressOptions(), command, via: "run", descriptors: extraDescriptors() };
    const exactArgv = withExactBytes(argv);
    const output = outputFor(this);
    let status = 0;
    try {
      // Nothing may break into the JSON, or follow it.
      const forJson = this.json && ({ partials: false, lateOutput: STDERR } as const);
      const report = await runCommand(exactArgv, output.write, { ...options, ...forJson });
      status = report.exitCode;
      output.end(report);
    } catch (error) {
      return statusDespite(error, status);
    }
    return status;
  }
}

export default [RunCommand];
