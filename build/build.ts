/**
 * Builds build/out/tc and the library for this machine, unless they are up to date. --force builds anyway, and
 * --bytecode builds as for another platform, in a tenth of the time. release.ts builds the archives.
 */
import { copyFileSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildExecutable } from "./executable.ts";
import { fingerprint } from "./fingerprint.ts";
import { buildFormats } from "./formats.ts";
import { buildGrammars } from "./grammars.ts";
import { buildKernel } from "./kernel.ts";
import { buildLibrary } from "./library.ts";
import { EXECUTABLE, OUT } from "./paths.ts";
import { hostRuntime } from "./platforms.ts";

const BUILT_FROM = join(OUT, "fingerprint");

const runtime = process.argv.includes("--bytecode") ? hostRuntime() : undefined;
const inputs = `${fingerprint()} ${runtime ? "bytecode" : "native"}`;
const isFresh = existsSync(EXECUTABLE) && existsSync(BUILT_FROM) && readFileSync(BUILT_FROM, "utf8") === inputs;

if (!isFresh || process.argv.includes("--force")) {
  rmSync(BUILT_FROM, { force: true });
  await buildKernel();
  await buildFormats();
  buildGrammars();
  await buildExecutable(EXECUTABLE, runtime);
  // npm makes a command only for a `bin` that exists under its name in package.json.
  if (EXECUTABLE.endsWith(".exe")) copyFileSync(EXECUTABLE, join(OUT, "tc"));
  await buildLibrary();
  writeFileSync(BUILT_FROM, inputs);
}
