// The second thread of a large output. build/executable.ts lists this file as an entry point.
import { type Part, storedCopy } from "./stored-copy.ts";

self.onmessage = ({ data }: MessageEvent<Part>) => postMessage(storedCopy(data));
