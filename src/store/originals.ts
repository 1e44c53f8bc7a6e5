// Stored outputs by id: outputs/7f/7f3a91c2.zst.
import { closeSync, existsSync, openSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../system/errors.ts";
import { storeFolders } from "../system/files.ts";
import { DamagedFile, LABEL_BYTES, type Label, readFrame, readLabel } from "./frames.ts";

export const OUTPUTS = "outputs";
const SHORTEST_ID = 8;

export function pathOf(folder: string, id: string, extension = "zst"): string {
  return join(folder, OUTPUTS, id.slice(0, 2), `${id}.${extension}`);
}

/** Starts a file's age again. Returns whether it could. */
export function touch(path: string): boolean {
  // A first `Date` or a thrown error would each cost more than all of this.
  const now = Date.now() / 1000;
  try {
    if (!existsSync(path)) return false;
    utimesSync(path, now, now);
    return true;
  } catch {
    return false;
  }
}

/** The files that are stored under this id. */
export function copiesOf(id: string, folders = storeFolders()): string[] {
  return folders.map((folder) => pathOf(folder, id)).filter((path) => existsSync(path));
}

/** The file's label, or nothing if the file is damaged or has just been pruned. */
function labelOf(path: string): Label | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    return readLabel(fd);
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** The shortest start of the hash that names no other output. */
export function idFor(hash: string): string {
  const folders = storeFolders();
  for (let length = SHORTEST_ID; length < hash.length; length += 2) {
    const id = hash.slice(0, length);
    if (copiesOf(id, folders).every((path) => (labelOf(path)?.hash ?? hash) === hash)) return id;
  }
  return hash;
}

export interface Original {
  maskedSecrets: number;
  /** The stored bytes, in parts of about a megabyte. */
  parts(): Generator<Buffer>;
}

export class DamagedOutput extends UserError {
  constructor(id: string) {
    super(`The stored output ${id} is damaged. Run its command again to replace it.`);
  }
}

function* partsOf(path: string, id: string): Generator<Buffer> {
  const fd = openSync(path, "r");
  try {
    for (let left = readLabel(fd).frameCount, position = LABEL_BYTES; left > 0; left--) {
      const { bytes, next } = readFrame(fd, position);
      yield bytes;
      position = next;
    }
  } catch (error) {
    throw error instanceof DamagedFile ? new DamagedOutput(id) : error;
  } finally {
    closeSync(fd);
  }
}

/** Starts the age of a sound copy again, which is cheaper than replacing it. False if there is none that can be. */
export function renew(id: string): boolean {
  return copiesOf(id).some((path) => {
    try {
      partsOf(path, id).toArray();
      return touch(path);
    } catch {
      return false;
    }
  });
}

/** Throws a `UserError` if the id is malformed, unknown or expired, or its file is damaged. */
export function openOriginal(id: string): Original {
  if (!/^[\da-f]{8,16}$/.test(id)) {
    throw new UserError(`"${id}" is not an id. An id is the 8 or more hex digits in a digest's last line.`);
  }
  const copies = copiesOf(id);
  for (const path of copies) {
    const label = labelOf(path);
    if (label?.hash.startsWith(id)) return { maskedSecrets: label.maskedSecrets, parts: () => partsOf(path, id) };
  }
  throw copies.length
    ? new DamagedOutput(id)
    : new UserError(`No output is stored as ${id}: the id is unknown or has expired.`);
}
