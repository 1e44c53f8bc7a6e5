// Measures outlines on the standard libraries of the installed Python and Go.
// usage: bun tests/bench/code.ts [size] [speed]
// SKIMREAD=/path/to/skimread adds that tool to the speed comparison.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { loadText } from "../../src/code/source.ts";
import { TC } from "../support/tc.ts";

const scratch = mkdtempSync(join(tmpdir(), "tc-bench-"));
const state = join(scratch, "state");

function run(argv, input) {
  const env = { ...process.env, TC_HOME: state };
  const { stdout, stderr, success } = Bun.spawnSync(argv, { env, stdin: input ? Buffer.from(input) : "ignore" });
  if (!success) throw new Error(`${argv.join(" ")} failed: ${stderr}`);
  return stdout.toString();
}

const pythonLibrary = () => run(["python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))"]).trim();
const goLibrary = () => join(run(["go", "env", "GOROOT"]).trim(), "src");
const percent = (part, whole, digits) => `${((100 * part) / whole).toFixed(digits)}%`;

/** The least time of each case in milliseconds. The cases take turns, so that they share the machine's noise. */
function race(rounds, cases) {
  const least = {};
  for (let round = 0; round < rounds; round++) {
    for (const [name, { argv, before }] of Object.entries(cases)) {
      before?.();
      const start = performance.now();
      run(argv);
      least[name] = Math.min(least[name] ?? Number.POSITIVE_INFINITY, Math.round(performance.now() - start));
    }
  }
  return Object.entries(least)
    .map(([name, time]) => `${name} ${time} ms`)
    .join(", ");
}
const dropCache = () => rmSync(state, { recursive: true, force: true });

const PARTS = {
  size() {
    const file = join(goLibrary(), "net/http/server.go");
    const whole = countTokens(readFileSync(file, "utf8"));
    for (const flags of [[], ["--brief"]]) {
      const tokens = countTokens(run([TC, "outline", file, ...flags]));
      console.log(`${["outline", ...flags].join(" ")}: ${tokens} of ${whole} tokens, ${percent(tokens, whole, 1)}`);
    }
  },
  speed() {
    for (const file of [join(pythonLibrary(), "mailbox.py"), join(goLibrary(), "net/http/fs_test.go")]) {
      const argv = [TC, "outline", file];
      const peer = process.env.SKIMREAD ? { skimread: { argv: [process.env.SKIMREAD, "outline", file] } } : {};
      const times = race(20, { uncached: { argv, before: dropCache }, cached: { argv }, ...peer });
      console.log(`${file}, ${loadText(file).split("\n").length - 1} lines: ${times}`);
    }
  },
};

try {
  for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[part]();
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
