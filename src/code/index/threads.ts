// Runs a job on two cores. If the second thread is slow to start, or fails, the first does its share too.
import { orNothing } from "../../system/errors.ts";
import { doPart, doParts, type JOBS, type Job, type Task } from "./jobs.ts";

/** Starting a thread takes about as long as this many parts of the lighter job. */
const LEAST_PARTS: Record<Job, number> = { stamp: 8, index: 2 };

function startWorker(task: Task): { worker: Worker; results: Promise<Map<number, unknown>> } {
  const entry = Bun.isStandaloneExecutable ? "./code/index/worker.ts" : new URL("./worker.ts", import.meta.url).href;
  const worker = new Worker(entry);
  const results = new Promise<Map<number, unknown>>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve(new Map());
  });
  worker.postMessage(task);
  return { worker, results };
}

/** Starts the job in the background. The function that is returned joins in, and gives each part's result. */
export function startJob<Name extends Job>(
  request: Omit<Task, "next"> & { job: Name },
): (onPart?: (part: number) => void) => Promise<ReturnType<(typeof JOBS)[Name]>[]> {
  const task = { ...request, next: new Int32Array(new SharedArrayBuffer(4)) };
  const isShared = task.parts.length >= LEAST_PARTS[task.job] && navigator.hardwareConcurrency > 1;
  const second = isShared ? orNothing(() => startWorker(task)) : undefined;
  return async (onPart) => {
    const own = doParts(task, onPart);
    const others = own.size < task.parts.length ? await second?.results : undefined;
    second?.worker.terminate();
    const results = task.parts.map((_, part) => own.get(part) ?? others?.get(part) ?? doPart(task, part));
    return results as ReturnType<(typeof JOBS)[Name]>[];
  };
}
