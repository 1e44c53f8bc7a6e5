import { Cli, Command, Option } from "clipanion";
import { UserError } from "../../../system/errors.ts";
import { allCommands } from "../commands.ts";
import { menusOf, SHELLS } from "../completions/index.ts";
import { emit } from "../io.ts";

class CompletionsCommand extends Command {
  static override paths = [["completions"]];
  static override usage = Command.Usage({
    category: "Settings",
    description: "Print the completion script for bash, zsh or fish",
    examples: [
      ["In ~/.bashrc", 'eval "$($0 completions bash)"'],
      ["For fish", "$0 completions fish > ~/.config/fish/conf.d/tokcut.fish"],
    ],
  });

  shell = Option.String({ name: "shell" });

  async execute(): Promise<void> {
    const shell = this.shell.toLowerCase();
    if (!Object.hasOwn(SHELLS, shell))
      throw new UserError(`There are completions for ${Object.keys(SHELLS).join(", ")}, not for "${this.shell}".`);
    emit(SHELLS[shell](menusOf(Cli.from(await allCommands(), { binaryName: "tc" }).definitions())));
  }
}

export default [CompletionsCommand];
