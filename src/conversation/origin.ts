// What a tool call says about its result.

import { isStored } from "../store/keep.ts";
import { shellWord } from "../system/shell.ts";
import { parsed } from "./body.ts";
import { readScript, type Script } from "./script.ts";
import { readsFile, wordsOfName } from "./tool-results/hints.ts";

export interface Origin {
  command?: string;
  /** The commands of a call that takes a list of them. `command` has them all, a line each. */
  commands?: string[];
  /** Set for Codex's code mode, where one call runs any number of commands. */
  script?: Script;
  /** Whether the call shows that the agent can run `tc show`. */
  isShell: boolean;
  /** Whether it asks for a stored original. This looks at the disk, so it is asked of new results only. */
  fetchesBack(): boolean;
}

/** These answer with a file's lines, instructions, a person's or an agent's words, or what tc has prepared. */
const GIVES_NO_OUTPUT =
  /\b(?:edit|editor|replace|patch|ask|question|human|user input|agent|task(?! output)|skill|plan|todo|tc)\b/;
const ID = /\b[\da-f]{8,16}\b/g;

function commandOf(given: unknown): string | undefined {
  if (Array.isArray(given)) return given.map((word) => shellWord(String(word))).join(" ");
  return typeof given === "string" ? given : undefined;
}

/** The origin of the call's result, or nothing if that is to be left alone. */
export function originOf(name: string, input: unknown, lastScript?: Origin): Origin | undefined {
  const fetchesBack = (): boolean =>
    JSON.stringify(input ?? "")
      .match(ID)
      ?.some(isStored) ?? false;
  const value = typeof input === "string" ? parsed(input) : input;
  if (name === "exec" && typeof input === "string" && value === undefined) {
    return { script: readScript(input), isShell: true, fetchesBack };
  }
  const args: Record<string, unknown> = Object(value);
  // The rest of the output of a script that was still running.
  if (name === "wait" && "cell_id" in args) return lastScript;
  if (readsFile(name, args) || GIVES_NO_OUTPUT.test(wordsOfName(name))) return undefined;
  const commands = Array.isArray(args.commands) ? args.commands.map(String) : undefined;
  const command = commands?.join("\n") ?? commandOf(args.cmd ?? args.command);
  return { command, commands, isShell: command !== undefined, fetchesBack };
}
