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
import { type Child, RunError, type Start, startChild } from "./child.ts";
import { ignoresHangup } from "./libc.ts";
import { DEFAULT_PACE, type Pace, Pacing } from "./pacing.ts";
import { readUntilExit } from "./pipe-reader.ts";
import { Progress } from "./progress.ts";
import { cameFromKeyboard, onSignals } from "./signals.ts";
import type { Skipping } from "./skip/index.ts";

export { RunError };

type Write = (bytes: Uint8Array) => void;

interface Source {
  /** Called once signals are being listened for, so that none is missed. */
  open(): AsyncIterable<Uint8Array>;
  interrupt(signal: NodeJS.Signals): void;
  /** Whether a hangup goes to `interrupt` too, or keeps its effect, which under `nohup` is none. */
  hearsHangup: boolean;
  late?: () => Late;
}

export interface RunOptions extends CompressOptions, Pick<Start, "passesDescriptors"> {
  /** When to hand over the output of a command that is still running, or false for only at its end. */
  partials?: Pace | false;
}

export interface RunReport extends CompressReport {
  /** As a shell gives it: 128 plus the number of the signal that ended the command. */
  exitCode: number;
  /** Set if the command was skipped, and its last output used. */
  cached?: true;
}

/** Digests an output that is still coming, in parts if it takes long. `interrupt` gets this process's signals. */
async function attend(
  { open, interrupt, hearsHangup, late }: Source,
  write: Write,
  { partials = DEFAULT_PACE, ...options }: RunOptions,
): Promise<CompressReport> {
  let pacing: Pacing | undefined;
  const stopListening = onSignals(
    (signal) => {
      interrupt(signal);
      pacing?.hurry();
    },
    { hangup: hearsHangup },
  );
  const progress = new Progress();
  try {
    const chunks = progress.around(open());
    const compressor = new Compressor(await planFor(options), (bytes) => {
      progress.clear();
      write(bytes);
    });
    if (partials) pacing = new Pacing(partials, (end) => compressor.handOver(end));
    return await compressor.consume(pacing?.around(chunks) ?? chunks, late);
  } finally {
    progress.stop();
    stopListening();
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

  const nohup = ignoresHangup();
  let child: Child | undefined;
  let exitCode = 0;
  async function* untilExit({ output, status }: Child): AsyncGenerator<Uint8Array> {
    for await (const chunk of output) {
      skipping?.watch(chunk);
      yield chunk;
    }
    exitCode = await status;
  }
  const source: Source = {
    open() {
      child = startChild(argv, { ...options, nohup });
      return untilExit(child);
    },
    interrupt(signal) {
      skipping = undefined;
      if (!cameFromKeyboard(signal)) child?.kill(signal);
    },
    hearsHangup: !nohup,
    late: () => ({ exitCode }),
  };
  try {
    const report = await attend(source, write, options);
    await skipping?.remember(exitCode);
    return { ...report, exitCode };
  } catch (error) {
    throw child ? new RunError(messageOf(error), await child.status, error) : error;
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
  const stopped = Promise.withResolvers<void>();
  let signal: NodeJS.Signals | undefined;
  const interrupt = (received: NodeJS.Signals): void => {
    signal = received;
    stopped.resolve();
  };
  const report = await attend(
    { open: () => readUntilExit(fd, stopped.promise), interrupt, hearsHangup: false },
    write,
    options,
  );
  return { ...report, signal };
}
