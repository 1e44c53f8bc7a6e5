// Aider has no hooks, but it shows the model what its test and lint commands print, so those are wrapped.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf, UserError } from "../../system/errors.ts";
import { shellWord } from "../../system/shell.ts";
import { IS_WINDOWS } from "../../system/windows.ts";
import { checkNeedsNoQuotes, inHostShell, unquotedProgram } from "./setup/hook-command.ts";
import type { Agent, Place } from "./types.ts";

/** Each wrapped line stands under its original, which removal brings back. */
const KEPT = "# before tc: ";
const WRAPPED_PAIR = new RegExp(`^${KEPT}(.*)\\n.*$`, "gm");
/** A setting with its value, and the list items and comments under it. */
const SETTING = /^(test|lint)-cmd:.*(?:\n(?:[ \t#-].*)?(?=\n|$))*/gm;

function parse(yaml: string): Record<string, unknown> {
  try {
    return (Bun.YAML.parse(yaml) ?? {}) as Record<string, unknown>;
  } catch (error) {
    throw new UserError(`it is not valid YAML (${messageOf(error)})`);
  }
}

function wrapCommand(command: string, isLint: boolean, program: string): string {
  // Aider adds the file's name to a lint command, which may start with a language.
  const language = (isLint && /^[a-z]+:(?![\\/])\s*/.exec(command)?.[0]) || "";
  const line = command.slice(language.length);
  if (IS_WINDOWS) {
    // It runs the line in cmd, or through cmd in PowerShell, where no quoting would survive.
    if (/[&|<>^;()%$]/.test(line))
      throw new UserError(`on Windows tc can wrap only one plain command, not \`${line}\``);
    return `${language}${program} run -- ${line}`;
  }
  if (!isLint) return `${shellWord(program)} run -c ${shellWord(line)}`;
  return `${language}${shellWord(program)} run -- sh -c ${shellWord(`${line} "$@"`)} sh`;
}

function wrapSetting(setting: string, isLint: boolean, program: string): string {
  const wrapLine = (line: string, lead: string, value: string): string => {
    const commands = [Bun.YAML.parse(value)].flat();
    if (/^[|>&*]/.test(value) || commands.some((command) => typeof command !== "string")) {
      throw new UserError("a command there is not written on one line");
    }
    const wrapped = commands.map((command) => wrapCommand(command as string, isLint, program));
    return `${KEPT}${line}\n${lead}${JSON.stringify(value.startsWith("[") ? wrapped : wrapped[0])}`;
  };
  return setting.replace(/^(\w+-cmd:[ \t]+|[ \t]*-[ \t]+)([^\s#].*)$/gm, (line, lead, value) =>
    // Unquoted, `python: flake8` would be read as a table.
    wrapLine(line, lead, /^[a-z]+: /.test(value) ? JSON.stringify(value) : value),
  );
}

const unwrap = (text: string): string => text.replace(WRAPPED_PAIR, "$1");

function wrap(text: string, program: string): string {
  const original = unwrap(text);
  parse(original);
  const wrapped = original.replace(SETTING, (setting, kind) => wrapSetting(setting, kind === "lint", program));
  parse(wrapped);
  return wrapped;
}

const settingsFile = ({ home, project }: Place): string => join(project ?? home, ".aider.conf.yml");

const programAt = (place: Place): string => (IS_WINDOWS ? unquotedProgram(place) : place.program);

export default {
  title: "Aider",
  signs: { programs: ["aider"], folders: [".aider"] },
  checkPlace(place) {
    checkNeedsNoQuotes(place);
    const file = settingsFile(place);
    if (existsSync(file) && readFileSync(file, "utf8").trimStart().match(SETTING)) return;
    const example = `--test-cmd "${shellWord(programAt(place))} run -- pytest"`;
    throw new UserError(`${file} has no test-cmd or lint-cmd to wrap. Add one, or start Aider with ${example}`);
  },
  layout(place) {
    const add = (text: string): string => wrap(text, programAt(place));
    return {
      parts: [{ kind: "rewrite", name: "wrapping of its commands", file: settingsFile(place), add, remove: unwrap }],
    };
  },
  selfTests: (place, { command }) => [
    { route: "wrapped command", argv: inHostShell(wrapCommand(command, false, programAt(place)), "cmd") },
  ],
} satisfies Agent;
