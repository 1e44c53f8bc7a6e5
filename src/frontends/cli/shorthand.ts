// What a first word means that is none of tc's commands.
import { distance } from "fastest-levenshtein";
import { UserError } from "../../system/errors.ts";
import { COMMANDS } from "./commands.ts";
import { forwardToIproute2, isForIproute2 } from "./iproute2.ts";

const sortedLetters = (word: string): string => [...word].sort().join("");

function isNear(word: string, command: string): boolean {
  const typed = word.toLowerCase();
  const edits = distance(typed, command);
  const isSwap = edits === 2 && sortedLetters(typed) === sortedLetters(command);
  return edits <= (command.length > 5 ? 2 : 1) || isSwap || (typed.length > 2 && command.startsWith(typed));
}

/** A program on the PATH is run, except that `tc stat` with nothing to act on is a slip for `tc stats`. */
function commandMeantBy([word, ...rest]: readonly string[]): string | undefined {
  if (!Bun.which(word))
    return word.includes("/") ? undefined : Object.keys(COMMANDS).find((name) => isNear(word, name));
  return Object.hasOwn(COMMANDS, `${word}s`) && rest.every((arg) => arg.startsWith("-")) ? `${word}s` : undefined;
}

/** The arguments in full: `npm test` is `run -- npm test`. It does not return if they are meant for iproute2. */
export function expand(args: string[]): string[] {
  const [first, ...rest] = args;
  if (first === undefined || (first === "help" && !rest.length)) return ["--help"];
  if (first === "help") return [...rest, "--help"];
  if (isForIproute2(args)) forwardToIproute2(args);
  if (/^(?:-h|--help|-v|--version)$/.test(first)) return args;
  if (first.startsWith("-")) {
    if (rest.length) return ["run", ...args];
    throw new UserError(`There is no option ${first}. See tc --help.`);
  }
  const meant = commandMeantBy(args);
  if (meant)
    throw new UserError(
      `There is no command "${first}". Did you mean "tc ${meant}"? For a program, use: tc run -- ${first}`,
    );
  return ["run", "--", ...args];
}
