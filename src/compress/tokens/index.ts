/**
 * Exact token counts, for `--model`. A `Counter` comes from one of OpenAI's encodings, a Hugging Face
 * tokenizer.json, or Anthropic's counting endpoint; each is loaded only when it is asked for. Counts
 * are only reported: digests are planned with the kernel's estimate, whatever the model.
 */
import { UserError } from "../../system/errors.ts";

export interface Counter {
  /** What `--json` reports as `counter`. */
  name: string;
  count(text: string): number | Promise<number>;
}

/**
 * The counter for a model's name, an encoding's name, or the path of a tokenizer.json or its folder.
 * Throws a `UserError` if there is none. Text leaves the machine only with `allowAnthropic`.
 */
export async function loadCounter(model: string, allowAnthropic = false): Promise<Counter> {
  if (/^[./~]|\.json$/i.test(model)) return (await import("./huggingface.ts")).huggingFaceCounter(model);
  const name = model.toLowerCase().replace(/^(?:openai|anthropic)\//, "");
  if (!name.startsWith("claude")) return (await import("./openai.ts")).openAiCounter(name);
  if (allowAnthropic) return (await import("./anthropic.ts")).anthropicCounter(name);
  throw new UserError(`only Anthropic's API can count for ${model}, and anthropic_counting is off.`);
}
