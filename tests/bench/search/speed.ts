// Times search, refs, symbol and map on Go's library, against one `rg -ci` scan of it.
//   bun tests/bench/search/speed.ts [COPIES]
// COPIES makes the tree that many times larger. Times are medians of interleaved runs.
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { $ } from "bun";
import { TC } from "../../support/tc.ts";

const copies = Number(process.argv[2] ?? 1);
const scratch = mkdtempSync(join(tmpdir(), "tc-bench-"));
const [tree, state, coldState] = ["tree", "state", "cold"].map((name) => join(scratch, name));
const QUERIES = [
  "tls handshake timeout",
  "gzip header checksum",
  "parse time zone offset",
  "grow the stack of a goroutine",
  "escape html attribute",
];
const NAMES = ["ListenAndServeTLS", "ParseInLocation", "NewScanner", "MarshalIndent", "SetDeadline"];

const CALLS: Record<string, (round: number) => string[]> = {
  "rg -ci": (round) => ["rg", "-ci", QUERIES[round].split(" ")[1], "."],
  "search, nothing cached": (round) => {
    rmSync(coldState, { recursive: true, force: true });
    return ["env", `TC_HOME=${coldState}`, TC, "search", QUERIES[round]];
  },
  search: (round) => [TC, "search", QUERIES[round]],
  refs: (round) => [TC, "refs", NAMES[round]],
  "symbol, first time": (round) => [TC, "symbol", NAMES[round]],
  symbol: (round) => [TC, "symbol", NAMES[round]],
  map: () => [TC, "map"],
  "map --query": (round) => [TC, "map", "--query", QUERIES[round]],
};
const AFTER_EDIT: typeof CALLS = {
  "search after an edit": (round) => {
    appendFileSync(join(tree, "edited.go"), "// More.\n");
    Bun.sleepSync(50);
    return [TC, "search", QUERIES[round]];
  },
};

function measure(argv: string[]) {
  const start = performance.now();
  const { success, stderr, resourceUsage } = Bun.spawnSync(argv, {
    cwd: tree,
    env: { ...process.env, TC_HOME: state },
  });
  if (!success) throw new Error(`${argv.join(" ")} failed: ${stderr}`);
  return {
    ms: performance.now() - start,
    cpuMs: Number(resourceUsage.cpuTime.total) / 1000,
    megabytes: resourceUsage.maxRSS / 2 ** 20,
  };
}

function medians(calls: typeof CALLS) {
  const rounds = QUERIES.map((_, round) => Object.values(calls).map((argvOf) => measure(argvOf(round))));
  return Object.keys(calls).map((call, at) => {
    const median = (key: "ms" | "cpuMs" | "megabytes") =>
      Math.round(rounds.map((runs) => runs[at][key]).sort((a, b) => a - b)[2]);
    return { call, ms: median("ms"), cpuMs: median("cpuMs"), megabytes: median("megabytes") };
  });
}

try {
  mkdirSync(tree);
  await $`cp -r ${(await $`go env GOROOT`.text()).trim()}/src/ ${tree}/0`;
  for (let copy = 1; copy < copies; copy++) await $`/bin/cp -al ${tree}/0 ${tree}/${copy}`;
  appendFileSync(join(tree, "edited.go"), "package edited\n");
  Bun.sleepSync(50);
  measure([TC, "map"]);
  const rows = [...medians(CALLS), ...medians(AFTER_EDIT)];
  const ratio = (value: number, base: number) => Number((value / base).toFixed(2));
  console.table(
    rows.map((row) => ({ ...row, "× rg": ratio(row.ms, rows[0].ms), "× rg's CPU": ratio(row.cpuMs, rows[0].cpuMs) })),
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
