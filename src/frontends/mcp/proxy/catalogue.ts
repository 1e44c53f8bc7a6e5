import { estimateTokens, rankLines } from "../../../kernel/index.ts";
import { isObject, type Json } from "../wire.ts";
import { type DescriptionStyle, shorten } from "./descriptions.ts";

/** How many of the tools that match an intent keep their whole description. */
const SPELLED_OUT = 5;
/** What listing the help tool costs. */
const HELP_TOKENS = 50;

export interface CatalogueOptions {
  descriptions: DescriptionStyle;
  /** What the agent is about to do. The tools that match it come first, and the others get one sentence. */
  intent?: string;
}

function descriptionIn({ description }: Json): string {
  return typeof description === "string" ? description : "";
}

function shorteningPays(page: readonly Json[]): boolean {
  const saved = page.map(descriptionIn).map((text) => estimateTokens(text) - estimateTokens(shorten(text, "short")));
  return saved.reduce((sum, tokens) => sum + tokens, 0) > HELP_TOKENS;
}

/** The server's tools: how they are presented, and their own descriptions for the help tool. */
export class Catalogue {
  private readonly originals = new Map<unknown, string>();
  private hasCut = false;

  constructor(private readonly options: CatalogueOptions) {}

  /** Whether a description was cut, so that the reader needs a way to the rest. */
  get needsHelp(): boolean {
    return this.hasCut;
  }

  has(name: unknown): boolean {
    return this.originals.has(name);
  }

  descriptionOf(name: string): string | undefined {
    return this.originals.get(name);
  }

  /** One page of the tool list, as the client should see it. No tool is left out and no schema is changed. */
  present(page: readonly unknown[]): unknown[] {
    if (!page.every(isObject)) return [...page];
    const { descriptions, intent } = this.options;
    const texts = page.map(({ name, description = "" }) => `${name} ${description}`.replace(/[\s_-]+/g, " "));
    const scores = intent && page.length ? rankLines(texts, intent) : [];
    if (!scores.some((score) => score > 0)) {
      const style = descriptions === "short" && !this.hasCut && !shorteningPays(page) ? "verbatim" : descriptions;
      return page.map((tool) => this.describe(tool, style));
    }
    return page
      .map((tool, index) => ({ tool, score: scores[index] }))
      .sort((a, b) => b.score - a.score)
      .map(({ tool, score }, rank) => {
        const whole = descriptions === "verbatim" || (score > 0 && rank < SPELLED_OUT);
        return this.describe(tool, whole ? "verbatim" : "brief");
      });
  }

  private describe(tool: Json, style: DescriptionStyle): Json {
    const original = descriptionIn(tool);
    this.originals.set(tool.name, original);
    const description = shorten(original, style);
    if (description === original) return tool;
    this.hasCut = true;
    return { ...tool, description };
  }
}
