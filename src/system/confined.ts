// Runs a program that the user did not type, such as a plugin, within limits. It is no sandbox: the
// program can still read and write what the user can.
import { closeSync } from "node:fs";
import type { Subprocess } from "bun";
import { UserError } from "./errors.ts";
import { launchOf } from "./launch.ts";
import { openPipe, type Pipe } from "./pipes.ts";
import { groupOf, OWN_GROUP, type ProcessLimits } from "./process-group.ts";
import { IS_WINDOWS, statusOf } from "./windows.ts";

export interface Confinement extends ProcessLimits {
  timeoutMs: number;
  /** The size of each file written. Windows has no such limit. */
  fileMb?: number;
  /** The program is killed once it has printed more. */
  maxOutputBytes?: number;
  cwd?: string;
  /** Names of variables to pass on, beside the harmless ones. */
  passEnv?: readonly string[];
  /** Variables to set. */
  env?: Readonly<Record<string, string>>;
  input?: string | Uint8Array;
  /** Join standard error to standard output, in the order written. */
  mergeStderr?: boolean;
  /** Takes standard output as it comes, which is then not collected. */
  onOutput?: (chunk: Uint8Array) => void;
  signal?: AbortSignal;
}

export interface ConfinedResult {
  /** As a shell gives it: 128 plus the number of the signal that ended the program. */
  exitCode: number;
  signal?: string;
  /** Why tc killed the program, if it did. */
  killed?: "timeout" | "output" | "aborted";
  stdout: Buffer;
  stderr: Buffer;
}

const HARMLESS_VARIABLES = /^(?:PATH|HOME|USER|LOGNAME|SHELL|TMPDIR|TZ|TERM|LANG|LANGUAGE|LC_\w+)$/;
/** Windows programs find the system, their own folders and each other through these. */
const HARMLESS_ON_WINDOWS =
  /^(?:PATH(?:EXT)?|COMSPEC|OS|WINDIR|SYSTEM(?:ROOT|DRIVE)|TE?MP|USER(?:NAME|PROFILE)|HOME(?:DRIVE|PATH)|(?:LOCAL)?APPDATA|PROGRAM(?:DATA|FILES.*|W6432)|PROCESSOR_ARCHITECTURE|NUMBER_OF_PROCESSORS)$/i;
const DEFAULT_MAX_OUTPUT_BYTES = 256 << 20;
/** How long to wait for the end of a pipe that a process outside the group may hold open. */
const DRAIN_MS = 200;

function environment({ passEnv = [], env }: Confinement): Record<string, string | undefined> {
  const passed = Object.entries(process.env).filter(
    ([name]) =>
      HARMLESS_VARIABLES.test(name) || (IS_WINDOWS && HARMLESS_ON_WINDOWS.test(name)) || passEnv.includes(name),
  );
  return { ...Object.fromEntries(passed), ...env };
}

/** Sets the limits and becomes the program. A limit that is already lower stays. */
function launcher({ timeoutMs, memoryMb, cpuSeconds, fileMb, mergeStderr }: Confinement): string {
  // The limit on data, unlike that on address space, lets runtimes reserve the gigabytes that they never touch.
  const limits = { c: 0, d: memoryMb && memoryMb * 1024, t: cpuSeconds, f: fileMb && fileMb * 2048 };
  const steps = Object.entries(limits).flatMap(([name, value]) =>
    value === undefined ? [] : `ulimit -${name} ${Math.ceil(value)} 2>/dev/null`,
  );
  // Holds the time limit even if tc is killed first. It is forked twice so that the program has no child to wait for.
  const watchdog = `( (command -p sleep ${Math.ceil(timeoutMs / 1000) + 1} && kill -KILL -$$) >/dev/null 2>&1 & )`;
  return [watchdog, ...steps, `exec "$@"${mergeStderr ? " 2>&1" : ""}`].join("; ");
}

/** The child, and the streams that hold its output and its errors. */
function start(
  argv: readonly string[],
  limits: Confinement,
  pipe?: Pipe,
): [Subprocess, ...ReadableStream<Uint8Array>[]] {
  const { cwd, input } = limits;
  const stdin = input?.length ? Buffer.from(input) : "ignore";
  const launch = IS_WINDOWS ? launchOf(argv, cwd) : { cmd: ["/bin/sh", "-c", launcher(limits), "tc", ...argv] };
  const options = { ...launch, ...OWN_GROUP, cwd, env: environment(limits), stdin } as const;
  if (!pipe) {
    const child = Bun.spawn({ ...options, stdout: "pipe", stderr: "pipe" });
    return [child, child.stdout, child.stderr];
  }
  try {
    const child = Bun.spawn({ ...options, stdout: pipe.writeEnd, stderr: pipe.writeEnd });
    return [child, Bun.file(pipe.readEnd).stream(), new Blob().stream()];
  } finally {
    closeSync(pipe.writeEnd);
  }
}

/**
 * Runs `argv` in a process group of its own, with a filtered environment and the given limits. The
 * whole group is killed when the program ends, breaks a limit, or tc exits.
 */
export async function runConfined(argv: readonly string[], limits: Confinement): Promise<ConfinedResult> {
  if (argv.length === 0) throw new UserError("there is no program to run.");
  limits.signal?.throwIfAborted();
  // With no shell to join the two streams, they get one pipe.
  const pipe = IS_WINDOWS && limits.mergeStderr ? openPipe() : undefined;
  try {
    return await supervise(limits, ...start(argv, limits, pipe));
  } finally {
    if (pipe) closeSync(pipe.readEnd);
  }
}

async function supervise(
  limits: Confinement,
  child: Subprocess,
  ...streams: ReadableStream<Uint8Array>[]
): Promise<ConfinedResult> {
  const group = groupOf(child, limits);
  const killGroup = (): void => group.close();
  let killed: ConfinedResult["killed"];
  const stop = (why: typeof killed): void => {
    killed ??= why;
    killGroup();
  };
  const abort = (): void => stop("aborted");
  const timer = setTimeout(() => stop("timeout"), limits.timeoutMs);
  limits.signal?.addEventListener("abort", abort);
  process.on("exit", killGroup);

  let room = limits.maxOutputBytes ?? DEFAULT_MAX_OUTPUT_BYTES;
  const readers = streams.map((stream) => stream.getReader());
  const collect = async (reader: (typeof readers)[number], take?: Confinement["onOutput"]): Promise<Buffer> => {
    const chunks: Uint8Array[] = [];
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      const chunk = next.value.subarray(0, room);
      room -= chunk.length;
      if (take) take(chunk);
      else chunks.push(chunk);
      if (chunk.length < next.value.length) {
        stop("output");
        break;
      }
    }
    return Buffer.concat(chunks);
  };
  let drain: Timer | undefined;
  const exited = statusOf(child).finally(() => {
    clearTimeout(timer);
    killGroup();
    drain = setTimeout(() => Promise.allSettled(readers.map((reader) => reader.cancel())), DRAIN_MS);
  });
  try {
    const [exitCode, stdout, stderr] = await Promise.all([
      exited,
      collect(readers[0], limits.onOutput),
      collect(readers[1]),
    ]);
    return { exitCode, signal: child.signalCode?.toString(), killed, stdout, stderr };
  } catch (error) {
    killGroup();
    throw error;
  } finally {
    clearTimeout(drain);
    limits.signal?.removeEventListener("abort", abort);
    process.off("exit", killGroup);
  }
}
