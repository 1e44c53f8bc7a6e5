import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { IS_WINDOWS } from "../../src/system/windows.ts";

export const ROOT = join(import.meta.dir, "..", "..");
export const TC = join(ROOT, "build", "out", IS_WINDOWS ? "tc.exe" : "tc");
export const FIXTURES = join(ROOT, "tests", "fixtures");

/** A scratch HOME, TMPDIR and project folder in which to run the compiled binary. */
export function sandbox(files = {}) {
  const root = realpathSync(mkdtempSync(join(process.env.TC_TEST_ROOT ?? tmpdir(), "box-")));
  const [home, cwd, temp] = ["home", "project", "tmp"].map((name) => join(root, name));
  for (const folder of [home, cwd, temp]) mkdirSync(folder);
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: temp, LANG: "C.UTF-8" };
  if (IS_WINDOWS) {
    const { SystemRoot, ComSpec, PATHEXT, OS } = process.env;
    Object.assign(env, { SystemRoot, ComSpec, PATHEXT, OS, USERPROFILE: home, APPDATA: home, TEMP: temp });
  }

  const write = (path, content, options = {}) => {
    const target = resolve(cwd, path);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, content, options);
    return target;
  };
  for (const [path, content] of Object.entries(files)) write(path, content);

  const exec = (argv, options = {}) => {
    const run = Bun.spawnSync(argv, {
      cwd: options.cwd ?? cwd,
      env: { ...env, ...options.env },
      stdin: options.input?.length ? Buffer.from(options.input) : "ignore",
    });
    const [stdout, stderr] = [run.stdout.toString(), run.stderr.toString()];
    return { status: run.exitCode, signal: run.signalCode, stdout, stderr, bytes: run.stdout };
  };
  return { root, home, cwd, temp, env, write, exec, tc: (args, options = {}) => exec([TC, ...args], options) };
}

/** The id in a digest's footer. */
export const idIn = (digest) => digest.match(/ show ([0-9a-f]{8,})/)?.[1];
