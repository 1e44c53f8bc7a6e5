import type { CompressOptions } from "../../compress/types.ts";
import { shellWord } from "../../system/shell.ts";

const READING_VERB = /\b(?:read|view|open|cat)\b|\bget\b.*\b(?:files?|contents?|source|code)\b/;
const PATH_ARGUMENT = /^(?:\w*path|\w*file|filename)s?$/i;

/** A tool's name as words in lower case, however it joins them. */
export const wordsOfName = (name: string): string => name.replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z]+/g, " ").toLowerCase();

export const readsFile = (name: string, args: Record<string, unknown>): boolean =>
  READING_VERB.test(wordsOfName(name)) || args.command === "view";

/** What a call says about its result. Above all, a file that was read must reach the model as it is. */
export function hintsFor(name: string, args: Record<string, unknown>): Pick<CompressOptions, "command" | "tool"> {
  const paths = Object.entries(args)
    .flatMap(([key, value]) => (PATH_ARGUMENT.test(key) ? value : []))
    .filter((path) => typeof path === "string");
  if (readsFile(name, args) && paths.length) {
    const asksForLines = Object.values(args).flat().some(Number.isInteger);
    return asksForLines ? { tool: "code" } : { command: `cat ${paths.map(shellWord).join(" ")}` };
  }
  return typeof args.command === "string" ? { command: args.command } : {};
}
