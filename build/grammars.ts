/**
 * Packs tree-sitter's grammars into build/out/grammars. Nineteen twentieths of a grammar are parse tables, which zstd
 * shrinks twentyfold. Its code must stay plain WASM, since only that is compiled ahead of time, and interpreted it
 * parses five times slower. So the tables move to a compressed custom section, which src/code/languages/load.ts unpacks.
 */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OUT, ROOT } from "./paths.ts";

/** Each package of compiled grammars, with its folder and the grammars that tc takes from it. */
export const GRAMMAR_PACKAGES = {
  "@vscode/tree-sitter-wasm": ["wasm", "bash c-sharp cpp css go java javascript php python ruby rust tsx typescript"],
  "@cursorless/tree-sitter-wasms": ["out", "dart elixir kotlin lua scala swift zig"],
};

const FOLDER = join(OUT, "grammars");
const HEADER_BYTES = 8;
const SECTION = { custom: 0, data: 11, dataCount: 12 };
/** One segment, copied to the address in an imported global: the count, the mode, `global.get`, any index, `end`. */
const ONE_SEGMENT = /^010023..0b$/;

function readNumber(bytes: Buffer, at: number): { value: number; next: number } {
  let [value, next] = [0, at];
  do value |= (bytes[next] & 127) << (7 * (next - at));
  while (bytes[next++] & 128);
  return { value, next };
}

const numberBytes = (value: number): number[] => (value < 128 ? [value] : [value | 128, ...numberBytes(value >> 7)]);

function tablesSection(data: Buffer): Buffer {
  if (!ONE_SEGMENT.test(data.subarray(0, 5).toHex())) throw new Error("A grammar's data is not in one segment.");
  const tables = Bun.zstdCompressSync(data.subarray(readNumber(data, 5).next), { level: 12 });
  const content = Buffer.concat([Buffer.from("\x06tables"), tables]);
  return Buffer.concat([Buffer.from([SECTION.custom, ...numberBytes(content.length)]), content]);
}

function packed(wasm: Buffer): Buffer {
  const sections = [wasm.subarray(0, HEADER_BYTES)];
  for (let at = HEADER_BYTES; at < wasm.length; ) {
    const { value: size, next: start } = readNumber(wasm, at + 1);
    if (wasm[at] === SECTION.data) sections.push(tablesSection(wasm.subarray(start, start + size)));
    else if (wasm[at] !== SECTION.dataCount) sections.push(wasm.subarray(at, start + size));
    at = start + size;
  }
  return Buffer.concat(sections);
}

/** Does nothing if neither this script nor the packages have changed. */
export function buildGrammars(): void {
  const folderOf = (name: string): string => join(ROOT, "node_modules", name);
  const manifests = Object.keys(GRAMMAR_PACKAGES).map((name) => join(folderOf(name), "package.json"));
  const inputs = String(Bun.hash(Buffer.concat([import.meta.path, ...manifests].map((path) => readFileSync(path)))));
  const stamp = join(OUT, "grammars-fingerprint");
  if (existsSync(FOLDER) && existsSync(stamp) && readFileSync(stamp, "utf8") === inputs) return;
  mkdirSync(FOLDER, { recursive: true });
  for (const [name, [folder, grammars]] of Object.entries(GRAMMAR_PACKAGES)) {
    for (const grammar of grammars.split(" ")) {
      const wasm = readFileSync(join(folderOf(name), folder, `tree-sitter-${grammar}.wasm`));
      writeFileSync(join(FOLDER, `${grammar}.grammar.wasm`), packed(wasm));
    }
  }
  writeFileSync(stamp, inputs);
}
