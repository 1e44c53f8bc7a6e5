// Builds build/out/tc for this machine.
import { join } from "node:path";
import { buildExecutable } from "./executable.ts";
import { buildFormats } from "./formats.ts";
import { buildKernel } from "./kernel.ts";
import { OUT } from "./paths.ts";

await buildKernel();
await buildFormats();
await buildExecutable(join(OUT, "tc"));
