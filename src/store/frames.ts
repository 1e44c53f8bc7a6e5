// The format of a stored output. `zstd -d` reads it, since tc's own fields are in skippable frames:
// a label, then for each part of about a megabyte its length and checksum, then its zstd frame.
import { readSync, writeSync } from "node:fs";

const SKIPPABLE = 0x184d2a50;
const FORMAT_VERSION = 1;
export const LABEL_BYTES = 32;
const PREFIX_BYTES = 20;
/** Masks can make a part longer than it came, but never this long. */
const LONGEST_FRAME = 16 << 20;

export interface Label {
  /** 16 hex digits, of which an id is the start. */
  hash: string;
  frameCount: number;
  maskedSecrets: number;
}

export class DamagedFile extends Error {}

export const bufferOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

function skippable(length: number): Buffer {
  const bytes = Buffer.alloc(length);
  bytes.writeUInt32LE(SKIPPABLE, 0);
  bytes.writeUInt32LE(length - 8, 4);
  return bytes;
}

function readAt(fd: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  if (readSync(fd, bytes, 0, length, position) < length) throw new DamagedFile();
  return bytes;
}

export function writeAt(fd: number, position: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; ) done += writeSync(fd, bytes, done, bytes.length - done, position + done);
}

export function encodeLabel({ hash, frameCount, maskedSecrets }: Label): Buffer {
  const bytes = skippable(LABEL_BYTES);
  bytes.writeUInt32LE(FORMAT_VERSION, 8);
  bytes.write(hash, 12, "hex");
  bytes.writeUInt32LE(frameCount, 20);
  bytes.writeUInt32LE(maskedSecrets, 24);
  bytes.writeUInt32LE(Bun.hash.xxHash32(bytes.subarray(0, 28)), 28);
  return bytes;
}

export function readLabel(fd: number): Label {
  const bytes = readAt(fd, 0, LABEL_BYTES);
  const label = {
    hash: bytes.toString("hex", 12, 20),
    frameCount: bytes.readUInt32LE(20),
    maskedSecrets: bytes.readUInt32LE(24),
  };
  if (!encodeLabel(label).equals(bytes)) throw new DamagedFile();
  return label;
}

/** What goes before a zstd frame. */
export function framePrefix(compressed: Uint8Array): Buffer {
  const prefix = skippable(PREFIX_BYTES);
  prefix.writeUInt32LE(compressed.length, 8);
  prefix.writeBigUInt64LE(Bun.hash.xxHash3(compressed), 12);
  return prefix;
}

/** The part at `position`, checked and decompressed, and the position of the next. */
export function readFrame(fd: number, position: number): { bytes: Buffer; next: number } {
  const prefix = readAt(fd, position, PREFIX_BYTES);
  const length = prefix.readUInt32LE(8);
  if (length > LONGEST_FRAME) throw new DamagedFile();
  const compressed = readAt(fd, position + PREFIX_BYTES, length);
  if (Bun.hash.xxHash3(compressed) !== prefix.readBigUInt64LE(12)) throw new DamagedFile();
  return { bytes: Bun.zstdDecompressSync(compressed), next: position + PREFIX_BYTES + length };
}
