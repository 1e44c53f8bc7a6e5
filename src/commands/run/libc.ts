// The few system calls that Bun lacks. Its own "pipe" is a socket, which `echo > /dev/stderr` cannot open.
import type { Library } from "bun:ffi";
import { existsSync, fstatSync, readdirSync } from "node:fs";

const SIGHUP = 1;
const SIG_IGN = 1;
const F_SETPIPE_SZ = 1031;
const WIDE_PIPE_BYTES = 1 << 20;

const CALLS = {
  pipe: { args: ["ptr"], returns: "i32" },
  fcntl: { args: ["i32", "i32", "i32"], returns: "i32" },
  signal: { args: ["i32", "usize"], returns: "usize" },
  tcgetpgrp: { args: ["i32"], returns: "i32" },
  getpgrp: { returns: "i32" },
} as const;

type Libc = Library<typeof CALLS>["symbols"];

let symbols: Libc | undefined;

/** Nothing on a system without these calls. */
function libc(): Libc | undefined {
  try {
    // Loaded here, since most calls of `tc pipe` never get this far.
    const { dlopen } = require("bun:ffi") as typeof import("bun:ffi");
    symbols ??= dlopen(process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6", CALLS).symbols;
    return symbols;
  } catch {
    return undefined;
  }
}

/** Nothing if the system has no pipe to give. */
export function openPipe(): { readEnd: number; writeEnd: number } | undefined {
  const ends = new Int32Array(2);
  return libc()?.pipe(ends) === 0 ? { readEnd: ends[0], writeEnd: ends[1] } : undefined;
}

/** Lets the writer of a busy pipe run further ahead. It does nothing where that cannot be done. */
export function widenPipe(fd: number): void {
  if (process.platform === "linux") libc()?.fcntl(fd, F_SETPIPE_SZ, WIDE_PIPE_BYTES);
}

/** Whether this process was started under `nohup`. Ask before listening for the signal. */
export function ignoresHangup(): boolean {
  const before = libc()?.signal(SIGHUP, SIG_IGN) ?? 0;
  libc()?.signal(SIGHUP, before);
  return Number(before) === SIG_IGN;
}

/** Whether `fd` is a terminal that has this process, and so its child, in the foreground. */
export function isInForeground(fd: number): boolean {
  const calls = libc();
  return calls !== undefined && calls.tcgetpgrp(fd) === calls.getpgrp();
}

/** The open descriptors past the standard three, such as those of `<(…)` and of make's job server. */
export function extraDescriptors(): number[] {
  const isFromCaller = (fd: number): boolean => {
    try {
      const stats = fstatSync(fd);
      return stats.isFIFO() || stats.isSocket() || stats.isFile() || stats.isCharacterDevice();
    } catch {
      return false;
    }
  };
  const open = existsSync("/dev/fd") ? readdirSync("/dev/fd").map(Number) : [];
  return open.filter((fd) => fd > 2 && isFromCaller(fd));
}
