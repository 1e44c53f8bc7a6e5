import { contentWords } from "../kernel/index.ts";
import { LiteralSet } from "../kernel/literals.ts";
import { Scanner } from "../kernel/scanner.ts";
import { type Transcoder, utf16Transcoder } from "./encoding.ts";
import { type Page, pageOf } from "./page.ts";

/** Up to this size every line is kept; past it, the sieve bounds memory and time. */
const WHOLE_BYTES = 2 << 20;
/** JSON has to be whole to be parsed, so it gets more. */
const WHOLE_JSON_BYTES = 8 << 20;
/** Memory goes by rows more than by bytes, so very many short lines are sifted at any size. */
const WHOLE_LINES = 500_000;
const HEAD_BYTES = 8 << 10;
const TAIL_BYTES = 32 << 10;
const MOST_WANTED_WORDS = 64;
const ALARMING_WORDS =
  "abort|assert|critical|denied|erro|exception|fail|fatal|not ok|panic|refused|segmentation|traceback|warn|✕|✖|✗|✘|●";

let alarming: LiteralSet | undefined;

function wantedWords(query = ""): LiteralSet | undefined {
  const words = contentWords(query).match(/[\p{L}\d_.-]{3,}/gu);
  return words ? new LiteralSet(words.slice(0, MOST_WANTED_WORDS), { ignoreCase: true }) : undefined;
}

function joined(chunks: readonly Uint8Array[]): Uint8Array {
  return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
}

function hasTooManyLines(chunks: readonly Uint8Array[]): boolean {
  let lines = 0;
  for (const chunk of chunks) {
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) if (++lines > WHOLE_LINES) return true;
  }
  return false;
}

/** Collects a stream into a page, in bounded memory. Where the chunks end has no effect on the page. */
export class Intake {
  /** Bytes received, as UTF-8 once the output has proved huge or ended. */
  size = 0;
  private pending: Uint8Array[] = [];
  private pendingSize = 0;
  private transcode?: Transcoder;
  private scanner?: Scanner;
  private wanted?: LiteralSet;

  constructor(
    private readonly query?: string,
    private readonly wholeBytes?: number,
  ) {}

  /** The first bytes, as UTF-8. It is set once the output has proved huge or has ended. */
  head?: Uint8Array;

  get isUtf16(): boolean {
    return this.transcode !== undefined;
  }

  /** Takes a chunk that the caller will not change. */
  write(chunk: Uint8Array): void {
    if (!chunk.length) return;
    this.size += chunk.length;
    const text = this.transcode ? this.transcode(chunk) : chunk;
    this.pending.push(text);
    this.pendingSize += text.length;
    if (!this.scanner && this.size > this.wholeLimit()) this.startSifting();
    // The end is kept whole, so the latest bytes wait until more have come.
    while (this.scanner && this.pendingSize - this.pending[0].length >= TAIL_BYTES) this.siftOldest(this.scanner);
  }

  finish(): Page {
    if (!this.scanner && this.size > WHOLE_LINES && hasTooManyLines(this.pending)) this.startSifting();
    if (!this.scanner) return pageOf(new Scanner().finish(this.takeStart()));
    const rest = joined(this.pending);
    this.scanner.sift(rest.subarray(0, -TAIL_BYTES));
    const scan = this.scanner.finish(rest.subarray(-TAIL_BYTES));
    this.wanted?.dispose();
    return pageOf(scan);
  }

  private wholeLimit(): number {
    const opensJson = this.pending[0][0] === 0x5b || this.pending[0][0] === 0x7b;
    return this.wholeBytes ?? (opensJson ? WHOLE_JSON_BYTES : WHOLE_BYTES);
  }

  private takeStart(): Uint8Array {
    const raw = joined(this.pending);
    this.transcode = utf16Transcoder(raw);
    const start = this.transcode ? this.transcode(raw) : raw;
    this.head = start.subarray(0, HEAD_BYTES);
    return start;
  }

  private startSifting(): void {
    // Joining megabytes would cost more than sifting them, and a first chunk is seldom too short for the head.
    const later = this.pending[0].length > 2 * HEAD_BYTES + 4 ? this.pending.splice(1) : [];
    const start = this.takeStart();
    alarming ??= new LiteralSet(ALARMING_WORDS.split("|"), { ignoreCase: true });
    this.wanted = wantedWords(this.query);
    this.scanner = new Scanner({ alarming, wanted: this.wanted });
    this.scanner.keep(start.subarray(0, HEAD_BYTES));
    this.pending = [start.subarray(HEAD_BYTES), ...later.map((chunk) => this.transcode?.(chunk) ?? chunk)];
    this.pendingSize = this.pending.reduce((sum, chunk) => sum + chunk.length, 0);
  }

  private siftOldest(scanner: Scanner): void {
    const [oldest] = this.pending.splice(0, 1);
    this.pendingSize -= oldest.length;
    scanner.sift(oldest);
  }
}
