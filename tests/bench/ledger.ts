// The time of `tc stats` on a large ledger, beside that of one JSON.parse of each record: `bun tests/bench/ledger.ts`.
import { rmSync } from "node:fs";
import { DAY_MS, recordsIn, writeRecords } from "../support/ledger.ts";
import { sandbox } from "../support/tc.ts";

const RECORDS = Number(process.argv[2] ?? 100_000);
const FORMATS = ["pytest", "cargo", "jest", "git", "generic"];

function record(_, index) {
  const time = Date.now() - Math.floor((1 - index / RECORDS) * 29 * DAY_MS);
  const id = (index - Number(index % 20 === 19)).toString(16).padStart(8, "0");
  if (index % 20 === 19) return { time, id, kind: "fetch", tokensBefore: 0, tokensHost: 0 };
  const format = FORMATS[index % FORMATS.length];
  const digest = { id, hides: true, gaps: [[2, 90]], digest: index.toString(16) };
  const measures = { bytes: 4000 + (index % 977), lines: 100, signalKept: 3, signalFound: 3, durationMs: index % 13 };
  const command = `${format} tests/test_${index % 20_000}.py`;
  return { time, format, command, session: `${index >> 8}`, tokensAfter: index % 1200, ...digest, ...measures };
}

function timed(work) {
  const start = performance.now();
  work();
  return Math.round(performance.now() - start);
}
const best = (work) => Math.min(...Array.from({ length: 7 }, () => timed(work)));

const box = sandbox();
writeRecords(box, Array.from({ length: RECORDS }, record));
const first = timed(() => box.tc(["stats"]));
const [parse, stats, metrics] = [() => recordsIn(box), () => box.tc(["stats"]), () => box.tc(["metrics"])].map(best);
console.log(`${RECORDS} records; parsing them takes ${parse} ms`);
for (const [name, ms] of Object.entries({
  "tc stats, building the index": first,
  "tc stats": stats,
  "tc metrics": metrics,
})) {
  console.log(`${name}: ${ms} ms, ${(ms / parse).toFixed(1)}x`);
}
rmSync(box.root, { recursive: true });
