import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { OUT, ROOT } from "./paths.ts";

const SOURCES = join(ROOT, "src", "frontends", "library");
const LIBRARY = join(OUT, "library");

/**
 * Writes the client for Node, the adapters and the declarations to build/out/library. Bun imports the library's own
 * functions as they are. The SDKs are not installed here, so tests/adapters checks the adapters' types.
 */
export async function buildLibrary(): Promise<void> {
  rmSync(LIBRARY, { recursive: true, force: true });
  const adapters = readdirSync(join(SOURCES, "adapters")).filter((name) => name !== "shared.ts");
  const entrypoints = [join(SOURCES, "node.ts"), ...adapters.map((name) => join(SOURCES, "adapters", name))];
  await Bun.build({ entrypoints, target: "node", packages: "external", naming: "[name].js", outdir: LIBRARY });
  const tsc = join(ROOT, "node_modules", "typescript", "bin", "tsc");
  await $`${process.execPath} ${tsc} --project ${join(ROOT, "build", "tsconfig.library.json")} --outDir ${LIBRARY}`;
  // The public types import files whose other exports name Buffer, and users may not have Node's types.
  for (const path of new Bun.Glob("**/*.d.ts").scanSync({ cwd: LIBRARY, absolute: true }))
    writeFileSync(path, readFileSync(path, "utf8").replace(/\bBuffer\b/g, "Uint8Array"));
}
