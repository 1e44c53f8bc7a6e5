// Options that several commands share. An empty value means "not given", so scripts can pass "$UNSET".
import { Command, Option } from "clipanion";
import type { CompressOptions } from "../../compress/types.ts";
import { STAGES, type Stage } from "../../digest/types.ts";
import { UserError } from "../../system/errors.ts";

const MAX_PORT = 65_535;

/** A whole number of at least `least`, or nothing if the option was not given. */
export function wholeNumber(option: string, value: string | undefined, least = 1): number | undefined {
  if (!value) return undefined;
  if (/^-?\d+$/.test(value.trim()) && Number(value) >= least) return Number(value);
  const bound = Number.isFinite(least) ? ` of ${least} or more` : "";
  throw new UserError(`${option} takes a whole number${bound}, not "${value}".`);
}

export function portNumber(value: string | undefined, least: number): number | undefined {
  const port = wholeNumber("--port", value, least);
  if (port && port > MAX_PORT) throw new UserError(`--port takes a number up to ${MAX_PORT}, not ${port}.`);
  return port;
}

/** One of `words`, in any letter case, or nothing if the option was not given. */
export function choiceOf<Word extends string>(
  option: string,
  value: string | undefined,
  words: readonly Word[],
): Word | undefined {
  const word = words.find((name) => name === value?.toLowerCase());
  if (value && !word) throw new UserError(`${option} takes one of ${words.join(", ")}, not "${value}".`);
  return word;
}

export const stageOf = (value: string | undefined): Stage | undefined => choiceOf("--stage", value, STAGES);

/** A command that digests an output. */
export abstract class DigestCommand extends Command {
  query = Option.String("--query", { description: "What the reader is looking for" });
  tool = Option.String("--tool", { description: "The output's format, or `code` to pass it unchanged" });
  session = Option.String("--session", { description: "One agent's context, to refer to text that it already has" });
  budget = Option.String("--budget", { description: "Tokens for context; failures are shown even beyond it" });
  maxChars = Option.String("--max-chars", { description: "A hard limit on the digest's length" });
  stage = Option.String("--stage", { description: "What the reader is doing: explore, edit, debug or verify" });
  model = Option.String("--model", { description: "Count tokens exactly for this model" });
  json = Option.Boolean("--json", false, { description: "Print the content and a report as JSON" });
  dryRun = Option.Boolean("--dry-run", { description: "Decide and report, but store and record nothing" });
  lossless = Option.Boolean("--lossless", { description: "Only clean and factor: hide no line" });
  userInput = Option.Boolean("--user-input", { description: "The text is the user's own, and passes unchanged" });
  raw = Option.Boolean("--raw", { description: "Change nothing, and record the output as a baseline" });

  protected compressOptions(): CompressOptions {
    const { query, tool, session, model, dryRun, lossless, userInput, raw } = this;
    const budget = wholeNumber("--budget", this.budget);
    const maxChars = wholeNumber("--max-chars", this.maxChars);
    return {
      query,
      tool,
      session,
      model,
      dryRun,
      lossless,
      userInput,
      raw,
      budget,
      maxChars,
      stage: stageOf(this.stage),
    };
  }
}
