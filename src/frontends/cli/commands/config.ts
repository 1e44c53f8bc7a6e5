import { Command, Option } from "clipanion";
import { commentedDefault, configPath, initConfig, setSetting, unsetSetting } from "../../../config/edit.ts";
import { resolvedSetting, resolvedSettings, warnOfUnknownFormats } from "../../../config/resolved.ts";
import { warnIfUntrusted } from "../../../config/review.ts";
import { loadSettings } from "../../../config/settings.ts";
import { columns } from "../columns.ts";
import { emit } from "../io.ts";

const category = "Settings";

class ConfigList extends Command {
  static override paths = [["config"], ["config", "list"], ["config", "show"]];
  static override usage = Command.Usage({
    category,
    description: "Print the settings in force, and where each comes from",
    details:
      "Options win over TC_ variables, those over a trusted project's .tc/config.toml, and that over your own file.",
    examples: [["As JSON", "$0 config --json"]],
  });

  json = Option.Boolean("--json", false, { description: "Print one JSON object of keys and values" });

  async execute(): Promise<void> {
    warnIfUntrusted();
    const loaded = loadSettings();
    warnOfUnknownFormats(loaded);
    const settings = resolvedSettings(loaded);
    if (this.json) emit(`${JSON.stringify(Object.fromEntries(settings.map(({ key, value }) => [key, value])))}\n`);
    else emit(columns(settings.map(({ key, value, origin }) => [`${key} = ${JSON.stringify(value)}`, `# ${origin}`])));
  }
}

class ConfigGet extends Command {
  static override paths = [["config", "get"]];
  static override usage = Command.Usage({
    category,
    description: "Print the value in force for one setting",
    examples: [["The budget", "$0 config get budget"]],
  });

  key = Option.String();

  async execute(): Promise<void> {
    warnIfUntrusted();
    const { value } = resolvedSetting(loadSettings(), this.key);
    emit(`${typeof value === "string" ? value : JSON.stringify(value)}\n`);
  }
}

abstract class FileCommand extends Command {
  project = Option.Boolean("--project", false, {
    description: "The project's .tc/config.toml instead of your own file",
  });
}

class ConfigSet extends FileCommand {
  static override paths = [["config", "set"]];
  static override usage = Command.Usage({
    category,
    description: "Change one setting, and keep the file's comments",
    examples: [
      ["A larger budget", "$0 config set budget 4000"],
      ["A list", '$0 config set exclude "terraform plan, kubectl diff"'],
      ["One format, in this project", "$0 config set --project formats.pytest.budget 3000"],
    ],
  });

  key = Option.String();
  value = Option.String();

  async execute(): Promise<void> {
    setSetting(this.key, this.value, this.project);
    warnOfUnknownFormats(loadSettings());
    warnIfUntrusted();
  }
}

class ConfigUnset extends FileCommand {
  static override paths = [["config", "unset"]];
  static override usage = Command.Usage({
    category,
    description: "Comment one setting out of the file",
    examples: [["Back to the default budget", "$0 config unset budget"]],
  });

  key = Option.String();

  async execute(): Promise<void> {
    unsetSetting(this.key, this.project);
    warnIfUntrusted();
  }
}

class ConfigInit extends FileCommand {
  static override paths = [["config", "init"]];
  static override usage = Command.Usage({
    category,
    description: "Write a settings file with every default commented out",
    examples: [["Only print it", "$0 config init --print"]],
  });

  print = Option.Boolean("--print", false, { description: "Print it instead of writing it" });

  async execute(): Promise<void> {
    emit(this.print ? commentedDefault(this.project) : `Wrote ${initConfig(this.project)}\n`);
    warnIfUntrusted();
  }
}

class ConfigPath extends FileCommand {
  static override paths = [["config", "path"]];
  static override usage = Command.Usage({
    category,
    description: "Print the path of the settings file",
    examples: [["Edit it", 'vi "$($0 config path)"']],
  });

  async execute(): Promise<void> {
    emit(`${configPath(this.project)}\n`);
  }
}

export default [ConfigList, ConfigGet, ConfigSet, ConfigUnset, ConfigInit, ConfigPath];
