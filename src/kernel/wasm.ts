import { instantiateSync } from "@assemblyscript/loader";
import binary from "../../build/out/kernel.wasm" with { type: "bytes" };

type Pointer = number;

/** The exports of assembly/index.ts. */
export type Kernel = {
  memory: WebAssembly.Memory;
  scratch(size: number): Pointer;
  releaseScratch(): void;
  release(block: Pointer): void;
  compileLiterals(text: Pointer, length: number, count: number, foldsCase: boolean): Pointer;
  findLiterals(set: Pointer, text: Pointer, length: number, hits: Pointer, capacity: number): number;
  openScanner(): Pointer;
  sampleWith(
    scanner: Pointer,
    keywords: Pointer,
    openingSign: number,
    ungated: number,
    wanted: Pointer,
    headBytes: number,
    room: number,
  ): void;
  scannerInput(scanner: Pointer, length: number): Pointer;
  scanLines(scanner: Pointer, isLast: boolean): Pointer;
  keepLines(scanner: Pointer, verdicts: Pointer, isLast: boolean): void;
  scannerResult(scanner: Pointer): Pointer;
  closeScanner(scanner: Pointer): void;
  countTokens(text: Pointer, length: number): number;
  countTokensByLine(text: Pointer, lines: number): Pointer;
  firstOccurrences(text: Pointer, lines: number): Pointer;
  repeatedBlocks(firsts: Pointer, lines: number): Pointer;
  foldLines(text: Pointer, length: number, lines: number): Pointer;
  rankLines(text: Pointer, lines: number, query: Pointer): Pointer;
};

let instance: Kernel | undefined;

export function kernel(): Kernel {
  instance ??= instantiateSync<Kernel>(binary, {}).exports;
  return instance;
}

/** A view that is valid until the kernel next allocates. */
export function bytesAt(start: Pointer, length: number): Uint8Array {
  return new Uint8Array(kernel().memory.buffer, start, length);
}

/** Copies 32-bit entries out of the kernel. */
export function copyOut(start: Pointer, entries: number): ArrayBuffer {
  return kernel().memory.buffer.slice(start, start + entries * 4);
}

const encoder = new TextEncoder();

/** Copies text to scratch memory and ends it with a "\n", which `length` includes. */
export function copyIn(text: string | Uint8Array): { start: Pointer; length: number } {
  const bytes = typeof text === "string" ? encoder.encode(text) : text;
  const start = kernel().scratch(bytes.length + 1);
  const copy = bytesAt(start, bytes.length + 1);
  copy.set(bytes);
  copy[bytes.length] = 10;
  return { start, length: copy.length };
}

/** Runs `work`, then frees the scratch memory that it used. */
export function withScratch<Result>(work: (wasm: Kernel) => Result): Result {
  const wasm = kernel();
  try {
    return work(wasm);
  } finally {
    wasm.releaseScratch();
  }
}
