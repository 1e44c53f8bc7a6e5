// The work that two threads share. A job has numbered parts, and each thread claims the next until none is left.
import { type BuiltSegment, buildSegment } from "./segment.ts";
import { STAMP_FIELDS, stampOf } from "./stamps.ts";

/** Paths travel joined by this, since one string is copied to a thread much faster than many. */
export const SEPARATOR = "\0";

export const JOBS = {
  stamp({ root }: Task, paths: string[]): Float64Array {
    const stamps = new Float64Array(paths.length * STAMP_FIELDS);
    for (let index = 0; index < paths.length; index++) stamps.set(stampOf(root + paths[index]), index * STAMP_FIELDS);
    return stamps;
  },
  index: ({ root, isCached }: Task, paths: string[]): BuiltSegment => buildSegment(root, paths, isCached),
};

export type Job = keyof typeof JOBS;

export interface Task {
  job: Job;
  root: string;
  isCached: boolean;
  /** Each part's paths. */
  parts: string[];
  /** The next part to claim, in shared memory. */
  next: Int32Array;
}

export const doPart = (task: Task, part: number): unknown => JOBS[task.job](task, task.parts[part].split(SEPARATOR));

/** The results of the parts that this thread gets to do. */
export function doParts(task: Task, onPart?: (part: number) => void): Map<number, unknown> {
  const results = new Map<number, unknown>();
  for (let part = Atomics.add(task.next, 0, 1); part < task.parts.length; part = Atomics.add(task.next, 0, 1)) {
    onPart?.(part);
    results.set(part, doPart(task, part));
  }
  return results;
}
