import { DEFAULT_BUDGET, type DigestOptions, type Stage } from "./types.ts";

/** About what an agent is shown of one output anyway (7,500 tokens), as a multiple of the budget. */
const CEILING_IN_BUDGETS = 3.75;
/** Above what any agent shows of one output. */
const DEFAULT_MAX_CHARS = 100_000;

/** Output below this passes unchanged. */
export const SMALL_TOKENS = 300;

export interface Limits {
  budget: number;
  /** Lists, diffs and prose stay complete up to this many tokens. */
  ceiling: number;
  maxChars: number;
  /** How much of a stack trace is shown: the ends, the project's frames, or all. */
  traces: "short" | "project" | "full";
  showsAsides: boolean;
  listsPasses: boolean;
}

const BY_STAGE: Record<Stage, Pick<Limits, "traces" | "showsAsides" | "listsPasses"> & { scale: number }> = {
  explore: { scale: 0.6, traces: "short", showsAsides: false, listsPasses: false },
  edit: { scale: 1, traces: "project", showsAsides: false, listsPasses: false },
  debug: { scale: 1.5, traces: "full", showsAsides: true, listsPasses: false },
  verify: { scale: 1.2, traces: "full", showsAsides: false, listsPasses: true },
};

/** In steps, so that a digest does not change with every token of context. */
function tightening(contextUsed = 0): number {
  if (contextUsed >= 0.9) return 0.5;
  return contextUsed >= 0.75 ? 0.75 : 1;
}

export function limitsOf(options: DigestOptions, formatBudget?: number): Limits {
  const { scale, traces, showsAsides, listsPasses } = BY_STAGE[options.stage ?? "edit"];
  const budget = (formatBudget ?? options.budget ?? DEFAULT_BUDGET) * scale * 2 ** (options.looseness ?? 0);
  const maxChars = options.maxChars ?? Math.max(DEFAULT_MAX_CHARS, budget * 20);
  const detail = options.looseness ? BY_STAGE.debug : { traces, showsAsides };
  return {
    // The ceiling stays, since a list or a file that is cut costs a full context more than it saves.
    budget: budget * tightening(options.contextUsed),
    ceiling: budget * CEILING_IN_BUDGETS,
    maxChars,
    traces: detail.traces,
    showsAsides: detail.showsAsides,
    listsPasses,
  };
}
