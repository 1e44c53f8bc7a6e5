import type { CompressOptions } from "../../compress/types.ts";
import { guessedQuery } from "../../conversation/tool-results/digest-of.ts";

/** What the agent said before a call, and the description that it gave the call, as a hint of what it is after. */
export function intentOf(...said: unknown[]): Pick<CompressOptions, "query" | "queryIsGuess"> {
  return guessedQuery(said.filter((words) => words && typeof words === "string").join("\n") || undefined);
}
