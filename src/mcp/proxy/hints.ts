import { type CompressOptions, shellWord } from "../../index.ts";
import type { Json } from "../wire.ts";

const READING_VERB = /\b(?:read|view|open|cat)\b|\bget\b.*\b(?:files?|contents?|source|code)\b/;
const PATH_ARGUMENT = /^(?:\w*path|\w*file|filename)s?$/i;

/** What a call says about its result. Above all, a file that was read must reach the model as it is. */
export function hintsFor(name: string, args: Json): Pick<CompressOptions, "command" | "tool"> {
  const words = name.replace(/(?<=[a-z])(?=[A-Z])|[^A-Za-z]+/g, " ").toLowerCase();
  const paths = Object.entries(args)
    .flatMap(([key, value]) => (PATH_ARGUMENT.test(key) ? value : []))
    .filter((path) => typeof path === "string");
  const reads = READING_VERB.test(words) || args.command === "view";
  if (reads && paths.length) {
    const asksForLines = Object.values(args).flat().some(Number.isInteger);
    return asksForLines ? { tool: "code" } : { command: `cat ${paths.map(shellWord).join(" ")}` };
  }
  return typeof args.command === "string" ? { command: args.command } : {};
}
