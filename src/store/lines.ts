import { utf16Transcoder } from "../digest/encoding.ts";

const NEWLINE = 10;

/** Regroups parts, as UTF-8, so that each ends where a line does, unless that line spans over `mostParts`. */
export function* wholeLines(parts: Iterable<Uint8Array>, mostParts = Infinity): Generator<Buffer> {
  let unfinished: Uint8Array[] = [];
  let transcode: ((part: Uint8Array) => Uint8Array) | undefined;
  for (const stored of parts) {
    transcode ??= utf16Transcoder(stored) ?? ((same) => same);
    const part = transcode(stored);
    const end = part.lastIndexOf(NEWLINE) + 1;
    if (end) {
      yield Buffer.concat([...unfinished, part.subarray(0, end)]);
      unfinished = [];
    }
    if (end < part.length) unfinished.push(part.subarray(end));
    if (unfinished.length > mostParts) yield Buffer.concat(unfinished.splice(0));
  }
  if (unfinished.length) yield Buffer.concat(unfinished);
}

/** Passes up to `most` lines: how many there were, and where the next one starts. */
export function passLines(lines: Buffer, most: number): { count: number; end: number } {
  let [count, end] = [0, 0];
  for (; count < most && end < lines.length; count++) end = lines.indexOf(NEWLINE, end) + 1 || lines.length;
  return { count, end };
}
