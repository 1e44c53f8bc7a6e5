import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { OUT, ROOT } from "./paths.ts";

const SOURCES = join(ROOT, "assembly");
const WASM = join(OUT, "kernel.wasm");

function isFresh(): boolean {
  const inputs = [import.meta.path, ...readdirSync(SOURCES).map((name) => join(SOURCES, name))];
  return existsSync(WASM) && inputs.every((path) => statSync(path).mtimeMs < statSync(WASM).mtimeMs);
}

/** Compiles assembly/ to build/out/kernel.wasm, unless that is up to date. */
export async function buildKernel(): Promise<void> {
  if (isFresh()) return;
  const { main } = await import("assemblyscript/asc");
  const flags =
    "--optimizeLevel 3 --noAssert --enable simd,relaxed-simd --runtime minimal --use abort= --initialMemory 16";
  const { error, stderr } = await main([join(SOURCES, "index.ts"), "--outFile", WASM, ...flags.split(" ")]);
  if (error) throw new Error(`AssemblyScript failed:\n${stderr}`);
}
