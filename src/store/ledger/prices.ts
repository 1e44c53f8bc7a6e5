import { loadSettings } from "../../config/settings.ts";
import { UserError } from "../../system/errors.ts";
import { formatCounted } from "./format.ts";
import type { Run } from "./runs.ts";

const PRICES_AS_OF = "late 2026";

/** List prices in US dollars for a million input tokens that are not cached. */
const INPUT_PRICES: Readonly<Record<string, number>> = {
  "claude-fable-5-2": 8,
  "claude-fable-5-1": 10,
  "claude-fable-5": 10,
  "claude-opus-5-6": 4,
  "claude-opus-5-5": 4,
  "claude-opus-5": 5,
  "claude-sonnet-5-6": 2,
  "claude-sonnet-5-5": 2,
  "claude-sonnet-5": 2,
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

export interface Estimate extends Price {
  usd: number;
}

/** Without what a provider or a client adds, as in `anthropic/claude-opus-5-5[1m]` or a snapshot's date. */
function plainName(model: string): string {
  return model
    .trim()
    .toLowerCase()
    .replace(/^.*(?:\/|anthropic\.)|(?:[-@]\d{8})?(?:-v\d+:\d+)?(?:\[\w+\])?$/g, "")
    .replaceAll(".", "-");
}

function listedName(model: string | null): string | undefined {
  return Object.keys(INPUT_PRICES).find((known) => model && plainName(known) === plainName(model));
}

/** The price that was given, or else the list price of the model that was given, or else the `price` setting. */
export function priceOf(given?: string, model?: string): Price | undefined {
  if (given) {
    const amount = /^\s*\$?(\d+\.?\d*|\.\d+)\s*$/.exec(given)?.[1];
    if (amount) return { usdPerMillion: Number(amount), source: "your price" };
    throw new UserError(`A price is in dollars for a million input tokens, such as 2.50, not "${given}".`);
  }
  if (!model) {
    const { price } = loadSettings();
    return price ? { usdPerMillion: price, source: "your price setting" } : undefined;
  }
  const name = listedName(model);
  if (name) return { usdPerMillion: INPUT_PRICES[name], source: `${name}, list price of ${PRICES_AS_OF}` };
  const names = Object.keys(INPUT_PRICES).join(", ");
  throw new UserError(`No price is known for "${model}". Give --price, or one of: ${names}.`);
}

const savedBy = (runs: readonly Run[]): number => runs.reduce((sum, run) => sum + run.saved, 0);

/** The net saving at `price`. Without one, each run counts at the list price of the model that read it, if that is known. */
export function estimateOf(runs: readonly Run[], price?: Price): Estimate | undefined {
  if (price) return { usd: (savedBy(runs) * price.usdPerMillion) / 1e6, ...price };
  const names = new Map<string | null, string | undefined>();
  const byModel = Map.groupBy(runs, ({ model }) => names.getOrInsertComputed(model, listedName));
  const priced = [...byModel].flatMap(([name, own]) => (name ? { name, saved: savedBy(own) } : []));
  if (!priced.length) return undefined;
  const sum = (value: (saved: number, rate: number) => number): number =>
    priced.reduce((total, { name, saved }) => total + value(saved, INPUT_PRICES[name]), 0);
  // A loss weighs as much as a saving, so that the mean stays between the prices.
  const mean = sum((saved, rate) => (Math.abs(saved) || 1) * rate) / sum((saved) => Math.abs(saved) || 1);
  const models = priced.map(({ name }) => name).join(", ");
  const left = byModel.get(undefined)?.length;
  const source = `${models}, ${priced.length > 1 ? "mean " : ""}list price of ${PRICES_AS_OF}`;
  return {
    usd: sum((saved, rate) => saved * rate) / 1e6,
    usdPerMillion: Number(mean.toFixed(2)),
    source: left ? `${source}; leaves out ${formatCounted(left, "runs")} with no known price` : source,
  };
}
