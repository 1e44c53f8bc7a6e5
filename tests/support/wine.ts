// Runs the Windows build under Wine, which .ci/install-windows.sh installs, or on Windows itself.
import { describe } from "bun:test";
import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { buildExecutable } from "../../build/executable.ts";
import { runtimeFor } from "../../build/platforms.ts";
import { IS_WINDOWS } from "../../src/system/windows.ts";
import { ROOT, sandbox, TC } from "./tc.ts";

const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "tokcut-test");
const OUT = join(ROOT, "build", "out");
const BIN = join(OUT, "wine");

/** PowerShell 7 for Linux. Wine has none. */
export const PWSH = Bun.which("pwsh") ?? join(CACHE, "powershell", "bin", "pwsh");

export const describeWine = describe.if(
  IS_WINDOWS || (process.env.TC_TEST_ALL === "1" && process.platform === "linux" && process.arch === "x64"),
);

/** Wine shows this machine's files as drive Z. */
export const windowsPath = (path) => (IS_WINDOWS ? path : `Z:${path.replaceAll("/", "\\")}`);

/** Wine 8 lacks `DiscardVirtualMemory`, a hint that Bun can do without, so a test copy imports a harmless function. */
function patchForWine(path) {
  const bytes = readFileSync(path);
  bytes.write("GetCurrentProcessId\0", bytes.indexOf("DiscardVirtualMemory\0"));
  writeFileSync(path, bytes);
}

/** Builds tc.exe from the sources of build/out/tc. Bun's own bun.exe goes beside it, to stand for any program. */
async function build() {
  const [wanted, builtFrom] = [readFileSync(join(OUT, "fingerprint"), "utf8"), join(BIN, "fingerprint")];
  if (existsSync(builtFrom) && readFileSync(builtFrom, "utf8") === wanted) return;
  const runtime = await runtimeFor("windows-x64");
  mkdirSync(BIN, { recursive: true });
  await buildExecutable(join(BIN, "tc.exe"), runtime);
  copyFileSync(runtime.executablePath, join(BIN, "bun.exe"));
  for (const name of ["tc.exe", "bun.exe"]) patchForWine(join(BIN, name));
  writeFileSync(builtFrom, wanted);
}

/** Wine gives programs a usable handle for a pipe, but not for the socket that Bun calls one. */
const piped = (words) =>
  IS_WINDOWS ? words : ["bash", "-c", 'set -o pipefail; { cat | "$@" 2>&3 | cat; } 3> >(cat >&2)', "bash", ...words];

/** Like `sandbox`, with `tc` and `bun` on Windows' PATH. `cmd` runs the lines of a batch file. */
export async function wineBox(files = {}) {
  if (!IS_WINDOWS) await build();
  const box = sandbox(files);
  const [bin, wine] = IS_WINDOWS ? [dirname(TC), []] : [BIN, ["wine"]];
  const programs = IS_WINDOWS
    ? { PATH: [bin, dirname(process.execPath), box.env.PATH].join(delimiter) }
    : { WINEPREFIX: join(CACHE, "wine"), WINEDEBUG: "-all", WINEPATH: windowsPath(bin) };
  const env = { ...box.env, ...programs, TC_HOME: windowsPath(join(box.root, "state")) };
  const tc = [...wine, join(bin, "tc.exe")];
  const exec = (words, options = {}) => box.exec(piped(words), { ...options, env: { ...env, ...options.env } });
  const cmd = (lines, options = {}) => {
    const script = box.write(join(box.temp, "script.cmd"), ["@echo off", ...lines, ""].join("\r\n"));
    return exec([...wine, "cmd", "/c", windowsPath(script)], options);
  };
  const argv = (args) => piped([...tc, ...args]);
  return { ...box, env, bin, exec, cmd, argv, tc: (args, options = {}) => exec([...tc, ...args], options) };
}
