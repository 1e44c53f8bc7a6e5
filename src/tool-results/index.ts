/**
 * What hooks, the MCP proxy, the gateway and transcripts all have to decide about a tool's result: what its call says
 * of it (hints.ts), and whether it is worth a digest (`digestOf`). The digest is loaded only if it is.
 */

export { digestOf, ENDS_IN_FOOTER, guessedQuery, hostShows, isLeftAlone } from "./digest-of.ts";
export { hintsFor, readsFile, wordsOfName } from "./hints.ts";
export { SHORTEST_BYTES } from "./limits.ts";
