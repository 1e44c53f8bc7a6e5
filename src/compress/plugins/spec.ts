// A plugin is registered by a TOML file in a plugins/ folder, which names its program and when it applies.
import { dirname } from "node:path";
import {
  type ConfigFile,
  firstOfEachName,
  nameOf,
  orReport,
  parseToml,
  type Report,
  warn,
} from "../../config/files.ts";
import { faultsIn, type Kind, type Table, text, textList, wholeNumber } from "../../config/kinds.ts";
import { UserError } from "../../system/errors.ts";

export interface PluginSpec {
  /** The program and its arguments. */
  run: string[];
  description?: string;
  /** As in a filter: runs of words in the command, or literal strings in the output. */
  commands?: string[];
  signatures?: string[];
  timeout_ms?: number;
  memory_mb?: number;
  /** Names of variables to pass on. */
  env?: string[];
}

export interface Plugin extends PluginSpec {
  name: string;
  path: string;
  /** Where it runs. The user's plugins stay out of the project, whose files an interpreter might load. */
  folder: string;
}

const FIELDS: Record<keyof PluginSpec, Kind<unknown>> = {
  run: textList,
  description: text,
  commands: textList,
  signatures: textList,
  timeout_ms: wholeNumber(1, 600_000),
  memory_mb: wholeNumber(16),
  env: textList,
};

export function checkedSpec(table: Table): PluginSpec {
  const faults = faultsIn(table, FIELDS);
  const spec = table as unknown as PluginSpec;
  if (!spec.run?.length) faults.push("run must name a program.");
  if (!spec.commands?.length && !spec.signatures?.length)
    faults.push("give commands or signatures, or it never applies.");
  if (faults.length) throw new UserError(faults.join(" "));
  return spec;
}

/** The plugins that are sound. The others are reported. */
export function loadPlugins(files: readonly ConfigFile[], report: Report = warn): Plugin[] {
  return firstOfEachName(files).flatMap((file) => {
    const spec = orReport(file.path, report, () => checkedSpec(parseToml(file.text)));
    return spec ? { ...spec, name: nameOf(file), path: file.path, folder: file.project ?? dirname(file.path) } : [];
  });
}
