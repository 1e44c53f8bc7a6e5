import { join } from "node:path";
import { quietClipanion } from "./clipanion.ts";
import { ROOT } from "./paths.ts";
import { packedRanks } from "./ranks.ts";

/**
 * Compiles the command line to one executable. For this machine it is compiled ahead of time, which
 * starts faster and is half the size; Bun can only cross-compile to bytecode.
 */
export async function buildExecutable(outfile: string, cross?: Bun.CompileBuildOptions): Promise<void> {
  // A cloned repository's .env or bunfig.toml must not reach tc or its child.
  const compile = { outfile, autoloadDotenv: false, autoloadBunfig: false, ...(cross ?? { aot: true }) };
  await Bun.build({
    entrypoints: [join(ROOT, "src", "cli", "main.ts")],
    target: "bun",
    format: "esm",
    splitting: true,
    minify: true,
    bytecode: cross !== undefined,
    plugins: [quietClipanion, packedRanks],
    compile,
  });
}
