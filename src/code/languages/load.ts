// Loads tree-sitter, and the grammars that build/grammars.ts packed.
import { readFileSync } from "node:fs";
import { Language, Parser } from "web-tree-sitter";
import runtime from "web-tree-sitter/web-tree-sitter.wasm" with { type: "file" };

type Exports = Record<string, (() => void) | undefined>;

/** Emscripten adds these to the options that it is started with. */
interface Emscripten {
  _malloc(bytes: number): number;
  getValue(address: number, type: "i32"): number;
  /** Links a module. At `handle` it leaves a record of where that module's data lies. */
  loadWebAssemblyModule(
    module: WebAssembly.Module,
    flags: object,
    name?: string,
    scope?: object,
    handle?: number,
  ): Exports;
}

const MEMORY_PAGES = { initial: 512, maximum: 32_768 };
const HANDLE = { bytes: 28, dataAddressAt: 12 };

let started: Promise<void> | undefined;

async function start(): Promise<void> {
  const memory = new WebAssembly.Memory(MEMORY_PAGES);
  const options = { wasmBinary: new Uint8Array(readFileSync(runtime)).buffer, wasmMemory: memory };
  await Parser.init(options);

  // tree-sitter reads a grammar's tables as soon as it is linked, so unpacking them has to be part of linking.
  const emscripten = options as unknown as Emscripten;
  const link = emscripten.loadWebAssemblyModule;
  const handle = emscripten._malloc(HANDLE.bytes);
  emscripten.loadWebAssemblyModule = (module, flags) => {
    const exports = link(module, flags, undefined, undefined, handle);
    const [tables] = WebAssembly.Module.customSections(module, "tables");
    const address = emscripten.getValue(handle + HANDLE.dataAddressAt, "i32");
    new Uint8Array(memory.buffer).set(Bun.zstdDecompressSync(tables), address);
    // The tables hold pointers to each other, which this adjusts to where they now lie.
    (exports.__wasm_apply_data_relocs ?? exports.__wasm_call_ctors)?.();
    return exports;
  };
}

/** Must have finished before `parserFor` is called. */
export function startTreeSitter(): Promise<void> {
  started ??= start();
  return started;
}

export function parserFor(packedGrammar: string): Parser {
  return new Parser().setLanguage(Language.loadSync(new WebAssembly.Module(readFileSync(packedGrammar))));
}
