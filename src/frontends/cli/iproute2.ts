// Linux already has a `tc`, for traffic control. Scripts that mean that one must still reach it.

import { UserError } from "../../system/errors.ts";
import { otherTc } from "../../system/shell.ts";

const OBJECTS = ["qdisc", "class", "filter", "chain", "actions", "monitor", "exec"];
const VERBS = [
  "add",
  "change",
  "replace",
  "link",
  "delete",
  "show",
  "list",
  "lst",
  "get",
  "flush",
  "help",
  "bpf",
  "file",
];
const OPTION =
  /^--?(?:[sdrpjigftoNc]|stat\w*|details|raw|pretty|json|iec|graph|force|oneline|ts\w*|timestamp|Numeric|nm|names?|br\w*|echo|color(?:=\w+)?)$/;
const OPTION_WITH_VALUE = /^--?(?:n|netns|cf|conf)$/;
const WHOLE_CALL = /^(?:-V|-Version|--?b|--?batch)$/;
/** Stops two copies of this program from passing a call back and forth. */
const FORWARDED = "TC_FORWARDED";

const abbreviates = (word: string | undefined, names: string[]): boolean =>
  Boolean(word) && names.some((name) => name.startsWith(word as string));

/** Whether the arguments have the form `[OPTIONS] OBJECT [VERB …]`, in which iproute2 lets words be shortened. */
export function isForIproute2(args: readonly string[]): boolean {
  let at = 0;
  while (OPTION.test(args[at]) || OPTION_WITH_VALUE.test(args[at])) at += OPTION.test(args[at]) ? 1 : 2;
  const [object, verb] = args.slice(at);
  if (WHOLE_CALL.test(object)) return true;
  if (!abbreviates(object, OBJECTS) || (verb !== undefined && verb !== "ls" && !abbreviates(verb, VERBS))) return false;
  return at > 0 || !Bun.which(object);
}

/** Replaces this process with the other `tc`. */
export function forwardToIproute2(args: readonly string[]): never {
  const program = process.env[FORWARDED] ? undefined : otherTc();
  if (program) process.execve?.(program, ["tc", ...args], { ...process.env, [FORWARDED]: "1" });
  throw new UserError(
    `"tc ${args.join(" ")}" is a call for the tc of iproute2, which is not installed. See tc --help.`,
  );
}
