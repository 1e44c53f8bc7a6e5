/**
 * Runs commands. `runCommand` stands in for the caller's own run of one: the command gets this process's
 * environment, input and signals, and only what it prints is changed. allowed.ts is for programs that a
 * model chose.
 */
import { Compressor, type Late } from "../../compress/compressor.ts";
import { planFor } from "../../compress/plan.ts";
import type { CompressOptions, CompressReport } from "../../compress/types.ts";
import { loadSettings } from "../../config/settings.ts";
import { messageOf } from "../../system/errors.ts";
import { shellWord } from "../../system/shell.ts";
import { onSignals } from "../../system/signals.ts";
import { Child, RunError, type Start } from "./child.ts";
import { DEFAULT_PACE, type Pace, Pacing } from "./pacing.ts";
import { readUntilStopped } from "./pipe-reader.ts";
import { Progress } from "./progress.ts";
import type { Skipping } from "./skip/index.ts";

export { RunError };

type Write = (bytes: Uint8Array) => void;

export interface RunOptions extends CompressOptions, Pick<Start, "descriptors" | "lateOutput"> {
  /** When to hand over the output of a command that is still running, or false for only at its end. */
  partials?: Pace | false;
}

export interface RunReport extends CompressReport {
  /** As a shell gives it: 128 plus the number of the signal that ended the command. */
  exitCode: number;
  /** Set if the command was skipped, and its last output used. */
  cached?: true;
}

/** Digests an output that is still coming, in parts if it takes long. */
class LiveDigest {
  private pacing?: Pacing;

  constructor(
    private readonly write: Write,
    private readonly options: RunOptions,
  ) {}

  /** After a signal, the caller may not wait long for what has come. */
  hurry(): void {
    this.pacing?.hurry();
  }

  async consume(output: AsyncIterable<Uint8Array>, late?: () => Late): Promise<CompressReport> {
    const { partials = DEFAULT_PACE, ...options } = this.options;
    const progress = new Progress();
    try {
      const chunks = progress.around(output);
      const compressor = new Compressor(await planFor(options), (bytes) => {
        progress.clear();
        this.write(bytes);
      });
      if (partials) this.pacing = new Pacing(partials, (end) => compressor.handOver(end));
      return await compressor.consume(this.pacing?.around(chunks) ?? chunks, late);
    } finally {
      progress.stop();
    }
  }
}

async function skippingOf(argv: readonly string[], options: RunOptions): Promise<Skipping | undefined> {
  // Faults in the settings are reported once, by the plan.
  const settings = loadSettings(options.cwd || undefined, () => {});
  if (!settings.skip_reruns.length) return undefined;
  return (await import("./skip/index.ts")).Skipping.of(argv, options, settings);
}

/**
 * Runs `argv` and gives `write` the digest of both its streams. Throws a `RunError`, with the status to exit with,
 * if the program cannot be started or if `write` throws.
 */
export async function runCommand(argv: readonly string[], write: Write, given: RunOptions = {}): Promise<RunReport> {
  const options = { ...given, command: given.command || argv.map(shellWord).join(" ") };
  let skipping = await skippingOf(argv, options);
  const cached = await skipping?.replay(write, options);
  if (cached) return cached;

  const digest = new LiveDigest(write, options);
  const onSignal = (): void => {
    skipping = undefined;
    digest.hurry();
  };
  const child = new Child(argv, { ...options, onSignal });
  let exitCode = 0;
  async function* untilExit(): AsyncGenerator<Uint8Array> {
    for await (const chunk of child.output()) {
      skipping?.watch(chunk);
      yield chunk;
    }
    exitCode = await child.status;
  }
  try {
    const report = await digest.consume(untilExit(), () => ({ exitCode }));
    // Output that is still to come would be missing from a replay.
    if (!child.hasLateOutput) await skipping?.remember(exitCode);
    return { ...report, exitCode };
  } catch (error) {
    throw new RunError(messageOf(error), await child.status, error);
  } finally {
    await child.close();
  }
}

/**
 * Digests a pipe that another process writes to, and closes it. A signal ends the reading, not this process, so
 * that what came is handed over; the report then names it.
 */
export async function digestPipe(
  fd: number,
  write: Write,
  options: RunOptions = {},
): Promise<CompressReport & { signal?: NodeJS.Signals }> {
  const digest = new LiveDigest(write, options);
  const stopped = Promise.withResolvers<void>();
  let signal: NodeJS.Signals | undefined;
  const interrupt = (received: NodeJS.Signals): void => {
    signal = received;
    stopped.resolve();
    digest.hurry();
  };
  // A hangup keeps its effect, which under `nohup` is none.
  const stopListening = onSignals(interrupt, { hangup: false });
  try {
    return { ...(await digest.consume(readUntilStopped(fd, stopped.promise))), signal };
  } finally {
    stopListening();
  }
}
