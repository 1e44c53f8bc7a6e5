// Reads the pipes whose writers may hold them open for ever.
import { closeSync, readSync } from "node:fs";
import { becomesReadable, WIDE_PIPE_BYTES, widenPipe } from "../../system/pipes.ts";

/** Once the command has ended, tc waits this long in all for more output, and takes at most this much. */
const GRACE_MS = 100;
const GRACE_BYTES = 4 << 20;
/** Signals, timers and the command's exit get a turn this often. */
const TURN_MS = 20;
const BUSY_PIPE_BYTES = 256 << 10;

/**
 * A command's output until the pipe ends, or until shortly after `exited`. Returns whether a process that the command
 * left behind still holds it. Nothing is read ahead, as a stream would, so another reader can go on from there.
 */
export async function* readUntilExit(readEnd: number, exited: Promise<unknown>): AsyncGenerator<Uint8Array, boolean> {
  const buffer = Buffer.allocUnsafe(WIDE_PIPE_BYTES);
  let [hasExited, msLeft, bytesLeft, total, turnAt] = [false, GRACE_MS, GRACE_BYTES, 0, performance.now()];
  exited.then(() => {
    hasExited = true;
  });
  while (bytesLeft > 0) {
    const start = performance.now();
    const isReadable = becomesReadable(readEnd, Math.min(TURN_MS, msLeft));
    // Only waiting counts, and only an empty pipe ends it, so a busy machine cuts nothing short.
    if (!isReadable && !msLeft) break;
    if (hasExited) msLeft = Math.max(0, msLeft - (performance.now() - start));
    if (isReadable) {
      const size = readSync(readEnd, buffer);
      if (!size) return false;
      if (hasExited) bytesLeft -= size;
      if (total < BUSY_PIPE_BYTES && total + size >= BUSY_PIPE_BYTES) widenPipe(readEnd);
      total += size;
      yield Buffer.from(buffer.subarray(0, size));
    }
    if (performance.now() - turnAt < TURN_MS) continue;
    await new Promise(setImmediate);
    turnAt = performance.now();
  }
  return true;
}

/** The bytes of a pipe that another process made, until its end or until `stopped`. Closes it. */
export async function* readUntilStopped(readEnd: number, stopped: Promise<unknown>): AsyncGenerator<Uint8Array> {
  const reader = Bun.file(readEnd).stream().getReader();
  // The writer got the same Ctrl-C, and may have last words.
  stopped.then(() => setTimeout(() => reader.cancel(), GRACE_MS));
  try {
    for (let total = 0, next = await reader.read(); !next.done; next = await reader.read()) {
      if (total < BUSY_PIPE_BYTES && total + next.value.length >= BUSY_PIPE_BYTES) widenPipe(readEnd);
      total += next.value.length;
      yield next.value;
    }
  } finally {
    await reader.cancel();
    closeSync(readEnd);
  }
}
