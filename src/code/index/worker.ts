// The second thread. build/executable.ts lists this file as an entry point.
import { doParts, type Task } from "./jobs.ts";

self.onmessage = ({ data }: MessageEvent<Task>) => postMessage(doParts(data));
