import { UserError } from "../../system/errors.ts";

const PRICES_AS_OF = "October 2026";

/** List prices in US dollars for a million input tokens that are not cached. */
const INPUT_PRICES: Readonly<Record<string, number>> = {
  "claude-fable-5-1": 10,
  "claude-opus-5-5": 4,
  "claude-opus-5": 5,
  "claude-sonnet-5-5": 2,
  "claude-sonnet-4-5": 3,
  "claude-haiku-4-5": 1,
  "gpt-5.5": 5,
  "gpt-5.4": 2.5,
  "gpt-5.3-codex": 1.75,
};

export interface Price {
  usdPerMillion: number;
  /** Where the price comes from. */
  source: string;
}

/** The user's own price, or else the list price of the model, or else nothing. */
export function priceOf(given: string | undefined, model: string | undefined): Price | undefined {
  if (given) {
    const amount = /^\s*\$?(\d+\.?\d*|\.\d+)\s*$/.exec(given)?.[1];
    if (amount) return { usdPerMillion: Number(amount), source: "your price" };
    throw new UserError(`A price is in dollars for a million input tokens, such as 2.50, not "${given}".`);
  }
  if (!model) return undefined;
  const plain = (name: string): string =>
    name
      .trim()
      .toLowerCase()
      .replace(/-\d{8}$/, "")
      .replaceAll(".", "-");
  const names = Object.keys(INPUT_PRICES);
  const name = names.find((known) => plain(known) === plain(model));
  if (!name) throw new UserError(`No price is known for "${model}". Give --price, or one of: ${names.join(", ")}.`);
  return { usdPerMillion: INPUT_PRICES[name], source: `${name}, list price of ${PRICES_AS_OF}` };
}
