import { closeSync, openSync, readSync, statSync } from "node:fs";
import { orNothing } from "../../system/errors.ts";

/** Most calls find their row in the short tail, and reading the long one would cost them half a millisecond. */
const TAIL_BYTES = [16 << 10, 512 << 10];

/** The bytes of a file between two offsets. One below zero counts as zero. */
export function bytesOf(path: string, from: number, to: number): Buffer {
  const [fd, start] = [openSync(path, "r"), Math.max(0, from)];
  try {
    const bytes = Buffer.allocUnsafe(to - start);
    return bytes.subarray(0, readSync(fd, bytes, 0, bytes.length, start));
  } finally {
    closeSync(fd);
  }
}

/** The last rows of a JSON Lines transcript that hold `needle`, newest first. A missing file has none. */
export function* latestRows<Row>(path: string | undefined, needle: string): Generator<Row> {
  const size = (path && orNothing(() => statSync(path).size)) || 0;
  let unread = size;
  for (const tailBytes of TAIL_BYTES) {
    const from = Math.max(0, size - tailBytes);
    const tail = path && unread > 0 ? orNothing(() => bytesOf(path, from, unread)) : undefined;
    if (!tail) return;
    // The first row is cut, unless the file starts here. The longer tail has all of it.
    const firstRow = from ? tail.indexOf("\n") + 1 || tail.length : 0;
    for (let end = tail.length; end > firstRow; ) {
      const found = tail.lastIndexOf(needle, end - 1);
      if (found < firstRow) break;
      const lineEnd = tail.indexOf("\n", found);
      end = tail.lastIndexOf("\n", found) + 1;
      // The last row may be half written.
      const row = orNothing(() => JSON.parse(tail.toString("utf8", end, lineEnd < 0 ? undefined : lineEnd)));
      if (row) yield row;
    }
    unread = from + firstRow;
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
