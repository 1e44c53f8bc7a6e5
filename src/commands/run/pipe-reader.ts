// Reads a command's pipe, which a process that the command left behind may hold open for ever.
import { closeSync } from "node:fs";
import { widenPipe } from "./libc.ts";

/** Once the command has ended, tc waits this long in all for more output, and takes at most this much. */
const GRACE_MS = 100;
const GRACE_BYTES = 4 << 20;
const BUSY_PIPE_BYTES = 256 << 10;

/** Only time spent waiting counts, and the pipe is polled once more at the end, so a busy machine loses nothing. */
class Grace {
  private msLeft = GRACE_MS;
  private bytesLeft = GRACE_BYTES;
  private waitingSince?: number;
  private timer?: Timer;

  constructor(private readonly expire: () => void) {}

  startWaiting(): void {
    this.waitingSince = performance.now();
    this.timer = setTimeout(
      () => {
        this.timer = setTimeout(this.expire, 5);
      },
      Math.max(0, this.msLeft),
    );
  }

  stopWaiting(received: number): void {
    if (this.waitingSince === undefined) return;
    clearTimeout(this.timer);
    const waited = performance.now() - this.waitingSince;
    this.msLeft -= waited;
    this.bytesLeft -= received;
    // A short read has emptied the pipe, so nothing of the command's own is left in it.
    if (this.bytesLeft < 0 || (this.msLeft < -10 * GRACE_MS && received < 4096)) this.expire();
  }
}

/** The pipe's bytes until its end, or until shortly after `exited`. Closes `readEnd`. */
export async function* readUntilExit(
  readEnd: number,
  exited: Promise<unknown>,
  ifHeldOpen?: () => void,
): AsyncGenerator<Uint8Array> {
  const reader = Bun.file(readEnd).stream().getReader();
  let [hasExited, isWaiting, isHeldOpen, total] = [false, false, false, 0];
  const grace = new Grace(() => {
    isHeldOpen = true;
    reader.cancel();
  });
  exited.then(() => {
    hasExited = true;
    if (isWaiting) grace.startWaiting();
  });
  try {
    while (!isHeldOpen) {
      if (hasExited) grace.startWaiting();
      isWaiting = true;
      const { value } = await reader.read();
      isWaiting = false;
      grace.stopWaiting(value?.length ?? 0);
      if (!value) break;
      if (total < BUSY_PIPE_BYTES && total + value.length >= BUSY_PIPE_BYTES) widenPipe(readEnd);
      total += value.length;
      yield value;
    }
    if (isHeldOpen) ifHeldOpen?.();
  } finally {
    await reader.cancel();
    closeSync(readEnd);
  }
}
