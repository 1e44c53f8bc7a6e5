import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { orNothing } from "../../system/errors.ts";

const TAIL_BYTES = 512 << 10;

function tailOf(path: string): Buffer {
  const fd = openSync(path, "r");
  try {
    const { size } = fstatSync(fd);
    const tail = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    return tail.subarray(0, readSync(fd, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(fd);
  }
}

/** The last rows of a JSON Lines transcript that hold `needle`, newest first. A missing file has none. */
export function* latestRows<Row>(path: string | undefined, needle: string): Generator<Row> {
  const tail = path ? orNothing(() => tailOf(path)) : undefined;
  for (let end = tail?.length ?? 0; tail && end > 0; ) {
    const found = tail.lastIndexOf(needle, end - 1);
    if (found < 0) return;
    const start = tail.lastIndexOf("\n", found) + 1;
    const lineEnd = tail.indexOf("\n", found);
    // The first row may be cut, and the last half written.
    const row = orNothing(() => JSON.parse(tail.toString("utf8", start, lineEnd < 0 ? undefined : lineEnd)));
    if (row) yield row;
    end = start;
  }
}

/** A transcript is written beside the hook, and may be a moment behind. */
const WAITS_MS = [0, 5, 20, 75];

/** What `find` finds in a transcript, once it is there. */
export function onceWritten<Found>(find: () => Found | undefined): Found | undefined {
  for (const wait of WAITS_MS) {
    if (wait) Bun.sleepSync(wait);
    const found = find();
    if (found) return found;
  }
}
