// Codex's code mode: the model writes JavaScript that calls tools, and prints what it likes of their results.

import { readKindOf } from "../shell/command.ts";
import { parsed } from "./body.ts";

export interface Script {
  /** In the order written, or none if any is computed. */
  commands: string[];
  /** Whether any string in it is a command that prints a file, or calls tc. */
  mayRead(): boolean;
  /** Whether all that it prints can only have come from commands. */
  onlyRunsCommands: boolean;
}

const LITERAL = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\[\s\S])*`/g;
const COMMAND = new RegExp(String.raw`\bcmd["']?\s*:\s*(${LITERAL.source})\s*[,}]`, "g");
const COMMAND_TOOLS = /^\.(?:exec_command|write_stdin|apply_patch)$/;
const CALLS_TC = /\b(?:tc|tokcut)['"]? |\bTC_RAW=/;

function textOf(literal: string): string {
  return literal.slice(1, -1).replace(/\\(u[\da-f]{4}|.)/gis, (escaped, char) => parsed(`"${escaped}"`) ?? char);
}

export function readScript(source: string): Script {
  const tools = Array.from(source.matchAll(/\btools(\.\w+|\[)/g), ([, name]) => name);
  const commands = Array.from(source.matchAll(COMMAND), ([, literal]) => textOf(literal));
  const areAllKnown = commands.length === tools.filter((name) => name === ".exec_command").length;
  const reads = (text: string): boolean => readKindOf(text) !== undefined || CALLS_TC.test(text);
  return {
    commands: areAllKnown ? commands : [],
    // A command may be put together from parts, as in `"cat " + path`, so each string gets a last word.
    mayRead: () =>
      (areAllKnown ? commands : (source.match(LITERAL) ?? []).map((literal) => `${textOf(literal)} file`)).some(reads),
    onlyRunsCommands: tools.length > 0 && tools.every((name) => COMMAND_TOOLS.test(name)),
  };
}
