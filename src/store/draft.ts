import { closeSync, openSync, renameSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { inWritableFolder, OWNER_ONLY_FILE, withParents } from "../system/files.ts";
import { encodeLabel, framePrefix, LABEL_BYTES, type Label, readFrame, writeAt } from "./frames.ts";
import { pathOf } from "./originals.ts";

export const DRAFTS = "drafts";

/** A file of frames that has no id yet. It gets one by a rename, so nobody ever sees half an output. */
export class Draft {
  size = LABEL_BYTES;
  private path?: string;

  private constructor(
    private readonly fd: number,
    private readonly folder: string,
  ) {}

  static create(): Draft {
    return inWritableFolder((folder) => {
      const path = join(folder, DRAFTS, `${process.pid}-${Math.random().toString(36).slice(2)}`);
      const fd = withParents(path, () => openSync(path, "wx+", OWNER_ONLY_FILE));
      const draft = new Draft(fd, folder);
      draft.path = path;
      return draft;
    });
  }

  /** A draft that can never be published: it has no name, and goes with the process even if that is killed. */
  static nameless(): Draft {
    const draft = Draft.create();
    draft.unlink();
    return draft;
  }

  /** Adds a zstd frame, and returns the function that reads its bytes back. */
  append(compressed: Uint8Array): () => Uint8Array {
    const position = this.size;
    const prefix = framePrefix(compressed);
    writeAt(this.fd, position, prefix);
    writeAt(this.fd, position + prefix.length, compressed);
    this.size += prefix.length + compressed.length;
    return () => readFrame(this.fd, position).bytes;
  }

  /** Replaces any earlier copy, which mends a damaged one and starts its age again. */
  publish(id: string, label: Label): void {
    writeAt(this.fd, 0, encodeLabel(label));
    withParents(pathOf(this.folder, id), (target) => renameSync(this.path as string, target));
    this.path = undefined;
  }

  close(): void {
    this.unlink();
    closeSync(this.fd);
  }

  private unlink(): void {
    try {
      if (this.path) unlinkSync(this.path);
    } catch {
      // Pruning removes what is left, if it was not pruning that took it.
    }
    this.path = undefined;
  }
}
