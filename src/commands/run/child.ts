// Starts a command as its caller would have: same arguments, environment, input and open descriptors.
import { closeSync, fstatSync } from "node:fs";
import type { Subprocess } from "bun";
import { messageOf, UserError } from "../../system/errors.ts";
import { extraDescriptors, openPipe } from "./libc.ts";
import { readUntilExit } from "./pipe-reader.ts";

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

export interface Child {
  /** Both streams, in the order written. Leaving it early closes the pipe. */
  output: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  /** The exit status, or 128 plus the signal's number. */
  status: Promise<number>;
  kill(signal: NodeJS.Signals): void;
}

export interface Start {
  cwd?: string;
  nohup: boolean;
  /** Pass on every open descriptor. That is right only where this process opened none of its own. */
  passesDescriptors?: boolean;
}

function spawn(argv: readonly string[], out: number | "inherit", descriptors: number[], cwd?: string): Subprocess {
  const numbers = Array.from({ length: Math.max(2, ...descriptors) - 2 }, (_, index) => index + 3);
  const extra = numbers.map((fd) => (descriptors.includes(fd) ? fd : "ignore"));
  try {
    // With no `env`, Bun passes on the very bytes that this process was started with.
    return Bun.spawn([...argv], { cwd, stdio: ["inherit", out, out, ...extra] });
  } catch (error) {
    const [program, ...args] = argv;
    const { code } = error as NodeJS.ErrnoException;
    // As for a shell, a script without `#!` is a shell script.
    if (code === "ENOEXEC") return spawn(["/bin/sh", Bun.which(program) ?? program, ...args], out, descriptors, cwd);
    if (code === "ENOENT" || !program) throw new RunError(`${program}: command not found`, NOT_FOUND);
    throw new RunError(`${program}: ${code === "EACCES" ? "permission denied" : messageOf(error)}`, NOT_RUNNABLE);
  }
}

/**
 * Without a reader, a server that was left running would die of its next line, so `cat` takes over until it ends.
 * A caller who reads tc through a pipe would wait for `cat` too; there, the late output is dropped.
 */
function leaveReader(readEnd: number): void {
  const ownOutput = fstatSync(1);
  const sink = ownOutput.isFile() || ownOutput.isCharacterDevice() ? "inherit" : "ignore";
  const cat = Bun.which("cat") ?? Bun.which("/bin/cat");
  if (cat) Bun.spawn([cat], { cwd: "/", detached: true, stdio: [readEnd, sink, "ignore"] }).unref();
}

function childOf(child: Subprocess, output: Child["output"]): Child {
  return { output, status: child.exited, kill: (signal) => child.kill(signal) };
}

/** Throws a `RunError` with a shell's status if the program is missing or cannot be run. */
export function startChild(argv: readonly string[], { cwd, nohup, passesDescriptors }: Start): Child {
  const descriptors = passesDescriptors ? extraDescriptors() : [];
  const pipe = openPipe();
  // The command must run even so, with tc's own streams.
  if (!pipe) return childOf(spawn(argv, "inherit", descriptors, cwd), []);
  try {
    // Bun resets every signal for its children, which would undo the caller's `nohup`.
    const launcher = nohup && Bun.which("nohup") ? ["nohup"] : [];
    const child = spawn([...launcher, ...argv], pipe.writeEnd, descriptors, cwd);
    return childOf(
      child,
      readUntilExit(pipe.readEnd, child.exited, () => leaveReader(pipe.readEnd)),
    );
  } catch (error) {
    closeSync(pipe.readEnd);
    throw error;
  } finally {
    closeSync(pipe.writeEnd);
  }
}
