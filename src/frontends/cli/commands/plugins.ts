import { parse } from "node:path";
import { Command, Option } from "clipanion";
import { addPlugin, removePlugin } from "../../../compress/plugins/registry.ts";
import { loadPlugins } from "../../../compress/plugins/spec.ts";
import { warnIfUntrusted } from "../../../config/review.ts";
import { loadSettings } from "../../../config/settings.ts";
import { shellWord } from "../../../system/shell.ts";
import { columns } from "../columns.ts";
import { emit } from "../io.ts";
import { wholeNumber } from "../options.ts";

const category = "Settings";

class PluginsList extends Command {
  static override paths = [["plugins"], ["plugins", "list"]];
  static override usage = Command.Usage({
    category,
    description: "List the plugins in force",
    examples: [["As JSON", "$0 plugins --json"]],
  });

  json = Option.Boolean("--json", false, { description: "Print JSON" });

  async execute(): Promise<void> {
    warnIfUntrusted();
    const plugins = loadPlugins(loadSettings().pluginFiles);
    const rows = plugins.map(({ name, commands = [], signatures = [], run, path }) => [
      name,
      [...commands, ...signatures.map((signature) => JSON.stringify(signature))].join(", "),
      run.map(shellWord).join(" "),
      path,
    ]);
    if (this.json) emit(`${JSON.stringify(plugins)}\n`);
    else if (rows.length) emit(columns([["NAME", "FOR", "RUNS", "FILE"], ...rows]));
    else emit("No plugins. `tc plugins add` registers one.\n");
  }
}

abstract class RegistryCommand extends Command {
  project = Option.Boolean("--project", false, { description: "In the project's .tc folder instead of your own" });
  name = Option.String();
}

class PluginsAdd extends RegistryCommand {
  static override paths = [["plugins", "add"]];
  static override usage = Command.Usage({
    category,
    description: "Register a program that digests a tool's output",
    details:
      'The program reads a JSON request on standard input and prints `{"content": "…"}`. Without `--cmd` or `--signature`, it applies to the command of the same name as the plugin.',
    examples: [
      ["For the command `deploy`", "$0 plugins add deploy ./digest-deploy"],
      ["A script, for output that holds a string", '$0 plugins add sim --signature "SIM v2" -- python3 -I sim.py'],
    ],
  });

  commands = Option.Array("--cmd", { description: 'Apply to commands that hold these words, such as "make deploy"' });
  signatures = Option.Array("--signature", { description: "Apply to output that holds this string" });
  timeout = Option.String("--timeout-ms", { description: "Kill it after this long (5000)" });
  memory = Option.String("--memory-mb", { description: "The memory it may use (1024)" });
  env = Option.Array("--env", { description: "Pass on this environment variable" });
  words = Option.Rest({ name: "program and arguments" });

  async execute(): Promise<void> {
    const [name, run] = this.words.length ? [this.name, this.words] : [parse(this.name).name, [this.name]];
    const spec = {
      run,
      commands: this.commands ?? (this.signatures ? undefined : [name]),
      signatures: this.signatures,
      timeout_ms: wholeNumber("--timeout-ms", this.timeout),
      memory_mb: wholeNumber("--memory-mb", this.memory),
      env: this.env,
    };
    emit(`Wrote ${addPlugin(name, spec, this.project)}\n`);
    warnIfUntrusted();
  }
}

class PluginsRemove extends RegistryCommand {
  static override paths = [["plugins", "remove"]];
  static override usage = Command.Usage({
    category,
    description: "Unregister a plugin, and leave its program",
    examples: [["Remove one", "$0 plugins remove deploy"]],
  });

  async execute(): Promise<void> {
    emit(`Removed ${removePlugin(this.name, this.project)}\n`);
    warnIfUntrusted();
  }
}

export default [PluginsList, PluginsAdd, PluginsRemove];
