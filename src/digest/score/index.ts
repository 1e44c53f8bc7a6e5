// Gives each unit its priority. The score only ranks: what is promised is in a unit's tier.
import type { FoldedPart } from "../fold/index.ts";
import { isNarrow } from "../shapes/data/answers.ts";
import { entryFeatures } from "./entries.ts";
import { FEATURES, featureReader } from "./features.ts";
import WEIGHTS from "./weights.json" with { type: "json" };

/** How much weight goes to none of the optional lines being needed. */
const CHANCE_OF_NONE = 0.5;

export interface ScoredPart extends FoldedPart {
  /** By unit id. For an optional unit, the logarithm of the chance that its reader needs it. */
  priorities: Float32Array;
  /** The ids of the entries of a long list that answer the query. */
  answers: readonly number[];
  /** Whether a narrow query singles out a few commits or blamed lines, so that the history need not be complete. */
  isLookUp: boolean;
}

/** The weight of each of the `FEATURES`. CI logs have their own, since what their readers need differs. */
export function weightsFor({ part }: FoldedPart): Float32Array {
  return Float32Array.from(FEATURES, (name) => (part.options.weights ?? WEIGHTS.lines)[name][part.job ? 1 : 0]);
}

function scoreOf(features: Float32Array, weights: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < features.length; index++) sum += features[index] * weights[index];
  return sum;
}

/**
 * Writes the logarithm of each optional line's chance of being needed. A run goes wrong for few reasons, so where
 * many lines look promising, each of them is less likely to be the one.
 */
function scoreLines(folded: FoldedPart, priorities: Float32Array): void {
  const [read, features, weights] = [featureReader(folded), new Float32Array(FEATURES.length), weightsFor(folded)];
  const rows = [...folded.texts.keys()].filter((row) => folded.units[row].tier === "optional");
  let expected = CHANCE_OF_NONE;
  for (const row of rows) {
    read(row, features);
    priorities[row] = 1 / (1 + Math.exp(-scoreOf(features, weights)));
    expected += priorities[row];
  }
  for (const row of rows) priorities[row] = Math.log(priorities[row] / expected);
}

export function score(folded: FoldedPart): ScoredPart {
  const { units, limits, part } = folded;
  const priorities = Float32Array.from(units, ({ prior }) => prior);
  if (folded.folds) scoreLines(folded, priorities);
  const { queryIsGuess, query = "" } = part.options;
  // Entries need no order while all of them are sure to fit.
  const mayOverflow = part.lines.totalTokens > limits.budget || part.lines.bytes.length > limits.maxChars / 2;
  const entries = mayOverflow
    ? units.filter(({ id, kind, tier }, row) => id === row && kind === "entry" && tier === "complete")
    : [];
  const answers = [...folded.guesses];
  entryFeatures(folded, entries).forEach(({ standing, answer, besideAnswer }, index) => {
    const { id } = entries[index];
    priorities[id] +=
      standing + (queryIsGuess ? 0 : answer * WEIGHTS.entries.answer + besideAnswer * WEIGHTS.entries.besideAnswer);
    if (answer) answers.push(id);
  });
  const isHistory = entries.every(({ owner }) => owner === "commit-log" || owner === "blame");
  const isLookUp =
    isHistory && !queryIsGuess && answers.length > 0 && answers.length * 3 <= entries.length && isNarrow(query);
  return { ...folded, priorities, answers, isLookUp };
}
