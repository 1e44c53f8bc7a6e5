// Aider has no hooks, but it shows the model what its test and lint commands print, so those are wrapped.
import { join } from "node:path";
import { messageOf, UserError } from "../../system/errors.ts";
import { shellWord } from "../../system/shell.ts";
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
  if (!isLint) return `${shellWord(program)} run -c ${shellWord(command)}`;
  // Aider adds the file's name to a lint command, which may start with a language.
  const [, language = "", linter] = /^([a-z]+:\s*)?(.*)$/s.exec(command) as RegExpExecArray;
  return `${language}${shellWord(program)} run -- sh -c ${shellWord(`${linter} "$@"`)} sh`;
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

export default {
  title: "Aider",
  signs: { programs: ["aider"], folders: [".aider"] },
  layout(place) {
    const [file, add] = [settingsFile(place), (text: string): string => wrap(text, place.program)];
    const example = `--test-cmd "${shellWord(place.program)} run -- pytest"`;
    return {
      parts: [{ kind: "rewrite", name: "wrapping of its commands", file, add, remove: unwrap }],
      notes: [`tc wraps the test-cmd and lint-cmd that are set in ${file}. On the command line, use ${example}.`],
    };
  },
  selfTests: ({ program }) => [
    { route: "wrapped command", argv: ["sh", "-c", wrapCommand("./check", false, program)] },
  ],
} satisfies Agent;
