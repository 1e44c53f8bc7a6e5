// The calls of Windows that Bun lacks.
import type { FFIFunction, Library } from "bun:ffi";
import type { Subprocess } from "bun";

export const IS_WINDOWS = process.platform === "win32";

const PROCESS_QUERY_LIMITED_INFORMATION = 0x1000;
const MAX_PATH_CHARS = 32_768;

/** A library's functions, loaded at their first use. */
function lazily<const Calls extends Record<string, FFIFunction>>(
  path: string,
  calls: Calls,
): () => Library<Calls>["symbols"] {
  let symbols: Library<Calls>["symbols"] | undefined;
  return () => {
    symbols ??= (require("bun:ffi") as typeof import("bun:ffi")).dlopen(path, calls).symbols;
    return symbols;
  };
}

export const kernel32 = lazily("kernel32.dll", {
  OpenProcess: { args: ["u32", "i32", "u32"], returns: "usize" },
  CloseHandle: { args: ["usize"], returns: "i32" },
  QueryFullProcessImageNameW: { args: ["usize", "u32", "ptr", "ptr"], returns: "i32" },
  GetExitCodeProcess: { args: ["usize", "ptr"], returns: "i32" },
  ExitProcess: { args: ["u32"] },
  CreatePipe: { args: ["ptr", "ptr", "ptr", "u32"], returns: "i32" },
  PeekNamedPipe: { args: ["usize", "ptr", "u32", "ptr", "ptr", "ptr"], returns: "i32" },
  CreateJobObjectW: { args: ["ptr", "ptr"], returns: "usize" },
  SetInformationJobObject: { args: ["usize", "i32", "ptr", "u32"], returns: "i32" },
  AssignProcessToJobObject: { args: ["usize", "usize"], returns: "i32" },
  TerminateJobObject: { args: ["usize", "u32"], returns: "i32" },
});

/** Bun exports these two for native add-ons. They turn a handle into one of its descriptors, and back. */
export const descriptorTable = lazily(process.execPath, {
  uv_open_osfhandle: { args: ["usize"], returns: "i32" },
  uv_get_osfhandle: { args: ["i32"], returns: "usize" },
});

/** The path of the program that started this one, if it is still running. */
export function parentProgram(): string | undefined {
  const { OpenProcess, QueryFullProcessImageNameW, CloseHandle } = kernel32();
  const parent = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, process.ppid);
  const [path, length] = [Buffer.alloc(2 * MAX_PATH_CHARS), Uint32Array.of(MAX_PATH_CHARS)];
  const isFound = QueryFullProcessImageNameW(parent, 0, path, length);
  CloseHandle(parent);
  return isFound ? path.toString("utf16le", 0, 2 * length[0]) : undefined;
}

/**
 * The exit status of a child that was just started, or 128 plus the number of its signal. On Windows a status has
 * 32 bits, of which Bun keeps 8, so that 256 would read as success.
 */
export async function statusOf(child: Pick<Subprocess, "pid" | "exited">): Promise<number> {
  if (!IS_WINDOWS) return child.exited;
  const { OpenProcess, GetExitCodeProcess, CloseHandle } = kernel32();
  const handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, child.pid);
  const status = Uint32Array.of(await child.exited);
  GetExitCodeProcess(handle, status);
  CloseHandle(handle);
  return status[0];
}

/** Ends this process with the whole of such a status. */
export function exitWith(status: number): never {
  if (IS_WINDOWS && status > 255) kernel32().ExitProcess(status);
  return process.exit(status);
}
