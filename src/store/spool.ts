import { Draft } from "./draft.ts";
import { idFor, renew } from "./originals.ts";
import { KnownSecrets } from "./secrets/known.ts";
import { type Layout, layoutOf, maskSecrets } from "./secrets.ts";
import { CopyingThread, type Part, type StoredCopy, storedCopy } from "./stored-copy.ts";

const PART_BYTES = 1 << 20;
/** Parts that the thread pool may be compressing before the writer has to wait. */
const PARTS_IN_FLIGHT = 3;
/** A smaller part is compressed in less time than it takes to start a thread. */
const LARGE_PART_BYTES = 256 << 10;
/** After this many parts, masking moves to a second thread. */
const PARTS_BEFORE_THREAD = 16;
const FASTEST = { level: 1 };

export interface SpoolOptions {
  keepSecrets?: boolean;
  /** Work out the id, but publish nothing. */
  dryRun?: boolean;
}

interface Masking {
  bytes: Uint8Array;
  /** Whether `bytes` is the spool's own memory, which may be used again. */
  isOwn: boolean;
  copy: StoredCopy | Promise<StoredCopy>;
}

/** A part that is not on disk yet. Its frames are the stored copy and, if that differs, the original. */
interface Unwritten {
  original: Uint8Array;
  frames: Promise<Uint8Array[]>;
  /** The memory of `original`, if it may be used again. */
  buffer?: Uint8Array;
}

/**
 * Holds a stream, in bounded memory, until it is known what becomes of it: `commit` stores it with its
 * secrets masked, and `replay` gives back the very bytes. If a method throws, `replay` still has them all.
 */
export class Spool {
  size = 0;
  private pending: Uint8Array[] = [];
  private pendingSize = 0;
  private readonly unwritten: Unwritten[] = [];
  private readonly written: { length: number; read: () => Uint8Array }[] = [];
  private readonly idleBuffers: Uint8Array[] = [];
  private draft?: Draft;
  /** The originals of masked parts, for `replay`. */
  private unmasked?: Draft;
  private thread?: CopyingThread;
  /** The first part of `pending`, which is being masked. */
  private masking?: Masking;
  private maskedLastPart?: Uint8Array;
  private lastFrame?: Promise<Uint8Array>;
  private layout?: Layout;
  private partHashes = "";
  private readonly secrets = new KnownSecrets();

  constructor(private readonly options: SpoolOptions = {}) {}

  /** The size on disk. */
  get storedSize(): number {
    return this.draft?.size ?? 0;
  }

  /** Takes a chunk that the caller will not change. */
  async write(chunk: Uint8Array): Promise<void> {
    this.size += chunk.length;
    this.pending.push(chunk);
    this.pendingSize += chunk.length;
    while (this.pendingSize > PART_BYTES) {
      this.masking ??= this.maskNextPart();
      // The second thread works on its part until enough has come for the one after it.
      if (this.thread && this.pendingSize <= 2 * PART_BYTES) return;
      await this.compressNextPart();
    }
  }

  /** Says that no more will come, so that a large last part can be compressed on another core meanwhile. */
  end(): void {
    if (this.pendingSize < LARGE_PART_BYTES || this.pendingSize > PART_BYTES || this.options.dryRun) return;
    this.lastFrame = Bun.zstdCompress(this.lastPart(), FASTEST);
  }

  /** Stores the stream and returns its id. `formerId` is one that it had under other rules of masking, and keeps. */
  async commit(formerId?: string): Promise<string> {
    while (this.pendingSize > PART_BYTES) await this.compressNextPart();
    const lastPart = this.lastPart();
    const own = Bun.hash.xxHash3(this.partHashes).toString(16).padStart(16, "0");
    const hash = formerId ? formerId + own.slice(formerId.length) : own;
    const id = formerId ?? idFor(hash);
    if (this.options.dryRun || (this.size <= PART_BYTES && renew(id))) return id;
    while (this.unwritten.length) await this.writeOldestPart();
    const draft = this.openDraft();
    draft.append(await (this.lastFrame ?? Bun.zstdCompressSync(lastPart, FASTEST)));
    draft.publish(id, { hash, frameCount: this.written.length + 1, maskedSecrets: this.secrets.count });
    return id;
  }

  /** What was written, byte for byte. The parts are valid until the next `write`. */
  *replay(from = 0, to = this.size): Generator<Uint8Array> {
    const inMemory = [...this.unwritten.map((part) => part.original), ...this.pending];
    let start = 0;
    for (const part of [...this.written, ...inMemory]) {
      if (start + part.length > from && start < to) {
        yield ("read" in part ? part.read() : part).subarray(Math.max(0, from - start), to - start);
      }
      start += part.length;
    }
  }

  /** Masks a text that was made from the stream, such as its digest, as the stored copy is. Nothing if that cannot be done. */
  maskExcerpt(text: string): string | undefined {
    return this.secrets.count ? this.secrets.maskIn(maskSecrets(text)) : text;
  }

  /** Frees the files. Only what was committed stays. */
  close(): void {
    this.draft?.close();
    this.unmasked?.close();
    this.thread?.close();
    this.draft = this.unmasked = this.thread = this.masking = undefined;
  }

  private lastPart(): Uint8Array {
    if (!this.maskedLastPart) {
      const rest = this.pending.length === 1 ? this.pending[0] : Buffer.concat(this.pending);
      this.maskedLastPart = this.noted(storedCopy(this.partOf(rest, false))).masked ?? rest;
    }
    return this.maskedLastPart;
  }

  private openDraft(): Draft {
    this.draft ??= this.options.dryRun ? Draft.nameless() : Draft.create();
    return this.draft;
  }

  private partOf(bytes: Uint8Array, hasMore: boolean): Part {
    this.layout ??= layoutOf(bytes);
    return { bytes, layout: this.options.keepSecrets ? undefined : this.layout, hasMore };
  }

  private noted(copy: StoredCopy): StoredCopy {
    this.secrets.add(copy.values);
    this.partHashes += `${copy.hash} `;
    return copy;
  }

  private maskNextPart(): Masking {
    if (this.written.length >= PARTS_BEFORE_THREAD) this.thread ??= new CopyingThread();
    const isOwn = this.thread !== undefined || this.pending[0].length < PART_BYTES;
    const bytes = isOwn ? this.joinedPart() : this.pending[0].subarray(0, PART_BYTES);
    const part = this.partOf(bytes, true);
    return { bytes, isOwn, copy: this.thread?.copy(part) ?? storedCopy(part) };
  }

  /** Where a part ends depends on the content alone, so the id does not depend on how the stream was chunked. */
  private async compressNextPart(): Promise<void> {
    const { bytes, isOwn, copy } = this.masking ?? this.maskNextPart();
    const { masked, length } = this.noted(await copy);
    const original = bytes.subarray(0, length);
    const versions = masked ? [masked, original] : [original];
    const frames = Promise.all(versions.map((version) => Bun.zstdCompress(version, FASTEST)));
    this.unwritten.push({ original, frames, buffer: isOwn ? bytes : undefined });
    this.dropPending(length);
    this.masking = undefined;
    if (this.unwritten.length > PARTS_IN_FLIGHT) await this.writeOldestPart();
  }

  private joinedPart(): Uint8Array {
    const buffer = this.idleBuffers.pop() ?? new Uint8Array(new SharedArrayBuffer(PART_BYTES));
    for (let index = 0, filled = 0; filled < PART_BYTES; filled += this.pending[index++].length) {
      buffer.set(this.pending[index].subarray(0, PART_BYTES - filled), filled);
    }
    return buffer;
  }

  private dropPending(length: number): void {
    let [index, left] = [0, length];
    while (left >= this.pending[index].length) left -= this.pending[index++].length;
    this.pending = [this.pending[index].subarray(left), ...this.pending.slice(index + 1)];
    this.pendingSize -= length;
  }

  private async writeOldestPart(): Promise<void> {
    const { original, frames, buffer } = this.unwritten[0];
    const [stored, withSecrets] = await frames;
    let read = this.openDraft().append(stored);
    if (withSecrets) {
      this.unmasked ??= Draft.nameless();
      read = this.unmasked.append(withSecrets);
    }
    this.written.push({ length: original.length, read });
    this.unwritten.shift();
    if (buffer) this.idleBuffers.push(buffer);
  }
}
