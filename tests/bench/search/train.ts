// Fits the weights of search's ranking: a softmax over a case's blocks, trained to put its chance on the right
// files and on the blocks that hold a changed line. The same serves for a block's lines.
import type { Weights } from "../../../src/code/search/rank.ts";

/** One case's candidates. */
export interface Sample {
  /** The query's length, from 0 to 1. */
  length: number;
  /** A row of features per block or line. */
  rows: Float32Array;
  /** Sets of rows. Each set should get some of the chance. */
  targets: { rows: number[]; weight: number }[];
}

/**
 * Where a weight starts, and what it is drawn back to. These are for what the cases seldom or never show: a frame
 * or an exact message is nearly always the place, and a setting or a document is sometimes what is wanted.
 */
const PRIORS: Record<string, number> = {
  terms: 1,
  title: 1,
  identifiers: 0.5,
  pairs: 0.7,
  rareTerms: 0.5,
  rareTitle: 0.5,
  rareIdentifiers: 0.5,
  nameTitle: 0.5,
  nameIdentifiers: 0.5,
  linePairs: 1,
  outerName: 0.5,
  fileTerms: 1,
  fileTitle: 1,
  pathTitle: 0.5,
  nameIsQuery: 4,
  roleIsAskedFor: 2,
  isFrame: 3,
  hasPhrase: 3,
  fileIsMentioned: 1,
  fileIsFrame: 1,
  isDeclaration: -1,
  inlineTest: -3,
  testFile: -2,
  exampleFile: -2,
  documentFile: -2,
  dataFile: -2,
  generatedFile: -3,
};

const EPOCHS = 16;
const BATCH = 10;
const STEP = 0.12;
/** How hard a weight is drawn to its prior, and the two weights of a feature to each other. */
const SHRINKAGE = 0.003;
const COUPLING = 0.05;

function addGradient({ length, rows, targets }: Sample, weights: Float64Array, gradient: Float64Array): void {
  const count = weights.length / 2;
  const mixed = new Float64Array(count).map((_, at) => weights[at] * (1 - length) + weights[count + at] * length);
  const chances = new Float64Array(rows.length / count);
  let total = 0;
  for (let row = 0; row < chances.length; row++) {
    let score = 0;
    for (let at = 0; at < count; at++) score += rows[row * count + at] * mixed[at];
    chances[row] = Math.exp(score);
    total += chances[row];
  }
  const pull = targets.reduce((sum, { weight }) => sum + weight, 0);
  const errors = chances.map((chance) => (pull * chance) / total);
  for (const target of targets) {
    const mass = target.rows.reduce((sum, row) => sum + chances[row], 0);
    for (const row of target.rows) errors[row] -= (target.weight * chances[row]) / mass;
  }
  mixed.fill(0);
  for (let row = 0; row < chances.length; row++) {
    if (Math.abs(errors[row]) < 1e-5) continue;
    for (let at = 0; at < count; at++) mixed[at] += errors[row] * rows[row * count + at];
  }
  for (let at = 0; at < count; at++) {
    gradient[at] += mixed[at] * (1 - length);
    gradient[count + at] += mixed[at] * length;
  }
}

/** Stochastic gradient descent with momentum, in a fixed order, so the same cases give the same weights. */
export function train(samples: Sample[], names: string[]): Weights {
  const priors = Float64Array.from([...names, ...names], (name) => PRIORS[name] ?? 0);
  const [weights, velocity] = [priors.slice(), new Float64Array(priors.length)];
  const batches = Math.ceil(samples.length / BATCH);
  for (let step = 0; step < EPOCHS * batches; step++) {
    const gradient = new Float64Array(weights.length);
    for (let at = step % batches; at < samples.length; at += batches) addGradient(samples[at], weights, gradient);
    for (let at = 0; at < weights.length; at++) {
      const other = weights[(at + names.length) % weights.length];
      const slope = gradient[at] / BATCH + SHRINKAGE * (weights[at] - priors[at]) + COUPLING * (weights[at] - other);
      velocity[at] = 0.9 * velocity[at] + slope;
    }
    for (let at = 0; at < weights.length; at++)
      weights[at] -= 3 * STEP * (1 - step / (EPOCHS * batches)) * velocity[at];
  }
  const rounded = (value: number): number => Math.round(value * 100) / 100;
  return Object.fromEntries(
    names.map((name, at) => [name, [rounded(weights[at]), rounded(weights[names.length + at])]]),
  );
}
