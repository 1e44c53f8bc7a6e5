import { type Layout, type Masked, maskBytes } from "./secrets.ts";

/** One part of a stream, to be masked. Without a `layout`, its secrets are kept. */
export interface Part {
  bytes: Uint8Array;
  layout?: Layout;
  hasMore: boolean;
}

export interface StoredCopy extends Omit<Masked, "bytes"> {
  /** Nothing if the copy is the first `length` of the part's own bytes. */
  masked?: Uint8Array;
  /** Of the masked bytes, so that it tells nothing about a secret. */
  hash: string;
}

export function storedCopy({ bytes: given, layout, hasMore }: Part): StoredCopy {
  const { bytes, length, values } = layout
    ? maskBytes(given, layout, hasMore)
    : { bytes: given, length: given.length, values: [] };
  return { length, values, masked: values.length ? bytes : undefined, hash: `${Bun.hash.xxHash3(bytes)}` };
}

/** Makes stored copies on a second thread, one at a time, while this one digests. If that thread fails, this one does. */
export class CopyingThread {
  private readonly worker = new Worker(
    Bun.isStandaloneExecutable ? "./store/worker.ts" : new URL("./worker.ts", import.meta.url).href,
  );
  private readonly failure = new Promise<undefined>((resolve) => {
    this.worker.onerror = () => resolve(undefined);
  });

  /** The part's bytes should be in shared memory, or they are copied. */
  async copy(part: Part): Promise<StoredCopy> {
    const reply = new Promise<StoredCopy>((resolve) => {
      this.worker.onmessage = ({ data }) => resolve(data);
    });
    this.worker.postMessage(part);
    return (await Promise.race([reply, this.failure])) ?? storedCopy(part);
  }

  close(): void {
    this.worker.terminate();
  }
}
