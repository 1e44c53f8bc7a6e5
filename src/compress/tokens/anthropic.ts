import { maskSecrets } from "../../store/secrets.ts";
import { UserError } from "../../system/errors.ts";
import type { Counter } from "./index.ts";

const TIMEOUT_MS = 10_000;

/** Counts text as the one message of a request, so each count includes a few tokens of framing. */
export function anthropicCounter(model: string): Counter {
  const key = process.env.ANTHROPIC_API_KEY;
  if (!key) throw new UserError(`counting for ${model} needs ANTHROPIC_API_KEY.`);
  const base = (process.env.ANTHROPIC_BASE_URL || "https://api.anthropic.com").replace(/\/+$/, "");

  async function count(text: string): Promise<number> {
    // The API refuses a message of white space.
    if (!text.trim()) return 0;
    const response = await fetch(`${base}/v1/messages/count_tokens`, {
      method: "POST",
      headers: { "content-type": "application/json", "anthropic-version": "2023-06-01", "x-api-key": `${key}` },
      body: JSON.stringify({ model, messages: [{ role: "user", content: maskSecrets(text) }] }),
      redirect: "error",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const answer = await response.json().catch(() => undefined);
    if (response.ok && Number.isInteger(answer?.input_tokens)) return answer.input_tokens;
    throw new UserError(
      `Anthropic's counting endpoint answered ${response.status}: ${answer?.error?.message ?? "no count"}`,
    );
  }
  return { name: `anthropic:${model}`, count };
}
