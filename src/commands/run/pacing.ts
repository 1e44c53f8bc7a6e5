// Decides when a command that is still running has its output handed over.

export interface Pace {
  /** After this much silence, as at a prompt or when a server is up. */
  silenceMs: number;
  /** And at least this often. */
  intervalMs: number;
}

export const DEFAULT_PACE: Pace = { silenceMs: 5000, intervalMs: 60_000 };
const TICK_MS = 100;
/** After a signal the caller may not wait long, but a command that obeys it gets to end in one piece. */
const AFTER_SIGNAL_MS = 200;
const NEWLINE = 10;

export class Pacing {
  private bytes = 0;
  private lastLineEnd = 0;
  private lastOutputAt = performance.now();
  private dueAt: number;
  private isUrgent = false;

  constructor(
    private readonly pace: Pace,
    private readonly handOver: (end: number) => Promise<void>,
  ) {
    this.dueAt = this.lastOutputAt + pace.intervalMs;
  }

  /** Hands over soon, whatever the command does. */
  hurry(): void {
    this.isUrgent = true;
    this.dueAt = Math.min(this.dueAt, performance.now() + AFTER_SIGNAL_MS);
  }

  /** The same chunks. Output is handed over between two of them, so never while the consumer is at work. */
  async *around(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let isIdle = true;
    let handing = Promise.resolve();
    const ticker = setInterval(() => {
      if (!isIdle) return;
      handing = handing.then(() => this.handOverIfDue());
      // The error is thrown at the next chunk or at the end.
      handing.catch(() => {});
    }, TICK_MS);
    try {
      for await (const chunk of chunks) {
        isIdle = false;
        await handing;
        yield chunk;
        this.note(chunk);
        await this.handOverIfDue();
        isIdle = true;
      }
    } finally {
      clearInterval(ticker);
      await handing;
    }
  }

  private note(chunk: Uint8Array): void {
    const lineEnd = chunk.lastIndexOf(NEWLINE) + 1;
    if (lineEnd) this.lastLineEnd = this.bytes + lineEnd;
    this.bytes += chunk.length;
    this.lastOutputAt = performance.now();
  }

  private async handOverIfDue(): Promise<void> {
    const now = performance.now();
    const isSilent = now - this.lastOutputAt >= this.pace.silenceMs;
    if (!isSilent && now < this.dueAt) return;
    // A line that is still being written waits for the next partial output, unless it is all there is.
    const end = isSilent || this.isUrgent ? this.bytes : this.lastLineEnd || this.bytes;
    this.dueAt = now + this.pace.intervalMs;
    this.lastLineEnd = 0;
    this.isUrgent = false;
    await this.handOver(end);
  }
}
