// A real pipe, which both of a child's streams can share. Bun's own "pipe" serves one stream, and is a socket, which
// `echo > /dev/stderr` cannot open.
import { libc } from "./libc.ts";
import { descriptorTable, IS_WINDOWS, kernel32 } from "./windows.ts";

export const WIDE_PIPE_BYTES = 1 << 20;
const F_SETPIPE_SZ = 1031;
const POLLIN = 1;

export interface Pipe {
  readEnd: number;
  writeEnd: number;
}

function openWindowsPipe(): Pipe | undefined {
  const handles = new BigUint64Array(2);
  if (!kernel32().CreatePipe(handles, handles.subarray(1), null, WIDE_PIPE_BYTES)) return undefined;
  const [readEnd, writeEnd] = Array.from(handles, (handle) => descriptorTable().uv_open_osfhandle(handle));
  return { readEnd, writeEnd };
}

/** Nothing if the system has no pipe to give. */
export function openPipe(): Pipe | undefined {
  if (IS_WINDOWS) return openWindowsPipe();
  const ends = new Int32Array(2);
  return libc()?.pipe(ends) === 0 ? { readEnd: ends[0], writeEnd: ends[1] } : undefined;
}

/** Lets the writer of a busy pipe run further ahead. It does nothing where that cannot be done. */
export function widenPipe(fd: number): void {
  if (process.platform === "linux") libc()?.fcntl(fd, F_SETPIPE_SZ, WIDE_PIPE_BYTES);
}

/** Windows cannot wait for such a pipe. Looking into it fails once its writers have gone. */
function pollWindowsPipe(fd: number, timeoutMs: number): boolean {
  const [handle, waiting] = [descriptorTable().uv_get_osfhandle(fd), new Uint32Array(1)];
  const deadline = performance.now() + timeoutMs;
  while (kernel32().PeekNamedPipe(handle, null, 0, null, waiting, null) && !waiting[0]) {
    if (performance.now() >= deadline) return false;
    Bun.sleepSync(1);
  }
  return true;
}

/** Blocks until a pipe from `openPipe` has bytes or has ended. Returns false if the time ran out first. */
export function becomesReadable(readEnd: number, timeoutMs: number): boolean {
  if (IS_WINDOWS) return pollWindowsPipe(readEnd, timeoutMs);
  return libc()?.poll(Int32Array.of(readEnd, POLLIN), 1, Math.ceil(timeoutMs)) === 1;
}
