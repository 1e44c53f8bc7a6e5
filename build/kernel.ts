import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { OUT, ROOT } from "./paths.ts";

const SOURCES = join(ROOT, "assembly");
/** Each module's entry point, by its name in build/out. */
const MODULES = { "kernel.wasm": "index.ts", "search.wasm": "search/index.ts" };

function isFresh(wasm: string): boolean {
  const sources = readdirSync(SOURCES, { recursive: true, encoding: "utf8" }).map((name) => join(SOURCES, name));
  const isOlder = (path: string): boolean => statSync(path).mtimeMs < statSync(wasm).mtimeMs;
  return existsSync(wasm) && [import.meta.path, ...sources].every(isOlder);
}

/** Compiles assembly/ to the modules in build/out that are not up to date. */
export async function buildKernel(): Promise<void> {
  for (const [name, entry] of Object.entries(MODULES)) {
    const wasm = join(OUT, name);
    if (isFresh(wasm)) continue;
    const { main } = await import("assemblyscript/asc");
    const flags =
      "--optimizeLevel 3 --noAssert --enable simd,relaxed-simd --runtime minimal --use abort= --initialMemory 16";
    const { error, stderr } = await main([join(SOURCES, entry), "--outFile", wasm, ...flags.split(" ")]);
    if (error) throw new Error(`AssemblyScript failed:\n${stderr}`);
  }
}
