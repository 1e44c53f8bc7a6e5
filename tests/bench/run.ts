// `npm run bench` prints the headline ratios. Set LOGS to a folder of labelled logs for grouping accuracy too.
// The other files here measure one feature each; docs/benchmarks.md lists them.
import { join } from "node:path";

function run(script, ...args) {
  const { exitCode } = Bun.spawnSync([process.execPath, join(import.meta.dir, script), ...args], {
    stdio: ["ignore", "inherit", "inherit"],
  });
  if (exitCode !== 0) process.exit(1);
}

run("speed.ts", "start-up", "logs", "throughput", "memory");
if (process.env.LOGS) run("grouping.ts", process.env.LOGS);
