/**
 * Works on recorded conversations. `entries` reads the rows of either client and the messages of any API into one
 * form, and a `Thread` pairs their calls and results. `discover` replays those results and weighs the saving against
 * the usage records; `compact` shortens them in a copy. Neither changes what it reads.
 */
import type { Compacted, CompactOptions } from "./compact.ts";
import type { DiscoverOptions, Discovery } from "./discover.ts";

export type { Compacted, CompactOptions, DiscoverOptions, Discovery };

/** What tc would have saved in Claude Code's and Codex's transcripts. Nothing is stored or recorded. */
export async function discover(options: DiscoverOptions = {}): Promise<Discovery> {
  return (await import("./discover.ts")).discoverIn(options);
}

/** A copy of a transcript or message list in which older tool results are shorter. Their originals are stored. */
export async function compact(conversation: Buffer, options: CompactOptions = {}): Promise<Compacted> {
  return (await import("./compact.ts")).compactCopy(conversation, options);
}

/** The path of the transcript that Claude Code or Codex last wrote in the project that holds `cwd`. */
export async function latestConversation(cwd: string): Promise<string> {
  return (await import("./latest.ts")).latestIn(cwd);
}
