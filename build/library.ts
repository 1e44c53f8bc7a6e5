import { rmSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { OUT, ROOT } from "./paths.ts";

const SOURCES = join(ROOT, "src", "frontends", "library");
const LIBRARY = join(OUT, "library");

/** Writes the client for Node and the declarations to build/out/library. Bun imports src/frontends/library as it is. */
export async function buildLibrary(): Promise<void> {
  rmSync(LIBRARY, { recursive: true, force: true });
  await Bun.build({ entrypoints: [join(SOURCES, "node.ts")], target: "node", outdir: LIBRARY });
  const tsc = join(ROOT, "node_modules", "typescript", "bin", "tsc");
  const flags = ["--noCheck", "--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--rootDir", ROOT];
  await $`${process.execPath} ${tsc} --project ${ROOT} ${flags} --outDir ${LIBRARY}`;
}
