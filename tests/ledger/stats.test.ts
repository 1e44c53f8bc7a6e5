import { expect, setDefaultTimeout, test } from "bun:test";
import fc from "fast-check";
import Papa from "papaparse";
import { runCommand } from "../../src/commands/run/index.ts";
import { bars } from "../../src/frontends/cli/bars.ts";
import { estimateTokens } from "../../src/kernel/index.ts";
import { commandName } from "../../src/store/ledger/command-name.ts";
import { formatShare } from "../../src/store/ledger/format.ts";
import { ledgerRuns } from "../../src/store/ledger/index.ts";
import { checkOutput, DAY_MS, pipeThrough, recordsIn, statsIn, writeRecords } from "../support/ledger.ts";
import { sandbox } from "../support/tc.ts";

setDefaultTimeout(60_000);

const CALL = 25;
const MINUTE = 60_000;

function withRecords(records) {
  const box = sandbox();
  writeRecords(box, records);
  return box;
}

test("a saving is the original less the digest, and a fetch-back is charged to its digest", () => {
  const box = sandbox();
  const { id, digest } = pipeThrough(box, checkOutput(500));
  pipeThrough(box, checkOutput(1), "./other");
  const before = statsIn(box).total;
  expect(before).toMatchObject({ outputs: 2, digests: 1, losses: 0, fidelity: 1, fetchBackRate: 0 });
  expect(before.saved / (estimateTokens(checkOutput(500)) - estimateTokens(digest))).toBeCloseTo(1, 1);

  const fetched = box.tc(["show", id, "1-100"], { cwd: box.temp }).stdout;
  const { total, by } = statsIn(box, ["--project"]);
  expect(total).toMatchObject({ outputs: 2, saved: before.saved - estimateTokens(fetched) - CALL, fetchBackRate: 1 });
  expect(by.command).toMatchObject([
    { name: "check", fetches: 1 },
    { name: "other", fetches: 0 },
  ]);
});

test("fetching everything back is a loss, and is printed as one", () => {
  const box = sandbox();
  box.tc(["show", pipeThrough(box, checkOutput(500)).id]);
  const { total, largestSavings, largestLosses, estimate } = statsIn(box, ["--price", "1000"]);
  expect(total.saved).toBeLessThan(0);
  expect([largestSavings.length, largestLosses[0].saved, total.lostTokens]).toEqual([0, total.saved, -total.saved]);
  expect(estimate.usd).toBeCloseTo(total.saved / 1000);
  const { stdout } = box.tc(["stats", "--price", "1000"]);
  for (const part of [/Net LOSS +-\d/, /Reduction +-\d/, /Estimate +-\$0\.\d\d/, /░+│\n/]) expect(stdout).toMatch(part);
});

test("in Claude Code, a fetch-back costs only what the client shows of it", () => {
  const box = sandbox();
  box.tc(["show", pipeThrough(box, checkOutput(5000)).id], { env: { CLAUDECODE: "1" } });
  expect(statsIn(box).total.fetchTokens).toBeWithin(400, 800);
});

test("output that the host would have cut earns nothing", () => {
  const box = withRecords([{ tokensBefore: 9_000_000, tokensHost: 550, tokensAfter: 900 }]);
  expect(statsIn(box).total).toMatchObject({ original: 9_000_000, baseline: 550, saved: -350, losses: 1 });
});

test("where the host is unknown, a huge output counts as what a usual one shows", () => {
  const box = sandbox();
  const { id } = pipeThrough(box, checkOutput(50_000));
  box.tc(["pipe", "--raw"], { input: checkOutput(50_000) });
  box.tc(["show", id]);
  const [raw, digested] = statsIn(box).recent;
  expect(raw).toMatchObject({ baseline: 10_000, saved: 0 });
  expect(digested).toMatchObject({ baseline: 10_000, fetchTokens: 10_000 + CALL });
  expect(digested.original).toBeGreaterThan(300_000);
});

test("what is handed over early is part of the cost", async () => {
  const box = sandbox({ early: checkOutput(10), late: checkOutput(2000) });
  const pieces = [];
  const partials = { silenceMs: 100, intervalMs: 60_000 };
  const script = "cat early; until [ -e seen ]; do sleep 0.05; done; cat late";
  const take = (bytes) => {
    pieces.push(bytes);
    box.write("seen", "");
  };
  await runCommand(["sh", "-c", script], take, { cwd: box.cwd, command: "./check", partials });
  const sent = (await ledgerRuns({ cwd: box.cwd })).reduce((sum, run) => sum + run.sent, 0);
  expect(sent / estimateTokens(Buffer.concat(pieces))).toBeCloseTo(1, 1);
});

const FIRST = { session: "a", command: "make", id: "aaaaaaaa", hides: true, bytes: 4000, lines: 90, exitCode: 1 };

test.each([
  ["the same command and output", {}, 1],
  ["the same with TC_RAW", { command: "TC_RAW=1 make", id: undefined, hides: undefined }, 1],
  ["an output in which only times differ", { id: "bbbbbbbb" }, 1],
  ["another output", { id: "bbbbbbbb", bytes: 4100 }, 0],
  ["another exit status", { exitCode: 0 }, 0],
  ["another command", { command: "make all" }, 0],
  ["another session", { session: "b" }, 0],
  ["ten minutes later", { time: Date.now() + 9 * MINUTE }, 0],
])("rerun or not: %s", (_, change, reruns) => {
  const { total } = statsIn(
    withRecords([
      { ...FIRST, time: Date.now() - MINUTE },
      { ...FIRST, ...change },
    ]),
  );
  expect(total).toMatchObject(reruns ? { reruns, saved: 900 - 100 - CALL, fetchBackRate: 1 } : { reruns, saved: 1800 });
});

test("a repeat is no rerun if nothing was hidden or no session is known", () => {
  const pairs = [{ hides: undefined }, { session: undefined }].flatMap((change) =>
    Array(2).fill({ ...FIRST, ...change }),
  );
  expect(statsIn(withRecords(pairs)).total).toMatchObject({ outputs: 4, reruns: 0 });
});

test("every breakdown adds up to the total", () => {
  const record = fc.record({
    time: fc.integer({ min: Date.now() - 3 * DAY_MS, max: Date.now() }),
    kind: fc.constantFrom("output", "output", "fetch"),
    id: fc.constantFrom("aaaaaaaa", "bbbbbbbb", "cccccccc"),
    format: fc.constantFrom("go", "jest"),
    command: fc.constantFrom("go test", "jest", undefined),
    tokensHost: fc.nat(2000),
    tokensAfter: fc.nat(2000),
  });
  const records = fc
    .sample(record, { seed: 7, numRuns: 300 })
    .map((one) => ({ ...one, ...(one.kind === "fetch" && { tokensHost: 0 }) }));
  const { total, by } = statsIn(withRecords(records));
  const sum = (rows, value) => rows.reduce((all, row) => all + value(row), 0);
  expect(total.saved).toBe(sum(records, (one) => one.tokensHost - one.tokensAfter - (one.kind === "fetch" ? CALL : 0)));
  for (const rows of Object.values(by)) expect(sum(rows, (row) => row.saved)).toBe(total.saved);
});

test("days are local and have no holes, and the period and project limit what counts", () => {
  const noon = Math.floor(Date.now() / DAY_MS - 5) * DAY_MS + DAY_MS / 2;
  const dates = [0, 1, 2, 3].map((days) => new Date(noon + days * DAY_MS).toISOString().slice(0, 10));
  const box = withRecords([
    { time: noon - 40 * DAY_MS },
    { time: noon },
    { time: noon + 2 * DAY_MS, project: "/other" },
  ]);
  const daysIn = (TZ) => statsIn(box, [], { env: { TZ } }).by.day.map((day) => [day.name, day.outputs]);
  expect(daysIn("UTC")).toEqual([
    [dates[0], 1],
    [dates[1], 0],
    [dates[2], 1],
  ]);
  expect(daysIn("Pacific/Kiritimati")).toEqual([
    [dates[1], 1],
    [dates[2], 0],
    [dates[3], 1],
  ]);
  const outputs = (...args) => statsIn(box, args).total.outputs;
  expect([
    outputs("--days", "90"),
    outputs("--days", "9".repeat(20)),
    outputs("--project"),
    outputs("--days", "1"),
  ]).toEqual([3, 3, 1, 0]);
});

test("percentiles, and the two figures that stand beside every reduction", () => {
  const box = withRecords(
    Array.from({ length: 100 }, (_, at) => ({ durationMs: 100 - at, signalKept: 3, signalFound: 4 })),
  );
  expect(statsIn(box).total).toMatchObject({ p50Ms: 50, p95Ms: 95, fidelity: 0.75, reduction: 0.9 });
  for (const by of ["", "day", "format", "command", "agent", "project", "reason"]) {
    const headings = box.tc(["stats", "--by", by]).stdout.match(/^By .*/gm);
    for (const heading of headings) expect(heading).toMatch(/reduction +fidelity +fetch-back$/);
  }
  expect([0.99999, 0.00001, 1, null].map(formatShare)).toEqual(["99.9%", "0.1%", "100.0%", "-"]);
});

test("with no option, money comes from the price setting, or else from each run's model", () => {
  const saving = (model) => ({ model, via: "claude", tokensHost: 1_000_100, tokensAfter: 100 });
  const box = withRecords(["claude-opus-5-6[1m]", "us.anthropic.claude-haiku-4-5-20251001-v1:0", "other"].map(saving));
  expect(statsIn(box).estimate).toEqual({
    usd: 5,
    usdPerMillion: 2.5,
    source: expect.stringContaining("leaves out 1 run "),
  });
  box.tc(["config", "set", "price", "0.5"]);
  expect(statsIn(box).estimate.usd).toBe(1.5);
  expect(statsIn(box, ["--price", "2"]).estimate.usd).toBe(6);
  expect(statsIn(withRecords([saving("other")])).estimate).toBeUndefined();
});

test("money is an estimate at the user's price or a dated list price", () => {
  const box = withRecords([{ via: "http", tokensHost: 2_000_100 }]);
  expect(box.tc(["stats"]).stdout).not.toContain("$");
  expect(box.tc(["stats", "--price", "$2.50"]).stdout).toMatch(/Estimate +\$5\.00 .*your price/);
  expect(box.tc(["stats", "--model", "Claude-Sonnet-4.5-20250929"]).stdout).toMatch(
    /Estimate +\$6\.00 .*list price of \w+ 20/,
  );
});

test.each([
  [["--model", "gpt-5.4-mini"], "No price is known"],
  [["--price", "2,50"], 'not "2,50"'],
  [["--days", "0"], "--days takes a whole number"],
  [["--by", "week"], "--by takes one of"],
  [["--json", "--csv"], "not both"],
])("%j is refused with its cause", (args, cause) => {
  expect(sandbox().tc(["stats", ...args])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});

test("a command stays text in CSV and in the terminal", () => {
  const formulas = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "=1\n+2", "\uff1d1"];
  const plain = ['say "a,b"\nnext', "2 + 2", "\x1b[2Jclear"];
  const box = withRecords([...formulas, ...plain].map((command) => ({ command, tokensHost: 0 })));
  const parsed = (...args) => Papa.parse(box.tc(["stats", "--csv", ...args]).stdout.trim(), { header: true }).data;
  const rows = parsed("--by", "run").reverse();
  expect(rows.map((row) => row.command)).toEqual([...formulas.map((text) => `'${text}`), ...plain]);
  expect(rows[0].saved).toBe("-100");
  expect(parsed()).toMatchObject([{ day: expect.stringMatching(/^\d{4}-\d\d-\d\d$/), outputs: "11", saved: "-1100" }]);
  for (const by of ["run", "command"]) expect(box.tc(["stats", "--by", by]).stdout).not.toContain("\x1b");
});

test("recent decisions have their reasons, and the ledger holds no output or secret", () => {
  const box = sandbox();
  const secret = `ghp_${"a1B2".repeat(9)}`;
  pipeThrough(box, checkOutput(500), `./check --token ${secret}`, ["--query", "private words"]);
  pipeThrough(box, checkOutput(1));
  box.tc(["run", "--raw", "--", "seq", "5000"]);
  expect(box.tc(["stats", "--by", "run"]).stdout).toMatch(/ 0 +- +raw +seq 5000\n.* small .*\n.* digested /);
  for (const text of [secret, "catalogue", "private"]) expect(JSON.stringify(recordsIn(box))).not.toContain(text);
});

test("an empty ledger, or one that is off, says so", () => {
  const box = sandbox();
  const env = { TC_LEDGER: "false" };
  box.tc(["pipe"], { input: checkOutput(500), env });
  const { status, stdout, stderr } = box.tc(["stats"], { env });
  expect([status, stdout]).toEqual([0, "Nothing is recorded for the last 30 days, every project.\n"]);
  expect(stderr).toContain("the setting ledger is off");
  expect(statsIn(box).total).toMatchObject({ saved: 0, reduction: null, fidelity: null });
  expect(box.tc(["stats", "--csv"]).stdout).toMatch(/^day,outputs,.*\r\n$/);
});

test.each([
  ["cd web && CI=1 npm run build -- --prod", "npm run build"],
  ["git -C sub log --oneline | head", "git log"],
  ["timeout 60 .venv/bin/python -m pytest tests/a.py", "python pytest"],
  ["grep -rn needle src", "grep"],
  ["FLAGS='-a -b' cargo test parser 2>&1", "cargo test"],
])("%s is grouped as %s", (command, name) => expect(commandName(command)).toBe(name));

test("the chart has one scale for gains and losses", () => {
  expect(bars([30, -10, 0, 5], 4)).toEqual([" │███", "░│", " │", " │▌"]);
});
