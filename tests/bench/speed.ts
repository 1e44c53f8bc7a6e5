// Times and memory, with the store on. Usage: bun tests/bench/speed.ts [PART…]; the parts are at the end.
// CAPTURES names a folder of real outputs, plain or gzipped. PEERS names a JSON file of
// {"name": ["program", "argument", "{command}"]}, and each peer then reads the same inputs.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { connect } from "../mcp/support.ts";
import { CASES } from "../support/fixtures.ts";
import { startServer } from "../support/serve.ts";
import { idIn, sandbox, TC } from "../support/tc.ts";
import { KINDS, writeInput } from "./inputs.ts";
import { commandCalls, spawned, warmCalls } from "./interfaces.ts";
import { emptyProgram, medians, printTable, quantile, rounded, sizeName } from "./measure.ts";

const PEER_TIMEOUT_MS = 6000;
/** Servers refuse larger requests. */
const LARGEST_REQUEST = 20e6;
const SMALLEST_LOG = 500e3;

const box = sandbox();
// As where it is installed: on a short PATH.
box.env.PATH = `${dirname(TC)}:/usr/bin:/bin`;
process.env.TC_HOME = join(box.root, "library");
const peers = process.env.PEERS ? JSON.parse(readFileSync(process.env.PEERS, "utf8")) : {};
const file = join(box.cwd, "input.log");
const roundsFor = (bytes) => (bytes < 1e6 ? 41 : bytes < 1e8 ? 7 : 3);

function* captures() {
  const folder = process.env.CAPTURES;
  for (const name of folder ? readdirSync(folder, { recursive: true }).sort() : []) {
    if (!/\.(?:log|txt)(?:\.gz)?$/.test(name)) continue;
    const bytes = readFileSync(join(folder, name));
    yield name.endsWith(".gz") ? Buffer.from(Bun.gunzipSync(bytes)) : bytes;
  }
}

function peerCalls(command) {
  const options = { env: { ...process.env, HOME: sandbox().home, TMPDIR: box.temp }, timeout: PEER_TIMEOUT_MS };
  const callOf = (argv) => {
    const words = argv.map((word) => word.replace("{command}", command));
    return { run: () => spawned(box, words, file, options) };
  };
  return Object.fromEntries(Object.entries(peers).map(([name, argv]) => [name, callOf(argv)]));
}

/** For each call, the lowest, median and highest of its ratios to `base`. */
function spreadOf(rows, base) {
  const spread = (name) =>
    [0, 0.5, 0.999].map((share) =>
      quantile(
        rows.map((row) => row[name] / row[base]),
        share,
      ),
    );
  return Object.fromEntries(
    Object.keys(rows[0]).flatMap((name) => (name === base ? [] : [[name, spread(name).join(" / ")]])),
  );
}

async function startUp() {
  const empty = await emptyProgram(box);
  const rows = [];
  for (const { bytes, command, tool } of CASES.filter(({ bytes }) => bytes.length >= 6e3 && bytes.length <= 16e3)) {
    writeFileSync(file, bytes);
    const calls = { empty: { run: () => spawned(box, [empty]) }, ...commandCalls(box, file, command) };
    rows.push({ tool, times: await medians({ ...calls, ...peerCalls(command) }, 15) });
  }
  const rowOf = (name, some) => ({
    fixtures: `${some.length} ${name}`,
    "empty, ms": quantile(
      some.map(({ times }) => times.empty),
      0.5,
    ),
    ...spreadOf(
      some.map(({ times }) => times),
      "empty",
    ),
  });
  const ofPytest = rows.filter(({ tool }) => tool === "pytest");
  printTable("Fixtures of 6 to 16 KB against an empty program: lowest / median / highest", [
    rowOf("of all tools", rows),
    rowOf("of pytest", ofPytest),
  ]);
}

async function logs() {
  const rows = [];
  for (const bytes of captures()) {
    if (bytes.length < SMALLEST_LOG) continue;
    writeFileSync(file, bytes);
    const ci = { run: () => spawned(box, [TC, "ci", file]) };
    rows.push(await medians({ pipe: commandCalls(box, file, "").pipe, ci, ...peerCalls("") }, 9));
  }
  if (!rows.length) return;
  const own = {
    logs: rows.length,
    "tc pipe, ms": quantile(
      rows.map(({ pipe }) => pipe),
      0.5,
    ),
  };
  printTable("Captures of 500 KB or more against tc pipe: lowest / median / highest", [
    { ...own, ...spreadOf(rows, "pipe") },
  ]);
}

async function throughput() {
  const inputs = Object.entries(KINDS).map(([kind, { command }]) => [
    kind,
    command,
    () => writeInput(file, kind, 200e6),
  ]);
  const real = Buffer.concat([...captures()]);
  if (real.length) inputs.push(["captures, joined", "", () => writeFileSync(file, Buffer.alloc(200e6, real))]);
  const rows = [];
  for (const [input, command, write] of inputs) {
    write();
    const id = idIn(spawned(box, [TC, "pipe", "--cmd", command], file).stdout.toString());
    const zstd = { run: () => spawned(box, ["zstd", "-1", "-c", file], undefined, { stdout: "ignore" }) };
    const search = {
      run: () => spawned(box, [TC, "show", id, "--grep", "negative|corrupt|expired"], undefined, { timeout: 60_000 }),
    };
    const { zstd: base, ...times } = await medians(
      { zstd, pipe: commandCalls(box, file, command).pipe, "show --grep": search },
      5,
    );
    const all = Object.entries({ ...times, ...(await medians(peerCalls(command), 1)) });
    rows.push({
      input,
      "zstd -1, ms": base,
      ...Object.fromEntries(all.map(([name, ms]) => [name, `${rounded(ms / base)}×`])),
    });
    box.tc(["gc", "--all"]);
  }
  printTable("200 MB, against zstd -1", rows);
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
      rows.push({ input: `${kind}, ${sizeName(bytes)}`, ...(await medians(calls, roundsFor(bytes))) });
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

const PARTS = { "start-up": startUp, logs, throughput, memory, interfaces };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) await PARTS[name]();
rmSync(box.root, { recursive: true });
