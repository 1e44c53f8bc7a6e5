/**
 * Scores tc on labelled outputs. A case names the facts that its reader needs. Its cost is the tokens
 * shown, plus the whole output if a fact was lost, since the reader then has to go back for it.
 */
import { compress } from "../../compress/index.ts";
import { type Counter, loadCounter } from "../../compress/tokens/index.ts";
import type { CompressOptions } from "../../compress/types.ts";
import { UserError } from "../../system/errors.ts";
import { type Case, defaultFolder, readCases, readOutput } from "./cases.ts";

export interface BenchOptions extends Pick<CompressOptions, "budget" | "stage"> {
  /** Whose tokens to count. Defaults to o200k_base. */
  model?: string;
  /** Only the cases whose family or id holds this text. */
  only?: string;
  /** Leave out the cases' queries, as in a hook. */
  withoutQuery?: boolean;
}

export interface CaseScore {
  id: string;
  family: string;
  format: string;
  rawTokens: number;
  shownTokens: number;
  facts: number;
  lost: string[];
}

/** All but the counts of cases and tokens are percentages. */
export interface Totals {
  cases: number;
  rawTokens: number;
  shownTokens: number;
  reduction: number;
  factsKept: number;
  wholeCases: number;
  cost: number;
  meanCost: number;
}

export interface BenchReport {
  counter: string;
  all: Totals;
  families: Record<string, Totals>;
  cases: CaseScore[];
}

const flattened = (text: string): string => Bun.stripANSI(text).replace(/\s+/g, " ").trim();

async function scoreCase(labelled: Case, counter: Counter, options: BenchOptions): Promise<CaseScore> {
  const { id, family, facts, command, exitCode, query } = labelled;
  const output = readOutput(labelled);
  const { content, format } = await compress(output, {
    command,
    exitCode,
    query: options.withoutQuery ? undefined : query,
    budget: options.budget,
    stage: options.stage,
    dryRun: true,
  });
  const shown = flattened(content);
  return {
    id,
    family,
    format,
    rawTokens: await counter.count(Bun.stripANSI(new TextDecoder().decode(output))),
    shownTokens: await counter.count(content),
    facts: facts.length,
    lost: facts.filter((fact) => !shown.includes(flattened(fact))),
  };
}

function total(scores: CaseScore[]): Totals {
  const sum = (of: (score: CaseScore) => number): number => scores.reduce((sum, score) => sum + of(score), 0);
  const percent = (share: number): number => Math.round(share * 1000) / 10;
  const mean = (of: (score: CaseScore) => number): number => percent(sum(of) / scores.length);
  const cost = (score: CaseScore): number => score.shownTokens + (score.lost.length ? score.rawTokens : 0);
  const [rawTokens, shownTokens] = [sum((score) => score.rawTokens), sum((score) => score.shownTokens)];
  return {
    cases: scores.length,
    rawTokens,
    shownTokens,
    reduction: rawTokens && percent(1 - shownTokens / rawTokens),
    factsKept: mean((score) => (score.facts ? 1 - score.lost.length / score.facts : 1)),
    wholeCases: mean((score) => (score.lost.length ? 0 : 1)),
    cost: rawTokens ? percent(sum(cost) / rawTokens) : 100,
    meanCost: mean((score) => (score.rawTokens ? cost(score) / score.rawTokens : 1)),
  };
}

/** Digests each case of a folder with the settings and filters in force. Nothing is stored or recorded. */
export async function bench(folder = defaultFolder(), options: BenchOptions = {}): Promise<BenchReport> {
  const chosen = readCases(folder).filter(({ id, family }) => `${family} ${id}`.includes(options.only ?? ""));
  if (!chosen.length) throw new UserError(`no case has "${options.only}" in its family or id.`);
  const counter = await loadCounter(options.model || "o200k_base");
  const cases: CaseScore[] = [];
  for (const labelled of chosen) cases.push(await scoreCase(labelled, counter, options));
  const families = [...Map.groupBy(cases, (score) => score.family)].sort(([a], [b]) => (a < b ? -1 : 1));
  return {
    counter: counter.name,
    all: total(cases),
    families: Object.fromEntries(families.map(([family, scores]) => [family, total(scores)])),
    cases,
  };
}
