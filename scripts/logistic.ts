// Weighted logistic regression by Newton's method.

export interface Example {
  features: Float32Array;
  /** 0 or 1. */
  label: number;
  weight: number;
}

const MOST_STEPS = 30;
const LONGEST_STEP = 1.5;

/** Solves `matrix × x = vector` by Gaussian elimination. The matrix is positive definite, so it needs no pivoting. */
function solve(matrix: Float64Array[], vector: Float64Array): Float64Array {
  for (let pivot = 0; pivot < vector.length; pivot++) {
    for (let row = 0; row < vector.length; row++) {
      const factor = row === pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
      for (let column = pivot; column < vector.length; column++) matrix[row][column] -= factor * matrix[pivot][column];
      vector[row] -= factor * vector[pivot];
    }
  }
  return vector.map((value, row) => value / matrix[row][row]);
}

/** `stiffness` is how strongly each weight is pulled toward its `prior`. */
export function fitLogistic(examples: readonly Example[], prior: readonly number[], stiffness: number): number[] {
  const weights = [...prior];
  const size = weights.length;
  for (let step = 0; step < MOST_STEPS; step++) {
    const gradient = Float64Array.from(weights, (weight, at) => stiffness * (weight - prior[at]));
    const hessian = weights.map((_, at) => new Float64Array(size).fill(stiffness, at, at + 1));
    for (const { features, label, weight } of examples) {
      let logOdds = 0;
      for (let at = 0; at < size; at++) logOdds += features[at] * weights[at];
      const chance = 1 / (1 + Math.exp(-logOdds));
      for (let at = 0; at < size; at++) {
        if (!features[at]) continue;
        gradient[at] += weight * (chance - label) * features[at];
        const [curvature, row] = [weight * chance * (1 - chance) * features[at], hessian[at]];
        for (let other = 0; other < size; other++) row[other] += curvature * features[other];
      }
    }
    const move = solve(hessian, gradient);
    const longest = Math.max(...move.map(Math.abs));
    for (let at = 0; at < size; at++) weights[at] -= move[at] * Math.min(1, LONGEST_STEP / longest);
    if (longest < 0.01) break;
  }
  return weights;
}
