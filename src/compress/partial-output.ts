// A slow command's output is handed over in parts while it runs. The digest at its end leaves out what those showed.
import { edited, printedLinesOf, type Reference, rangeOf, shownAboveWords } from "../digest/references.ts";
import type { Digest, LineRange, PrintedLine } from "../digest/types.ts";
import type { CompressReport } from "./types.ts";

type Emit = (bytes: Uint8Array) => void;

const NEWLINE = 10;

export class PartialOutputs {
  /** The bytes of the original that they stand for. */
  covered = 0;
  /** The complete lines among those bytes, and the ranges of them that were not shown whole. */
  private lineCount = 0;
  private readonly gaps: LineRange[] = [];
  /** The lines in brackets that they held, such as the names of failures with one cause. */
  private readonly notes = new Set<string>();
  private emittedBytes = 0;
  private endsLine = true;
  /** Whether the final digest shows anything of the covered lines that they did not. */
  private addsToThem = true;
  /** Tokens of the original, by how they were handed over. */
  private readonly tokens = { digested: 0, unchanged: 0 };

  constructor(private readonly emit: Emit) {}

  /** Hands over the next bytes of the original, as `compress` renders them. */
  async add(
    chunks: Iterable<Uint8Array>,
    compress: (chunks: Iterable<Uint8Array>, emit: Emit) => Promise<CompressReport>,
  ): Promise<void> {
    const linesBefore = this.lineCount;
    let last: Uint8Array = new Uint8Array();
    const report = await compress(this.counting(chunks), (bytes) => {
      this.emit(bytes);
      this.emittedBytes += bytes.length;
      this.endsLine = bytes.at(-1) === NEWLINE;
      last = bytes;
    });
    this.tokens[report.compressed ? "digested" : "unchanged"] += report.tokensBefore;
    for (const [first, end] of report.gaps) this.gaps.push([linesBefore + first, linesBefore + end]);
    if (report.compressed)
      for (const note of Buffer.from(last)
        .toString()
        .match(/^\[.*\]$/gm) ?? [])
        this.notes.add(note);
  }

  /** The digest of the whole output, with a marker in place of each stretch that was handed over already. */
  withoutRepeats(digest: Digest): Digest {
    const printed = this.covered ? printedLinesOf(digest) : [];
    if (!printed.length) return digest;
    const references: Reference[] = [];
    for (let from = 0; from < printed.length; from++) {
      let to = from;
      while (to < printed.length && this.wasGiven(printed[to])) to++;
      if (printed.slice(from, to).some(({ isGap, text }) => !isGap && text.trim())) {
        const lines = rangeOf(printed, { from, to });
        // A note that follows speaks of the failure above it, which therefore has to be named.
        const noted = printed[to]?.isNote
          ? digest.failures.findLast((failure) => failure.lines[0] <= lines[1])
          : undefined;
        references.push({ from, to, words: shownAboveWords(lines, noted) });
      }
      from = to;
    }
    this.addsToThem = printed.some((line) => !line.isGap && line.last <= this.lineCount && !this.wasGiven(line));
    return references.length ? edited(digest, printed, { references }) : digest;
  }

  /** What the ledger charges the whole output. A partial output's own record has its cost only if it was digested. */
  costOf(tokens: number, isDigested: boolean): number {
    return isDigested ? tokens + this.tokens.unchanged : Math.max(0, tokens - this.tokens.digested);
  }

  /** Whether this digest is a better ending than the rest of the original, and keeps the total below the original's size. */
  areBestEndedBy(digest: Uint8Array, originalBytes: number): boolean {
    if (this.sayAll(originalBytes)) return true;
    const size = Number(!this.endsLine) + digest.length;
    return size <= originalBytes - (this.addsToThem ? this.emittedBytes : this.covered);
  }

  /** Emits the digest of the whole output, unless it has nothing new. */
  conclude(digest: Uint8Array, originalBytes: number): void {
    if (this.sayAll(originalBytes)) return;
    if (!this.endsLine) this.emit(Uint8Array.of(NEWLINE));
    this.emit(digest);
  }

  private sayAll(originalBytes: number): boolean {
    return this.covered === originalBytes && !this.addsToThem;
  }

  private wasGiven({ first, last, text, isGap, isNote }: PrintedLine): boolean {
    if (last > this.lineCount) return false;
    if (isNote) return this.notes.has(text);
    return isGap || !this.gaps.some(([from, to]) => from <= last && first <= to);
  }

  private *counting(chunks: Iterable<Uint8Array>): Generator<Uint8Array> {
    for (const chunk of chunks) {
      this.covered += chunk.length;
      for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, at + 1)) this.lineCount++;
      yield chunk;
    }
  }
}
