// What it costs to put tc around a command, and before an SDK's request to its model. Medians of interleaved rounds.
// Usage: bun tests/bench/wrapping.ts [ANOTHER_TC]
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES, sandbox, TC } from "../support/tc.ts";
import { printTable, quantile } from "./measure.ts";

const ROUNDS = 31;
const box = sandbox();
const folder = join(FIXTURES, "tools");
const captures = readdirSync(folder)
  .filter((name) => name.endsWith(".txt"))
  .map((name) => readFileSync(join(folder, name), "utf8"));
const all = captures.join("");
box.write("small", captures.toSorted((a, b) => Math.abs(a.length - 1e4) - Math.abs(b.length - 1e4))[0]);
box.write("large", all.repeat(Math.ceil(2e7 / all.length)).slice(0, 2e7));

/** A request whose history tc has seen, as the adapters send it. */
function request(count) {
  const texts = captures.filter(({ length }) => length < 50_000).slice(0, count);
  const results = texts.map((text, at) => ({ id: `call_${at}`, tool: "shell", text, isNew: true }));
  return `${JSON.stringify({ name: "history", results, options: {} })}\n`;
}

const programs = { tc: TC, ...(process.argv[2] && { other: process.argv[2] }) };
const cases = [
  ...Object.entries(programs).flatMap(([name, tc]) => [
    { name: `${name} run true`, argv: [tc, "run", "true"] },
    { name: `${name} run, 10 KB`, argv: [tc, "run", "sh", "-c", "cat <small"] },
    { name: `${name} run, 20 MB`, argv: [tc, "run", "sh", "-c", "cat <large"] },
  ]),
  ...[5, 100].map((count) => ({
    name: `a request with ${count} results`,
    argv: [TC, "library-call"],
    input: request(count),
  })),
].map((it) => ({ ...it, wall: [], cpu: [] }));

for (let round = 0; round < ROUNDS; round++) {
  for (const { argv, input = "", wall, cpu } of cases) {
    const start = performance.now();
    const { resourceUsage } = Bun.spawnSync(argv, {
      cwd: box.cwd,
      env: box.env,
      stdin: input ? Buffer.from(input) : "ignore",
    });
    wall.push(performance.now() - start);
    cpu.push(Number(resourceUsage.cpuTime.total) / 1000);
  }
}
printTable(
  "Milliseconds",
  cases.map(({ name, wall, cpu }) => ({ name, wall: quantile(wall, 0.5), cpu: quantile(cpu, 0.5) })),
);
