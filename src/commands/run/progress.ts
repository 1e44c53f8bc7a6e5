// One line on a terminal that shows a person what the command last printed. It is gone before any output.
import { writeSync } from "node:fs";
import { cleanText } from "../../kernel/scanner.ts";
import { isInForeground } from "../../system/libc.ts";

const STDERR = 2;
const REDRAW_MS = 200;
const TAIL_BYTES = 1024;
const CLEAR_LINE = "\r\x1b[K";
const [NO_WRAP, WRAP] = ["\x1b[?7l", "\x1b[?7h"];

export class Progress {
  private readonly startedAt = performance.now();
  private tail: Uint8Array = new Uint8Array();
  private isStale = false;
  private isShown = false;

  private readonly ticker = setInterval(() => this.draw(), REDRAW_MS);

  /** The same chunks. */
  async *around(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      this.tail = Buffer.concat([this.tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
      this.isStale = true;
      yield chunk;
    }
  }

  /** Makes way for output, which says more than the line would. */
  clear(): void {
    if (this.isShown) this.print(CLEAR_LINE);
    this.isShown = this.isStale = false;
  }

  stop(): void {
    clearInterval(this.ticker);
    this.clear();
  }

  /** Only new output redraws the line, so that a password prompt on the terminal stays. */
  private draw(): void {
    if (!this.isStale || !isInForeground(STDERR) || process.env.TERM === "dumb") return;
    const lines = cleanText(this.tail).split("\n");
    const last = lines.findLast((line) => line.trim())?.replace(/\p{Cc}/gu, " ") ?? "";
    const seconds = Math.round((performance.now() - this.startedAt) / 1000);
    this.print(`${CLEAR_LINE}${NO_WRAP}[${seconds}s] ${last}${WRAP}`);
    [this.isShown, this.isStale] = [true, false];
  }

  private print(text: string): void {
    try {
      writeSync(STDERR, text);
    } catch {
      // A terminal that has gone needs no progress.
    }
  }
}
