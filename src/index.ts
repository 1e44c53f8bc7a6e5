/**
 * The library API, which every front end calls. Each folder exports its own part; the bundler leaves
 * out the parts that a command does not use, so importing from here costs no start-up time.
 */

export * from "./bench/index.ts";
export * from "./ci/index.ts";
export * from "./code/index.ts";
export * from "./compress/index.ts";
export * from "./compress/types.ts";
export * from "./config/index.ts";
export * from "./conversation/index.ts";
export { counted, fetchedIdsOf, oneLine } from "./digest/index.ts";
export * from "./digest/types.ts";
export * from "./errors.ts";
export { estimateTokens, rankLines } from "./kernel/index.ts";
export * from "./ledger/index.ts";
export * from "./plugins/index.ts";
export * from "./run/allowed.ts";
export * from "./run/index.ts";
export * from "./search/index.ts";
export * from "./store/index.ts";
export * from "./system/index.ts";
export * from "./tokens/index.ts";
export * from "./tool-results/index.ts";
export * from "./transcripts/index.ts";
