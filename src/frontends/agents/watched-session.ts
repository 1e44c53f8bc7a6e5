// Most clients fire no hook when they compact, trim or rewind a context, but they do record it in their transcript.
// Each call reads what the transcript has gained since the last one, and memory is erased if that tells of a loss.
import { statSync } from "node:fs";
import { join } from "node:path";
import { forgetSession, SESSIONS } from "../../store/session-log.ts";
import { orNothing } from "../../system/errors.ts";
import { hashOf, readJson, statePaths, writePrivate } from "../../system/files.ts";
import { bytesOf } from "./transcript.ts";

/** How far a transcript has been read. */
interface Bookmark {
  offset: number;
  /** A hash of the path and the bytes before `offset`, which differs once the file is cut, rewritten or another. */
  seal: string;
}

/** Longer than any sign, so that one which straddles the bookmark is seen. */
const SEALED_BYTES = 128;
/** Past this much that is new, starting afresh is cheaper than reading it. */
const MOST_NEW_BYTES = 16 << 20;

function sealOf(transcript: string, offset: number): string {
  return hashOf(transcript + bytesOf(transcript, offset - SEALED_BYTES, offset).toString("latin1"));
}

function tellsOfLoss(transcript: string, last: Bookmark | undefined, size: number, signs: string[]): boolean {
  if (!last || last.seal !== sealOf(transcript, last.offset) || size - last.offset > MOST_NEW_BYTES) return true;
  const gained = bytesOf(transcript, last.offset - SEALED_BYTES, size);
  return signs.some((sign) => gained.includes(sign));
}

/** Returns `session` with its memory made safe to use, or nothing if the transcript cannot be followed. */
export function watchedSession(session: string, transcript: string, signsOfLoss: string[]): string | undefined {
  const file = join(statePaths().data, SESSIONS, `${hashOf(session)}.bookmark`);
  try {
    const { size } = statSync(transcript);
    const bookmark: Bookmark = { offset: size, seal: sealOf(transcript, size) };
    // In this order, so that a parallel call which sees the new bookmark finds the memory erased.
    if (tellsOfLoss(transcript, readJson(file), size, signsOfLoss)) forgetSession(session);
    writePrivate(file, JSON.stringify(bookmark));
    return session;
  } catch {
    return void orNothing(() => forgetSession(session));
  }
}
