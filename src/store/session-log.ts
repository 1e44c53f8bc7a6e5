// One file per agent context, to which each call appends a line of JSON. src/compress/memory says what the lines mean.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Fetch } from "../shell/fetches.ts";
import { codeOf } from "../system/errors.ts";
import { hashOf, statePaths, writePrivate } from "../system/files.ts";

export const SESSIONS = "sessions";
/** About a million tokens of output. Starting afresh then costs little, and needs no lock. */
const MOST_BYTES = 1 << 20;

/** Never in the spare folder: a sandbox's is out of the reach of the hook that has to erase it. */
const logOf = (session: string): string => join(statePaths().data, SESSIONS, `${hashOf(session)}.jsonl`);

/** No agent's id holds this character, since none can pass it in an argument. */
const SCRATCH = "\0scratch/";
const scratchLogs = new Map<string, { entries: unknown[]; bytes: number }>();

/** A session for replays. It is kept in this process alone, even in a dry run, until it is forgotten. */
export const scratchSession = (name: string): string => SCRATCH + name;

export const isScratch = (session: string): boolean => session.startsWith(SCRATCH);

/** Forgets what an agent was shown. Call it whenever its context is compacted, cleared or rewound. */
export function forgetSession(session: string): void {
  if (isScratch(session)) scratchLogs.delete(session);
  else rmSync(logOf(session), { force: true });
}

/** One write, so that the lines of parallel calls do not mix. */
export function appendToSession(session: string, entry: object): void {
  const line = `${JSON.stringify(entry)}\n`;
  if (isScratch(session)) {
    const log = scratchLogs.getOrInsert(session, { entries: [], bytes: 0 });
    log.entries.push(JSON.parse(line));
    log.bytes += line.length;
    if (log.bytes > MOST_BYTES) forgetSession(session);
  } else writePrivate(logOf(session), line, "a");
}

/** Records that the agent went back for a stored output. It never throws. */
export function noteFetch(session: string, fetch: Fetch): void {
  try {
    appendToSession(session, { fetch });
  } catch {
    // Digests then stay as tight as they are.
  }
}

/** The entries, oldest first. A log that is full or damaged is erased. */
export function readSession(session: string): unknown[] {
  if (isScratch(session)) return [...(scratchLogs.get(session)?.entries ?? [])];
  try {
    const log = readFileSync(logOf(session), "latin1");
    // The last piece is empty, or a line that a parallel call is still writing.
    if (log.length <= MOST_BYTES)
      return log
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return [];
  }
  forgetSession(session);
  return [];
}
