// Start-up, throughput and memory, with the store on. With PEERS set to a JSON file of
// {"name": ["program", "argument", "{command}"]}, each peer reads the same inputs.
import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../mcp/support.ts";
import { startServer } from "../support/serve.ts";
import { idIn, sandbox, TC } from "../support/tc.ts";
import { KINDS, writeInput } from "./inputs.ts";
import { commandCalls, spawned, warmCalls } from "./interfaces.ts";
import { emptyProgram, fastest, printTable, rounded, sizeName } from "./measure.ts";

const PEER_TIMEOUT_MS = 6000;
/** Servers refuse larger requests. */
const LARGEST_REQUEST = 20e6;

const box = sandbox();
process.env.TC_HOME = join(box.root, "library");
const peers = process.env.PEERS ? JSON.parse(readFileSync(process.env.PEERS, "utf8")) : {};
const file = join(box.cwd, "input.log");
const roundsFor = (bytes) => (bytes < 1e6 ? 40 : bytes < 1e8 ? 5 : 3);

/** A peer's time, with what it did to the input. Slow ones run once. */
async function timePeer(argv, kind) {
  const { command, needle } = KINDS[kind];
  let last = null;
  const run = () => {
    const env = { ...process.env, HOME: sandbox().home, TMPDIR: box.temp };
    last = spawned(
      box,
      argv.map((word) => word.replace("{command}", command)),
      file,
      { env, timeout: PEER_TIMEOUT_MS },
    );
  };
  let { ms } = await fastest({ ms: { run } }, 1);
  if (last.exitCode !== 0) return { note: last.exitedDueToTimeout ? "timed out" : "refused" };
  ({ ms } = await fastest({ ms: { run } }, ms < 50 ? 20 : ms < 1000 ? 2 : 0).then((times) => ({
    ms: Math.min(ms, times.ms ?? ms),
  })));
  if (last.stdout.length * 4 > statSync(file).size && statSync(file).size > 1e6) return { ms, note: "passed on" };
  return {
    ms,
    note:
      needle && !last.stdout.includes(needle.match(/negative|corrupt|rounding|expired/)[0])
        ? "lost the failure"
        : undefined,
  };
}

/** Peers that would only time out on a larger input of a kind. */
const tooSlow = new Set();

async function peerCells(kind, ownMs) {
  const cells = {};
  for (const [name, argv] of Object.entries(peers)) {
    if (tooSlow.has(`${name} ${kind}`)) continue;
    const { ms, note } = await timePeer(argv, kind);
    if (statSync(file).size > 1e6 && !(ms < PEER_TIMEOUT_MS / 10)) tooSlow.add(`${name} ${kind}`);
    cells[name] = [ms && `${rounded(ms / ownMs)}×`, note].filter(Boolean).join(", ");
  }
  return cells;
}

async function startUp() {
  const empty = await emptyProgram(box);
  const rows = [];
  for (const [kind, { command }] of Object.entries(KINDS)) {
    writeInput(file, kind, 10_000);
    const calls = { empty: { run: () => spawned(box, [empty]) }, cat: { run: () => spawned(box, ["cat", file]) } };
    const { empty: floor, cat, ...times } = await fastest({ ...calls, ...commandCalls(box, file, command) }, 150);
    const ratios = Object.entries({ ...times, "run less cat": times.run - cat }).map(([name, ms]) => [
      name,
      `${rounded(ms / floor)}×`,
    ]);
    rows.push({
      input: kind,
      "empty, ms": floor,
      ...Object.fromEntries(ratios),
      ...(await peerCells(kind, times.pipe)),
    });
  }
  printTable("10 KB: tc against an empty program, and each peer against tc pipe", rows);
}

async function throughput() {
  const rows = [];
  for (const bytes of [20e6, 200e6]) {
    for (const [kind, { command }] of Object.entries(KINDS)) {
      writeInput(file, kind, bytes);
      const zstd = { run: () => spawned(box, ["zstd", "-1", "-c", file], undefined, { stdout: "ignore" }) };
      const times = await fastest({ zstd, pipe: commandCalls(box, file, command).pipe }, 5);
      box.tc(["gc", "--all"]);
      const own = {
        input: `${kind}, ${sizeName(bytes)}`,
        "tc pipe, ms": times.pipe,
        "zstd -1": `${rounded(times.zstd / times.pipe)}×`,
      };
      rows.push({ ...own, ...(await peerCells(kind, times.pipe)) });
    }
  }
  printTable("Large inputs: each time against that of tc pipe", rows);
}

async function interfaces() {
  const servers = { mcp: await connect(box), server: await startServer(box) };
  const rows = [];
  for (const bytes of [1e3, 30e3, 1e6, 200e6]) {
    for (const [kind, { command }] of Object.entries(KINDS)) {
      writeInput(file, kind, bytes);
      const { library, ...served } = warmCalls(servers, file, command);
      const calls = { ...commandCalls(box, file, command), ...(bytes <= LARGEST_REQUEST && served), library };
      calls.ci = { run: () => spawned(box, [TC, "ci", file]) };
      const id = idIn(spawned(box, [TC, "pipe", "--cmd", command], file).stdout.toString());
      if (id)
        calls["show --grep"] = {
          run: () => spawned(box, [TC, "show", id, "--grep", "fail"], undefined, { timeout: 60_000 }),
        };
      rows.push({ input: `${kind}, ${sizeName(bytes)}`, ...(await fastest(calls, roundsFor(bytes))) });
      box.tc(["gc", "--all"]);
    }
  }
  await Promise.all([servers.mcp.client.close(), servers.server.stop()]);
  printTable("Each interface, in milliseconds", rows);
}

/** Read from Linux's /proc while it runs: the peak that a parent is told of starts at the parent's own size. */
async function peakMegabytes(argv) {
  const child = Bun.spawn(argv, { cwd: box.cwd, env: box.env, stdout: "ignore" });
  let peak = 0;
  for (await Bun.sleep(50); child.exitCode === null; await Bun.sleep(5)) {
    const status = await Bun.file(`/proc/${child.pid}/status`)
      .text()
      .catch(() => "");
    peak = Math.max(peak, Number(status.match(/VmHWM:\s+(\d+)/)?.[1] ?? 0) / 1000);
  }
  return peak;
}

async function memory() {
  const rows = [];
  for (const kind of ["log", "distinct"]) {
    writeInput(file, kind, 200e6);
    const files = Array(10).fill(file);
    const run = await peakMegabytes([TC, "run", "--cmd", KINDS[kind].command, "cat", ...files]);
    rows.push({ input: kind, pipe: await peakMegabytes([TC, "pipe", ...files]), run });
    box.tc(["gc", "--all"]);
  }
  printTable("Peak memory on 2 GB, in MB", rows);
}

const PARTS = { "start-up": startUp, throughput, memory, interfaces };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[name]();
rmSync(box.root, { recursive: true });
