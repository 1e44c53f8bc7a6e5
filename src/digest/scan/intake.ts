import { type Sampling, Scanner } from "../../kernel/scanner.ts";
import { type Transcoder, utf16Transcoder } from "../encoding.ts";
import { providerOf } from "../split/ci/index.ts";
import type { DigestOptions } from "../types.ts";
import { samplingFor } from "./sampling.ts";
import { linesOf, type ScannedOutput } from "./scanned-lines.ts";

/** Up to this size every line gets a row. Past it, a sample bounds time and memory. */
const WHOLE_BYTES = 2 << 20;
/** Memory goes by rows and values more than by bytes, so very many of those are sampled at any size. */
const WHOLE_LINES = 20_000;
const WHOLE_JSON = { lines: 100_000, values: 150_000, records: 40_000 };
/** Most of a CI log is steps that passed, so it is sampled sooner. */
const WHOLE_JOB_BYTES = 192 << 10;
const HEAD_BYTES = 8 << 10;

const joined = (chunks: readonly Uint8Array[]): Uint8Array => (chunks.length === 1 ? chunks[0] : Buffer.concat(chunks));

function hasMore(bytes: Uint8Array, character: string, most: number): boolean {
  const byte = character.charCodeAt(0);
  let count = 0;
  for (let at = bytes.indexOf(byte); at >= 0; at = bytes.indexOf(byte, at + 1)) if (++count > most) return true;
  return false;
}

function isCrowded(bytes: Uint8Array): boolean {
  const isJson = /^\s*(?:\{\s*"|\[\s*(?:[[{"]|[-\d.]+\s*,))/.test(new TextDecoder().decode(bytes.subarray(0, 64)));
  if (!isJson) return hasMore(bytes, "\n", WHOLE_LINES);
  const { lines, values, records } = WHOLE_JSON;
  return hasMore(bytes, "\n", lines) || hasMore(bytes, ",", values) || hasMore(bytes, "{", records);
}

/** Collects a stream into rows, in bounded memory. Where the chunks end has no effect on the rows. */
export class Intake {
  /** The bytes received. */
  size = 0;
  /** The first bytes, as UTF-8. It is set once the output has proved large or has ended. */
  head?: Uint8Array;
  /** All of the output as UTF-8, once it has ended, unless it was too large to hold. */
  whole?: Uint8Array;
  private chunks: Uint8Array[] = [];
  private transcode?: Transcoder;
  private scanner?: Scanner;
  private sampling?: Sampling;

  constructor(private readonly options: DigestOptions) {}

  get isUtf16(): boolean {
    return this.transcode !== undefined;
  }

  /** Takes a chunk that the caller will not change. */
  write(chunk: Uint8Array): void {
    this.size += chunk.length;
    if (this.scanner) this.scanner.write(this.transcode?.(chunk) ?? chunk);
    else if (this.chunks.push(chunk) && this.size > WHOLE_BYTES) {
      // Joining megabytes would cost more than scanning them, and a first chunk is seldom too short for the head.
      const later = this.chunks[0].length > 2 * HEAD_BYTES + 4 ? this.chunks.splice(1) : [];
      const start = this.takeStart();
      this.sampling = samplingFor(this.options, providerOf(start.subarray(0, HEAD_BYTES), this.options), true);
      this.scanner = new Scanner(this.sampling).write(start);
      for (const next of later) this.scanner.write(this.transcode?.(next) ?? next);
    }
  }

  finish(): ScannedOutput {
    if (!this.scanner) {
      const whole = this.takeStart();
      const provider = whole.length > WHOLE_JOB_BYTES ? providerOf(whole, this.options) : undefined;
      if (provider || (whole.length > WHOLE_LINES && isCrowded(whole)))
        this.sampling = samplingFor(this.options, provider, false);
      this.whole = whole;
      this.scanner = new Scanner(this.sampling).write(whole);
    }
    const scan = this.scanner.finish();
    this.sampling?.keywords.dispose();
    this.sampling?.wanted?.dispose();
    return linesOf(scan);
  }

  private takeStart(): Uint8Array {
    const raw = joined(this.chunks.splice(0));
    this.transcode = utf16Transcoder(raw);
    const start = this.transcode ? this.transcode(raw) : raw;
    this.head = start.subarray(0, HEAD_BYTES);
    return start;
  }
}
