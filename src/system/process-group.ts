// A program together with all that it starts: a process group on Linux and macOS, and a job on Windows.
import type { Subprocess } from "bun";
import { orNothing } from "./errors.ts";
import { IS_WINDOWS, kernel32 } from "./windows.ts";

const PROCESS_SET_QUOTA_AND_TERMINATE = 0x101;
const EXTENDED_LIMIT_INFORMATION = { id: 9, bytes: 144, userTimeAt: 0, flagsAt: 16, memoryAt: 112 };
const LIMIT = { userTime: 0x2, memory: 0x100, killOnClose: 0x2000 };
const TICKS_PER_SECOND = 1e7;
const KILLED_STATUS = 137;

/** For `Bun.spawn`. On Windows, `detached` would give each console program that the child starts a window. */
export const OWN_GROUP = { detached: !IS_WINDOWS, windowsHide: true };

export interface ProcessLimits {
  /** Writable memory of each process. Linux and Windows enforce it; macOS does not. */
  memoryMb?: number;
  /** Processor time of each process. */
  cpuSeconds?: number;
}

export interface ProcessGroup {
  /** On Windows, every signal kills. */
  signal(signal: NodeJS.Signals): void;
  /** Kills what is left of the group. */
  close(): void;
}

/** Windows kills the job's processes when its handle is closed, so also when tc itself is killed. */
function jobOf(pid: number, { memoryMb = 0, cpuSeconds = 0 }: ProcessLimits): ProcessGroup {
  const calls = kernel32();
  const { id, bytes, userTimeAt, flagsAt, memoryAt } = EXTENDED_LIMIT_INFORMATION;
  const limits = Buffer.alloc(bytes);
  limits.writeBigUInt64LE(BigInt(Math.ceil(cpuSeconds * TICKS_PER_SECOND)), userTimeAt);
  limits.writeBigUInt64LE(BigInt(memoryMb * 2 ** 20), memoryAt);
  limits.writeUInt32LE(LIMIT.killOnClose | (cpuSeconds && LIMIT.userTime) | (memoryMb && LIMIT.memory), flagsAt);

  let job: bigint | undefined = calls.CreateJobObjectW(null, null);
  calls.SetInformationJobObject(job, id, limits, bytes);
  const member = calls.OpenProcess(PROCESS_SET_QUOTA_AND_TERMINATE, 0, pid);
  calls.AssignProcessToJobObject(job, member);
  calls.CloseHandle(member);
  return {
    signal: () => job && calls.TerminateJobObject(job, KILLED_STATUS),
    close() {
      this.signal("SIGKILL");
      if (job) calls.CloseHandle(job);
      job = undefined;
    },
  };
}

/** The group of a child that was just started with `OWN_GROUP`. Only Windows sets limits from the outside. */
export function groupOf({ pid }: Pick<Subprocess, "pid">, windowsLimits: ProcessLimits = {}): ProcessGroup {
  if (IS_WINDOWS) return jobOf(pid, windowsLimits);
  // It fails once the group is empty.
  const signal = (name: NodeJS.Signals): unknown => orNothing(() => process.kill(-pid, name));
  return { signal, close: () => signal("SIGKILL") };
}
