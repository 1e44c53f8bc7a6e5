// The step that every hook shares: from a tool's output to its replacement, if it should have one.

import type { CompressOptions, CompressResult } from "../../compress/types.ts";
import { SHORTEST_BYTES } from "./limits.ts";

/** Text that the hook was sent, or the file in which the agent saved what was too long to send. */
export type Output = { text: string; evenIfShort?: boolean } | { file: string };

/** What tc itself prints is a digest already, or was asked for in full. */
const CALLS_TC = /(?:^|[\s;&|(/'"])(?:tc|tokcut)['"]?\s+(?:show|recall|run|pipe|ci|list)(?:\s|$)/;
/** These print source, which only context memory may shorten. */
const READS_CODE = /(?:^|[\s;&|(/'"])(?:tc|tokcut)['"]?\s+(?:read|outline|symbol|map|search|refs)(?:\s|$)/;
export const ENDS_IN_FOOTER = /^\[\d+ lines? in full[:,] .*\]\s*$(?![\s\S])/m;
const FOOTER_CHARS = 1000;
const ASKS_FOR_RAW = /(?:^|[\s;&|(])TC_RAW=['"]?(?:1|true)\b/;

/** Whether `digestOf` is sure to leave this text as it is. */
export function isLeftAlone(text: string, command = ""): boolean {
  const isFromTc = CALLS_TC.test(command) || READS_CODE.test(command) || ENDS_IN_FOOTER.test(text.slice(-FOOTER_CHARS));
  return isFromTc || ASKS_FOR_RAW.test(command) || Buffer.byteLength(text) < SHORTEST_BYTES;
}

/** A host that shows at most this many characters of an output. */
export function hostShows(chars: number): CompressOptions["hostTokens"] {
  return ({ bytes, tokens }) => Math.round(tokens * Math.min(1, chars / (bytes || 1)));
}

/** The agent's latest words hint at what it is looking for. */
export function guessedQuery(words: string | undefined): Pick<CompressOptions, "query" | "queryIsGuess"> {
  return { query: words?.slice(-500), queryIsGuess: true };
}

/**
 * The digest of `output`, or nothing if the agent is to keep what it has. `details` is asked only for an
 * output that is worth it, since it may have to read a transcript.
 */
export async function digestOf(
  output: Output,
  command: string | undefined,
  details: () => CompressOptions,
): Promise<CompressResult | undefined> {
  if ("text" in output && !output.evenIfShort && Buffer.byteLength(output.text) < SHORTEST_BYTES) return undefined;
  if (command && CALLS_TC.test(command)) return undefined;
  const ending =
    "text" in output ? output.text.slice(-FOOTER_CHARS) : await Bun.file(output.file).slice(-FOOTER_CHARS).text();
  if (ENDS_IN_FOOTER.test(ending)) return undefined;
  const raw = ASKS_FOR_RAW.test(command ?? "") || undefined;
  return (await import("./replacement.ts")).replacement(output, { command, raw, ...details() });
}
