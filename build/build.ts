/**
 * Builds build/out/tc and the library for this machine. It does nothing while they are up to date, unless
 * it is given --force. release.ts builds the archives for every platform.
 */
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildExecutable } from "./executable.ts";
import { fingerprint } from "./fingerprint.ts";
import { buildFormats } from "./formats.ts";
import { buildKernel } from "./kernel.ts";
import { buildLibrary } from "./library.ts";
import { EXECUTABLE, OUT } from "./paths.ts";

const BUILT_FROM = join(OUT, "fingerprint");

const inputs = fingerprint();
const isFresh = existsSync(EXECUTABLE) && existsSync(BUILT_FROM) && readFileSync(BUILT_FROM, "utf8") === inputs;

if (!isFresh || process.argv.includes("--force")) {
  rmSync(BUILT_FROM, { force: true });
  await buildKernel();
  await buildFormats();
  await buildExecutable(EXECUTABLE);
  await buildLibrary();
  writeFileSync(BUILT_FROM, inputs);
}
