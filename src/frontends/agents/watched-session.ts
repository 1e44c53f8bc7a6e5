// Most clients fire no hook when they compact, trim or rewind a context, but they do record it in their transcript.
// Each call reads what the transcript has gained since the last one, and memory is erased if that tells of a loss.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { forgetSession, SESSIONS } from "../../store/session-log.ts";
import { orNothing } from "../../system/errors.ts";
import { hashOf, readJson, statePaths, writePrivate } from "../../system/files.ts";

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

function hasLost(transcript: string, last: Bookmark | undefined, signs: string[]): [boolean, Bookmark] {
  const fd = openSync(transcript, "r");
  try {
    const bytesAt = (from: number, to: number): Buffer => {
      const bytes = Buffer.allocUnsafe(to - Math.max(0, from));
      return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, Math.max(0, from)));
    };
    const sealAt = (end: number): string => hashOf(transcript + bytesAt(end - SEALED_BYTES, end).toString("latin1"));
    const { size } = fstatSync(fd);
    const now = { offset: size, seal: sealAt(size) };
    if (!last || last.seal !== sealAt(last.offset) || size - last.offset > MOST_NEW_BYTES) return [true, now];
    const gained = bytesAt(last.offset - SEALED_BYTES, size);
    return [signs.some((sign) => gained.includes(sign)), now];
  } finally {
    closeSync(fd);
  }
}

/** Returns `session` with its memory made safe to use, or nothing if the transcript cannot be followed. */
export function watchedSession(session: string, transcript: string, signsOfLoss: string[]): string | undefined {
  const file = join(statePaths().data, SESSIONS, `${hashOf(session)}.bookmark`);
  try {
    const [isLost, bookmark] = hasLost(transcript, readJson<Bookmark>(file), signsOfLoss);
    // In this order, so that a parallel call which sees the new bookmark finds the memory erased.
    if (isLost) forgetSession(session);
    writePrivate(file, JSON.stringify(bookmark));
    return session;
  } catch {
    return void orNothing(() => forgetSession(session));
  }
}
