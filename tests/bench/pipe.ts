// Start-up, throughput and memory of `tc pipe` and `tc run`, with the store on.
// Run with `bun tests/bench/pipe.ts` after `bun run build`. Runs are interleaved, and the minimum counts.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { sandbox, TC } from "../support/tc.ts";
import { generate, KINDS, writeInput } from "./inputs.ts";

const box = sandbox({ "empty.ts": "" });
const { cwd, env } = box;
const hint = ["--cmd", KINDS.log.command];
const empty = join(box.root, "empty");
const compile = { outfile: empty, aot: true, autoloadDotenv: false, autoloadBunfig: false };
await Bun.build({ entrypoints: [join(cwd, "empty.ts")], target: "bun", format: "esm", compile });

/** Prints each command's time as a ratio to the first one's. */
function compare(title, rounds, commands, prepare) {
  const fastest = {};
  for (let round = 0, run = 0; round < rounds; round++) {
    for (const [name, argv] of Object.entries(commands)) {
      prepare(run++);
      const start = performance.now();
      const { exitCode } = Bun.spawnSync(argv, { cwd, env, stdout: "ignore" });
      fastest[name] = Math.min(fastest[name] ?? Infinity, performance.now() - start);
      if (exitCode !== 0) throw new Error(`${name} failed.`);
    }
  }
  console.log(title);
  const [baseline] = Object.values(fastest);
  for (const [name, ms] of Object.entries(fastest)) {
    console.log(`  ${name.padEnd(14)} ${ms.toFixed(2).padStart(8)} ms  ${(ms / baseline).toFixed(2)}x`);
  }
}

const through = (file) => ({ "tc pipe": [TC, "pipe", ...hint, file], "tc run": [TC, "run", ...hint, "cat", file] });

// Each run gets an output that is not stored yet.
compare("10 KB (target: at most 2.5x)", 200, { "empty program": [empty], ...through("small.log") }, (run) =>
  box.write("small.log", [...generate("log", 10_000, run + 1)].join("")),
);

writeInput(join(cwd, "large.log"), "log", 200e6);
compare(
  "200 MB (target: at most 1x)",
  7,
  { "zstd -1": ["zstd", "-1", "-c", "large.log"], ...through("large.log") },
  () => box.tc(["gc", "--all"]),
);

const huge = Bun.spawnSync([TC, "run", ...hint, "cat", ...Array(10).fill("large.log")], { cwd, env });
console.log(`2 GB (target: under 150 MB)\n  tc run peaks at ${Math.round(huge.resourceUsage.maxRSS / 2 ** 20)} MB`);
rmSync(box.root, { recursive: true });
