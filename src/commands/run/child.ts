// Starts a command as its caller would have: same arguments, environment, input, open descriptors and signals.
import { closeSync } from "node:fs";
import type { Subprocess } from "bun";
import { messageOf, orNothing, UserError } from "../../system/errors.ts";
import { launchOf } from "../../system/launch.ts";
import { openPipe, type Pipe } from "../../system/pipes.ts";
import { ignoresHangup, onSignals, SignalRelay } from "../../system/signals.ts";
import { statusOf } from "../../system/windows.ts";
import { readUntilExit } from "./pipe-reader.ts";

const STDOUT = 1;
const NOT_FOUND = 127;
const NOT_RUNNABLE = 126;

/** A command could not be started, or its output could not be delivered. `status` is the one to exit with. */
export class RunError extends UserError {
  constructor(
    message: string,
    readonly status: number,
    cause?: unknown,
  ) {
    super(message, { cause });
  }
}

export interface Start {
  cwd?: string;
  /** The caller's descriptors to pass on. List them before this process opens any of its own. */
  descriptors?: number[];
  /** The descriptor for what background processes print after the command has ended. Defaults to standard output. */
  lateOutput?: number;
  /** Hears each signal to this process, which does not end it until `close`. */
  onSignal?: () => void;
}

function spawn(argv: readonly string[], out: number | "inherit", descriptors: number[], cwd?: string): Subprocess {
  const numbers = Array.from({ length: Math.max(2, ...descriptors) - 2 }, (_, index) => index + 3);
  const extra = numbers.map((fd) => (descriptors.includes(fd) ? fd : "ignore"));
  try {
    // With no `env`, Bun passes on the very bytes that this process was started with.
    return Bun.spawn({ ...launchOf(argv, cwd), cwd, stdio: ["inherit", out, out, ...extra] });
  } catch (error) {
    const [program, ...args] = argv;
    const { code } = error as NodeJS.ErrnoException;
    // As for a shell, a script without `#!` is a shell script.
    if (code === "ENOEXEC" && Bun.which("/bin/sh"))
      return spawn(["/bin/sh", Bun.which(program) ?? program, ...args], out, descriptors, cwd);
    if (code === "ENOENT" || !program) throw new RunError(`${program}: command not found`, NOT_FOUND);
    throw new RunError(`${program}: ${code === "EACCES" ? "permission denied" : messageOf(error)}`, NOT_RUNNABLE);
  }
}

/** Leaves a process that copies the pipe to `sink` until its last writer has gone, as if that wrote there itself. */
function leaveCopier(readEnd: number, sink: number): void {
  const cat = Bun.which("cat") ?? Bun.which("/bin/cat");
  const copier = cat ? [cat] : [process.execPath, "pipe", "--raw", "--dry-run"];
  Bun.spawn(copier, { cwd: "/", detached: true, windowsHide: true, stdio: [readEnd, sink, "ignore"] }).unref();
}

export class Child {
  /** The exit status, or 128 plus the signal's number. */
  readonly status: Promise<number>;
  private readonly stopListening: () => void;
  private readonly witnessEnded: Promise<void>;
  private pipe?: Pipe;

  /** Throws a `RunError` with a shell's status if the program is missing or cannot be run. */
  constructor(
    argv: readonly string[],
    private readonly start: Start,
  ) {
    const nohup = ignoresHangup();
    const signals = new SignalRelay(nohup);
    let child: Subprocess;
    const hear = (signal: NodeJS.Signals): void => {
      signals.relay(signal, child);
      start.onSignal?.();
    };
    this.stopListening = onSignals(hear, { hangup: !nohup });
    this.pipe = openPipe();
    const writeEnd = this.pipe?.writeEnd;
    try {
      // Bun resets every signal for its children, which would undo the caller's `nohup`.
      const launcher = nohup && Bun.which("nohup") ? ["nohup"] : [];
      // Without a pipe the command must run even so, with tc's own streams.
      child = spawn([...launcher, ...argv], writeEnd ?? "inherit", start.descriptors ?? [], start.cwd);
    } catch (error) {
      this.closePipe();
      this.stopListening();
      signals.close();
      throw error;
    } finally {
      if (writeEnd !== undefined) closeSync(writeEnd);
    }
    this.status = statusOf(child);
    this.witnessEnded = this.status.then(() => signals.close());
  }

  /** Both streams, in the order written. Leaving it early closes the pipe. */
  async *output(): AsyncGenerator<Uint8Array> {
    let isHeldOpen = false;
    try {
      if (this.pipe) isHeldOpen = yield* readUntilExit(this.pipe.readEnd, this.status);
    } finally {
      if (!isHeldOpen) this.closePipe();
    }
  }

  /** Whether a background process still held the pipe when `output` ended. */
  get hasLateOutput(): boolean {
    return this.pipe !== undefined;
  }

  /** Call it after the output has been written, so that late output follows it. */
  async close(): Promise<void> {
    const { readEnd } = this.pipe ?? {};
    if (readEnd !== undefined) orNothing(() => leaveCopier(readEnd, this.start.lateOutput ?? STDOUT));
    this.closePipe();
    await this.witnessEnded;
    this.stopListening();
  }

  private closePipe(): void {
    if (this.pipe) closeSync(this.pipe.readEnd);
    this.pipe = undefined;
  }
}
