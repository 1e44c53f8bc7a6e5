import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { quietClipanion } from "./clipanion.ts";
import { ROOT } from "./paths.ts";
import { packedRanks } from "./ranks.ts";

/**
 * Parts of Bun that tc never calls. Bun cannot prove that, since some dependencies reach globals by computed
 * names. A call to one of these throws ERR_FEATURE_REMOVED: take it off this list to use it.
 */
const UNUSED_FEATURES = `bundler color cron csrf fs-router html-rewriter http3 image inspector macros markdown
  native-addons node-vm password plugin profiler redis s3 secrets shadow-realm shell source-maps sql terminal test
  udp webview xml`.split(/\s+/);

const MAIN = join(ROOT, "src", "frontends", "cli", "main.ts");
const WORKERS = [join(ROOT, "src", "code", "index", "worker.ts"), join(ROOT, "src", "store", "worker.ts")];

/** Bun's runtime for another platform. */
export interface Runtime {
  target: Bun.Build.CompileTarget;
  executablePath: string;
}

/**
 * Compiles the command line to one executable. For this machine it is compiled ahead of time, which
 * starts twice as fast and is smaller; for another `runtime`, Bun can only compile to bytecode.
 */
export async function buildExecutable(outfile: string, runtime?: Runtime, entry = MAIN): Promise<void> {
  mkdirSync(dirname(outfile), { recursive: true });
  const scratch = mkdtempSync(`${outfile}-`);
  const compile = {
    outfile: join(scratch, basename(outfile)),
    // A cloned repository's .env or bunfig.toml must not reach tc or its child.
    autoloadDotenv: false,
    autoloadBunfig: false,
    // Bun's default locale is English whatever LANG says. Code that is compiled ahead of time needs no interpreter.
    trim: { locales: ["en"], remove: runtime ? UNUSED_FEATURES : [...UNUSED_FEATURES, "interpreter"] },
    ...(runtime ?? { aot: true, functionSource: false }),
  };
  try {
    const { outputs } = await Bun.build({
      entrypoints: [entry, ...WORKERS],
      target: "bun",
      format: "esm",
      splitting: true,
      minify: true,
      bytecode: runtime !== undefined,
      plugins: [quietClipanion, packedRanks],
      compile,
    });
    // Bun writes in small pieces. Linux caches a file written at once in large pages, and starts it a fifth sooner.
    const whole = join(scratch, "whole");
    writeFileSync(whole, readFileSync(outputs[0].path), { mode: 0o755 });
    renameSync(whole, outfile);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
