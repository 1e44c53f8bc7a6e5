// Times `tc show --grep` on large stored outputs against `zstd -1` on the same file, by interleaved medians.
// Run with `bun tests/bench/show.ts [FILE...]` after `bun run build`. Without files it generates 200 MB of each kind.
import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { idIn, sandbox, TC } from "../support/tc.ts";
import { KINDS, writeInput } from "./inputs.ts";
import { printTable, quantile } from "./measure.ts";

const ROUNDS = 3;
const SEARCHES = {
  word: ["--grep", "went negative"],
  "words, -i": ["--grep", "corrupt|expired|deadlock", "-i"],
  repeats: ["--grep", "balance \\w+ negative.*\\d+", "-C2"],
};

const box = sandbox();

function generated(kind) {
  writeInput(join(box.root, kind), kind, 200e6);
  return join(box.root, kind);
}

function measure(argv) {
  const start = performance.now();
  const { resourceUsage, success } = Bun.spawnSync(argv, { env: box.env, cwd: box.cwd, stdout: "ignore" });
  if (!success) throw new Error(`${argv.join(" ")} failed`);
  return { ms: performance.now() - start, megabytes: resourceUsage.maxRSS / 2 ** 20 };
}

const rows = [];
for (const file of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(KINDS).values().map(generated)) {
  const id = idIn(box.exec(["sh", "-c", '"$0" pipe "$1" | tail -n 1', TC, file]).stdout);
  if (!id) continue;
  const calls = [["zstd", "-1", "-c", file], ...Object.values(SEARCHES).map((args) => [TC, "show", id, ...args])];
  const rounds = Array.from({ length: ROUNDS }, () => calls.map(measure));
  const [zstd, ...times] = calls.map((_, call) =>
    quantile(
      rounds.map((round) => round[call].ms),
      0.5,
    ),
  );
  const ratios = Object.keys(SEARCHES).map((name, at) => [name, times[at] / zstd]);
  rows.push({
    input: basename(file),
    "zstd -1, ms": zstd,
    ...Object.fromEntries(ratios),
    "show, MB": measure([TC, "show", id]).megabytes,
  });
  if (file.startsWith(box.root)) rmSync(file);
}
printTable("tc show --grep, as a multiple of zstd -1", rows);
rmSync(box.root, { recursive: true });
