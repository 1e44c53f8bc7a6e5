// Calls on a store of 100,000 outputs, against the same calls on an empty one.
// Run with `bun tests/bench/store.ts` after `bun run build`. Runs are interleaved, and the median CPU time counts.
import { appendFileSync, mkdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { dataOf, fileOf, filesUnder, log } from "../support/outputs.ts";
import { idIn, sandbox, TC } from "../support/tc.ts";

const OUTPUTS = 100_000;
const ROUNDS = 101;

const [empty, full] = [sandbox(), sandbox()];
const [id] = [empty, full].map((box) => idIn(box.tc(["pipe"], { input: log() }).stdout));

// Copies under other ids stand in for outputs, since the calls that are timed do not read them.
const [journal] = filesUnder(join(dataOf(full), "journal"));
const [stored, record] = [readFileSync(fileOf(full, id)), readFileSync(journal, "utf8")];
for (let count = 0; count < OUTPUTS; count++) {
  const other = Bun.SHA1.hash(`${count}`, "hex").slice(0, 8);
  mkdirSync(dirname(fileOf(full, other)), { recursive: true });
  writeFileSync(fileOf(full, other), stored);
  appendFileSync(journal, record.replace(id, other));
}

const CALLS = {
  "tc pipe": { args: ["pipe"] },
  "tc pipe, pruning due": { args: ["pipe"], isPruningDue: true },
  "tc show": { args: ["show", id, "1-10"] },
  "tc list": { args: ["list"] },
};

function milliseconds(box, { args, isPruningDue }, input) {
  const due = Date.now() / 1000 + (isPruningDue ? -60 : 60);
  utimesSync(join(dataOf(box), "pruning.json"), due, due);
  const run = Bun.spawnSync([TC, ...args], { cwd: box.cwd, env: box.env, stdin: Buffer.from(input) });
  if (!run.success) throw new Error(run.stderr.toString());
  return Number(run.resourceUsage.cpuTime.total) / 1000;
}

for (const [number, [name, call]] of Object.entries(CALLS).entries()) {
  const rounds = Array.from({ length: ROUNDS }, (_, round) =>
    [empty, full].map((box) => milliseconds(box, call, log(170, `c${number}r${round}`))),
  );
  const [before, after] = [0, 1].map((side) => rounds.map((times) => times[side]).sort((a, b) => a - b)[ROUNDS >> 1]);
  console.log(`${name.padEnd(22)} ${before.toFixed(2)} ms  ${after.toFixed(2)} ms  ${(after / before).toFixed(2)}x`);
}
for (const { root } of [empty, full]) rmSync(root, { recursive: true });
