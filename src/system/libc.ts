// The calls of Linux and macOS that Bun lacks.
import type { Library } from "bun:ffi";
import { existsSync, fstatSync, readdirSync } from "node:fs";
import { IS_WINDOWS } from "./windows.ts";

export const LIBC = process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6";

const CALLS = {
  pipe: { args: ["ptr"], returns: "i32" },
  poll: { args: ["ptr", "usize", "i32"], returns: "i32" },
  fcntl: { args: ["i32", "i32", "i32"], returns: "i32" },
  signal: { args: ["i32", "usize"], returns: "usize" },
  tcgetpgrp: { args: ["i32"], returns: "i32" },
  getpgid: { args: ["i32"], returns: "i32" },
} as const;

type Libc = Library<typeof CALLS>["symbols"];

let symbols: Libc | undefined;

/** Nothing on a system without these calls. */
export function libc(): Libc | undefined {
  if (IS_WINDOWS) return undefined;
  try {
    // Loaded here, since most calls of `tc pipe` never get this far.
    const { dlopen } = require("bun:ffi") as typeof import("bun:ffi");
    symbols ??= dlopen(LIBC, CALLS).symbols;
    return symbols;
  } catch {
    return undefined;
  }
}

/** Whether `fd` is a terminal that has this process, and so its child, in the foreground. */
export function isInForeground(fd: number): boolean {
  const calls = libc();
  return calls !== undefined && calls.tcgetpgrp(fd) === calls.getpgid(0);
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
