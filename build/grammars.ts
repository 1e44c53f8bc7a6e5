import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OUT, ROOT } from "./paths.ts";

const GRAMMARS = "bash c-sharp cpp css go java javascript php python ruby rust tsx typescript".split(" ");

/** Compresses the tree-sitter grammars, 20 MB of sparse tables, into build/out/grammars/ for embedding. */
export function packGrammars(): void {
  mkdirSync(join(OUT, "grammars"), { recursive: true });
  for (const name of GRAMMARS) {
    const source = Bun.resolveSync(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`, ROOT);
    const packed = join(OUT, "grammars", `${name}.zst`);
    if (existsSync(packed) && statSync(packed).mtimeMs > statSync(source).ctimeMs) continue;
    writeFileSync(packed, Bun.zstdCompressSync(readFileSync(source), { level: 9 }));
  }
  const runtime = readFileSync(Bun.resolveSync("web-tree-sitter/web-tree-sitter.wasm", ROOT));
  writeFileSync(join(OUT, "grammars", "runtime.zst"), Bun.zstdCompressSync(runtime));
}
