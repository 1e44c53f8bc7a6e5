/** Shorter output cannot repay a footer, so the digest is not even loaded for it. */
export const SHORTEST_BYTES = 800;
