// The calls of Windows that Bun lacks.
import type { Library } from "bun:ffi";

export const IS_WINDOWS = process.platform === "win32";

const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
const MAX_PATH_CHARS = 32_768;

const CALLS = {
  OpenProcess: { args: ["u32", "i32", "u32"], returns: "usize" },
  CloseHandle: { args: ["usize"], returns: "i32" },
  QueryFullProcessImageNameW: { args: ["usize", "u32", "ptr", "ptr"], returns: "i32" },
} as const;

let symbols: Library<typeof CALLS>["symbols"] | undefined;

function kernel32(): Library<typeof CALLS>["symbols"] {
  const { dlopen } = require("bun:ffi") as typeof import("bun:ffi");
  symbols ??= dlopen("kernel32.dll", CALLS).symbols;
  return symbols;
}

/** The path of the program that started this one, if it is still running. */
export function parentProgram(): string | undefined {
  const { OpenProcess, QueryFullProcessImageNameW, CloseHandle } = kernel32();
  const parent = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, process.ppid);
  const [path, length] = [Buffer.alloc(2 * MAX_PATH_CHARS), Uint32Array.of(MAX_PATH_CHARS)];
  const isFound = QueryFullProcessImageNameW(parent, 0, path, length);
  CloseHandle(parent);
  return isFound ? path.toString("utf16le", 0, 2 * length[0]) : undefined;
}
