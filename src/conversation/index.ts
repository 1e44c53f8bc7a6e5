/**
 * Reads a conversation with a model in place, for the gateway and for transcripts. A `Protocol` finds the calls and
 * results in a `Body` of JSON, `originOf` says what a call ran, and `tasksIn` finds the outputs within its result.
 * Everything keeps its position, so that a caller can replace one output and no other byte.
 */

export * from "./body.ts";
export * from "./origin.ts";
export * from "./passages.ts";
export * from "./protocols.ts";
export * from "./tasks.ts";
