// Calls the package's own executable. This is bundled into build/out/library, beside which that file lies.
import { execFile, execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { UserError } from "../../system/errors.ts";
import type { Call, Reply } from "./types.ts";

const EXECUTABLE = fileURLToPath(new URL(process.platform === "win32" ? "../tc.exe" : "../tc", import.meta.url));
const ARGS = ["library-call"];
const OPTIONS = { maxBuffer: Infinity, windowsHide: true, encoding: "utf8" } as const;

function resultOf<Result>(printed: string): Result {
  const reply: Reply<Result> = JSON.parse(printed);
  if ("result" in reply) return reply.result;
  throw reply.isUserError ? new UserError(reply.error) : new Error(reply.error);
}

export async function call<Result>(request: Call, input: string | Uint8Array = "", env = process.env): Promise<Result> {
  const running = promisify(execFile)(EXECUTABLE, ARGS, { ...OPTIONS, env });
  // If the executable ends before it has read everything, its own error says more than EPIPE.
  running.child.stdin?.on("error", () => {});
  running.child.stdin?.write(`${JSON.stringify(request)}\n`);
  running.child.stdin?.end(input);
  return resultOf((await running).stdout);
}

export function callSync<Result>(request: Call, env = process.env): Result {
  return resultOf(execFileSync(EXECUTABLE, ARGS, { ...OPTIONS, env, input: `${JSON.stringify(request)}\n` }));
}
