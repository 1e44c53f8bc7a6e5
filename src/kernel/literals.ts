import { copyIn, copyOut, kernel, withScratch } from "./wasm.ts";

const FIRST_CAPACITY = 1024;

/** Strings of three or more bytes, without line breaks, that are searched for in one SIMD pass. */
export class LiteralSet {
  readonly pointer: number;

  constructor(literals: readonly string[], { ignoreCase = false } = {}) {
    this.pointer = withScratch((wasm) => {
      const { start, length } = copyIn(literals.join("\n"));
      return wasm.compileLiterals(start, length, literals.length, ignoreCase);
    });
  }

  /** Every hit in order, as two entries each: its byte offset, then its literal's index. */
  find(text: Uint8Array): Int32Array {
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
