import type { CompressReport } from "./types.ts";

type Emit = (bytes: Uint8Array) => void;

const NEWLINE = 10;

/** What the reader was given while the output was still coming, and how the final digest fits after it. */
export class PartialOutputs {
  /** The bytes of the original that they stand for. */
  covered = 0;
  private emittedBytes = 0;
  private lastHash?: bigint;
  private endsLine = true;
  /** Tokens of the original, by how they were handed over. */
  private readonly tokens = { digested: 0, unchanged: 0 };

  /** Opens the partial output that ends at byte `end`, and returns the function that emits it. */
  start(end: number, emit: Emit): Emit {
    this.covered = end;
    return (bytes) => {
      emit(bytes);
      this.emittedBytes += bytes.length;
      this.lastHash = Bun.hash.xxHash3(bytes);
      this.endsLine = bytes.at(-1) === NEWLINE;
    };
  }

  count({ compressed, tokensBefore }: CompressReport): void {
    this.tokens[compressed ? "digested" : "unchanged"] += tokensBefore;
  }

  /** What the ledger charges the whole output. A partial output's own record has its cost only if it was digested. */
  costOf(tokens: number, isDigested: boolean): number {
    return isDigested ? tokens + this.tokens.unchanged : Math.max(0, tokens - this.tokens.digested);
  }

  /** Whether the partial outputs and this digest together are no larger than the original. */
  leaveRoomFor(digest: Uint8Array, originalBytes: number): boolean {
    return this.isRepeat(digest) || this.emittedBytes + Number(!this.endsLine) + digest.length <= originalBytes;
  }

  /** Emits the digest of the whole output, unless the last partial output was just that. */
  conclude(digest: Uint8Array, emit: Emit): void {
    if (this.isRepeat(digest)) return;
    if (!this.endsLine) emit(Uint8Array.of(NEWLINE));
    emit(digest);
  }

  private isRepeat(digest: Uint8Array): boolean {
    return this.covered > 0 && this.lastHash === Bun.hash.xxHash3(digest);
  }
}
