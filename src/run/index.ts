/**
 * Runs commands. `runCommand` stands in for the caller's own run of one: the command gets this process's
 * environment, input and signals, and only what it prints is changed. confined.ts is for programs that the user
 * did not type.
 */
import { Compressor } from "../compress/compressor.ts";
import { planFor } from "../compress/plan.ts";
import { shellWord } from "../compress/program-name.ts";
import type { CompressOptions, CompressReport } from "../compress/types.ts";
import { messageOf } from "../errors.ts";
import { RunError, startChild } from "./child.ts";
import { DEFAULT_PACE, type Pace, Pacing } from "./pacing.ts";
import { Progress } from "./progress.ts";
import { forwardSignals } from "./signals.ts";

export { RunError };

export interface RunOptions extends Omit<CompressOptions, "exitCode"> {
  /** When to hand over the output of a command that is still running, or false for only at its end. */
  instalments?: Pace | false;
}

export interface RunReport extends CompressReport {
  /** As a shell gives it: 128 plus the number of the signal that ended the command. */
  exitCode: number;
}

/** The command that runs a script: in the user's shell if that is bash or zsh, else in bash, else in sh. */
export function shellCommand(script: string): string[] {
  const own = process.env.SHELL ?? "";
  return [(/\/(?:ba|z)sh$/.test(own) && Bun.which(own)) || Bun.which("bash") || "/bin/sh", "-c", script];
}

/**
 * Runs `argv` and gives `write` the digest of both its streams. Throws a `RunError`, with the status to exit with,
 * if the program cannot be started or if `write` throws.
 */
export async function runCommand(
  argv: readonly string[],
  write: (bytes: Uint8Array) => void,
  { instalments = DEFAULT_PACE, ...options }: RunOptions = {},
): Promise<RunReport> {
  const child = startChild(argv, options.cwd);
  let pacing: Pacing | undefined;
  const stopForwarding = forwardSignals(child.kill, () => pacing?.hurry());
  const progress = new Progress();
  let exitCode = 0;
  async function* output(): AsyncGenerator<Uint8Array> {
    for await (const chunk of child.output) {
      progress.note(chunk);
      yield chunk;
    }
    exitCode = await child.status;
  }
  try {
    const plan = await planFor({ ...options, command: options.command || argv.map(shellWord).join(" ") });
    const compressor = new Compressor(plan, (bytes) => {
      progress.clear();
      write(bytes);
    });
    if (instalments) pacing = new Pacing(instalments, (end) => compressor.handOver(end));
    const report = await compressor.consume(pacing?.around(output()) ?? output(), () => ({ exitCode }));
    return { ...report, exitCode };
  } catch (error) {
    throw new RunError(messageOf(error), await child.status, error);
  } finally {
    progress.stop();
    stopForwarding();
  }
}
