import { copyIn, copyOut, kernel, withScratch } from "./wasm.ts";

const FIRST_CAPACITY = 4096;
const SLICE_BYTES = 64 << 10;

/** Strings of three or more bytes, without line breaks, that are searched for in one SIMD pass. */
export class LiteralSet {
  readonly pointer: number;
  /** The bytes that a literal may reach into the next slice. */
  private readonly overlap: number;

  constructor(literals: readonly string[], { ignoreCase = false } = {}) {
    this.overlap = literals.reduce((most, literal) => Math.max(most, literal.length * 3), 0);
    this.pointer = withScratch((wasm) => {
      const { start, length } = copyIn(literals.join("\n"));
      return wasm.compileLiterals(start, length, literals.length, ignoreCase);
    });
  }

  /** Every hit in order, as two entries each: its byte offset, then its literal's index. */
  find(text: Uint8Array): Int32Array {
    const found: Int32Array[] = [];
    // A slice at a time, since each fresh page of the kernel's memory costs more than searching it.
    for (let at = 0; at < text.length; at += SLICE_BYTES) {
      const hits = this.findIn(text.subarray(at, at + SLICE_BYTES + this.overlap));
      let length = hits.length;
      while (length && hits[length - 2] >= SLICE_BYTES) length -= 2;
      for (let hit = 0; at && hit < length; hit += 2) hits[hit] += at;
      found.push(hits.subarray(0, length));
    }
    if (found.length === 1) return found[0];
    const all = new Int32Array(found.reduce((sum, hits) => sum + hits.length, 0));
    for (let index = 0, filled = 0; index < found.length; filled += found[index++].length)
      all.set(found[index], filled);
    return all;
  }

  private findIn(text: Uint8Array): Int32Array {
    return withScratch((wasm) => {
      const { start } = copyIn(text);
      for (let capacity = FIRST_CAPACITY; ; capacity *= 16) {
        const hits = wasm.scratch(capacity * 8);
        const count = wasm.findLiterals(this.pointer, start, text.length, hits, capacity);
        if (count < capacity) return new Int32Array(copyOut(hits, count * 2));
      }
    });
  }

  /** Frees a set that is not kept for the life of the process. */
  dispose(): void {
    kernel().release(this.pointer);
  }
}
