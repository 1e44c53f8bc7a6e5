// Standard streams by file descriptor: the first touch of process.stdout costs more than a digest.
import { fstatSync, openSync, readFileSync, readSync, writeSync } from "node:fs";
import type { Writable } from "node:stream";
import { causeOf, codeOf, UserError } from "../../system/errors.ts";

export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;

const CHUNK_BYTES = 1 << 20;

/** Another process may have made a shared pipe non-blocking, so wait until it is ready. */
function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") throw error;
      Bun.sleepSync(1);
    }
  }
}

/** Writes all of `data`. Returns false if the reader has gone, which is no error. */
export function write(fd: number, data: string | Uint8Array): boolean {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  try {
    for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(fd, bytes, done));
    return true;
  } catch (error) {
    if (codeOf(error) === "EPIPE") return false;
    throw error;
  }
}

/** Ends a command early and quietly, as when `head` has seen enough. */
export class ReaderGone extends Error {}

/** Writes to standard output, and throws `ReaderGone` if nobody reads it any more. */
export function emit(data: string | Uint8Array): void {
  if (!write(STDOUT, data)) throw new ReaderGone();
}

/** Reads to the end in chunks, each of which the caller may keep. */
export function* readChunks(fd: number): Generator<Uint8Array> {
  // A file of moderate size comes in one chunk, so that nothing has to be joined later.
  const first = Math.min(Math.max(fstatSync(fd).size + 1, CHUNK_BYTES >> 4), 2 * CHUNK_BYTES);
  for (let size = first; ; size = CHUNK_BYTES) {
    const chunk = Buffer.allocUnsafe(size);
    let filled = 0;
    for (let count = 1; count > 0 && filled < size; filled += count) {
      count = whenReady(() => readSync(fd, chunk, filled, size - filled, null));
    }
    if (filled) yield chunk.subarray(0, filled);
    if (filled < size) return;
  }
}

/** Opens a file that the user named. `-` is standard input. */
export function openInput(file: string): number {
  if (file === "-") return STDIN;
  let fd: number;
  try {
    fd = openSync(file, "r");
  } catch (error) {
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}.`);
  }
  if (fstatSync(fd).isDirectory()) throw new UserError(`Cannot read ${file}: it is a folder.`);
  return fd;
}

/** Reads to the end, or refuses an input above this size. */
export function readAll(fd: number, megabytes = Number.POSITIVE_INFINITY): Buffer {
  const [stats, most] = [fstatSync(fd), megabytes * 2 ** 20];
  if (stats.isFile() && stats.size <= most) return readFileSync(fd);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for (const chunk of readChunks(fd)) {
    size += chunk.length;
    if (Math.max(stats.size, size) > most)
      throw new UserError(`The input is larger than the limit of ${megabytes} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** As much of a stream as clipanion uses. */
export function streamFor(fd: number): Writable {
  return { write: (text: string) => write(fd, text) } as Writable;
}
