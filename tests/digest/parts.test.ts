// Chains, wrappers, causes and structure, through the binary.
import { expect, test } from "bun:test";
import { capture } from "../support/fixtures.ts";
import { idIn, sandbox } from "../support/tc.ts";

const box = sandbox();
const pipe = (input, command, ...args) => box.tc(["pipe", "--cmd", command, ...args], { input }).stdout;
const failing = (input, command) => pipe(input, command, "--exit-code", "1");
const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
const occurrences = (text, part) => text.split(part).length - 1;

test("the ledger credits a chain's saving to the part that was digested", () => {
  const own = sandbox();
  const command = "sed -i s/a/b/ lot.py && sed -n 1,2p lot.py; pytest -q";
  own.tc(["pipe", "--cmd", command], { input: `def fee():\n    return 3\n${capture("pytest-failures")}` });
  expect(JSON.parse(own.tc(["list", "--json"]).stdout).map((run) => run.command)).toEqual(["pytest -q"]);
});

test("interleaved services are told apart, and each prefix is printed once", () => {
  const trace = ["Traceback (most recent call last):", '  File "/srv/till.py", line 8, in charge', "KeyError: 'vat'"];
  const input = lines(300, (n) =>
    n % 2 ? `gate-1  | GET /bays/${n} 200` : `till-1  | ${trace[(n - 290) / 2] ?? `loaded tariff ${n}`}`,
  );
  const text = failing(input, "./up");
  expect(text).toContain(trace.join("\n"));
  expect([occurrences(text, "till-1"), occurrences(text, "gate-1")]).toEqual([1, 1]);
});

test("a log inside a JSON string is spelled out and folded", () => {
  const text = failing(capture("ansible-failed-host"), "ansible-playbook rollout.yml");
  expect(text).toMatch(/^ +0041_vouchers.sql: column voucher_code already exists$/m);
  expect(occurrences(text, "_prices.sql")).toBeLessThan(15);
});

test("failures that one exception caused are shown once, and all are named", () => {
  const why = "fee() missing 1 required positional argument: 'zone'";
  const failure = (n) =>
    `____ test_bay_${n} ____\n\n>       check()\nE       ${n ? `AssertionError: assert ${n} == 0, <Result TypeError("${why}")>` : `TypeError: ${why}`}\n\ntests/test_lot.py:${n + 9}: ${n ? "Assertion" : "Type"}Error\n`;
  const text = failing(`==== FAILURES ====\n${lines(12, failure)}==== 12 failed in 0.40s ====\n`, "pytest");
  expect(occurrences(text, why)).toBe(1);
  expect(text).toMatch(/same cause: .*test_bay_.*11/);
});

test("errors with one message keep each place's own line of source", () => {
  const error = (n) =>
    `lot.c:${n + 3}:9: error: expected ';' before '}' token\n   ${n + 3} |   open_bay_${n}()\n      |         ^`;
  const text = failing(lines(200, (n) => `cc -c part${n}.c`) + lines(8, error), "make");
  for (let n = 0; n < 8; n++) expect(text).toContain(`open_bay_${n}()`);
  expect(occurrences(text, "expected ';'")).toBe(1);
});

test.each(["pytest --collect-only -q", "cargo test -- --list", "rsync --dry-run -av a b"])(
  "%s is a list",
  (command) => {
    const input = lines(300, (n) => `tests/test_gate.py::test_${n % 40 ? "opens" : "error"}_${n}`);
    const text = pipe(input, command);
    for (let n = 0; n < 300; n++) expect(text).toContain(`_${n}\n`);
  },
);

test("JSON that stays complete has its keys and constant fields once, and --field still works", () => {
  const bays = Array.from({ length: 40 }, (_, n) => ({
    bay: `B${n}`,
    plate: `K-${n * 7919}`,
    zone: "harbour",
    hours: n * 3,
  }));
  const text = pipe(JSON.stringify({ bays }, null, 2), "curl -s api/bays");
  for (const { plate } of bays) expect(text).toContain(`"${plate}"`);
  expect([occurrences(text, '"plate"'), occurrences(text, "harbour")]).toEqual([1, 1]);
  expect(text).toContain("--field");
  expect(box.tc(["show", idIn(text), "--field", "bays[3].plate"]).stdout).toContain("K-23757");
});

test("a fetched page becomes its readable text", () => {
  const style = lines(200, (n) => `.bay-${n} { margin: ${n}px }`);
  const page = `<!DOCTYPE html>\n<html><head><title>Tariffs</title><style>${style}</style></head><body><h1>Night tariff</h1><p>Fees are <b>capped</b> at 12 &euro;.</p><script>${style}</script></body></html>\n`;
  const text = pipe(page, "curl -s https://lot.example/tariffs");
  expect(text).toContain("Fees are capped at 12 €.");
  expect(text).not.toContain("margin");
});

test("base64 folds, wrapped or not", () => {
  const blob = Buffer.from(lines(400, (n) => Bun.hash(`${n}`))).toString("base64");
  for (const form of [blob, blob.replace(/.{76}/g, "$&\n")]) {
    const text = pipe(`certificate of the north gate:\n${form}\nexpires in 3 days\n`, "./inspect");
    expect(text).toContain("expires in 3 days");
    expect(text.length).toBeLessThan(700);
  }
});

test("a filter replaces matched text, and the original stays stored", () => {
  const own = sandbox();
  const rule = `commands = ["deploy"]\n[[rules]]\naction = "replace"\nmatch = 'request_id=\\S+ (\\w+)'\nwith = "$1"\n`;
  own.write(`${own.home}/.config/tc/filters/deploy.toml`, rule);
  const input = lines(9, (n) => `request_id=${Bun.hash(`${n}`)}${Bun.hash(`x${n}`)} opened bay ${n}`);
  const { stdout } = own.tc(["pipe", "--cmd", "deploy"], { input });
  expect(stdout).toStartWith("opened bay 0\nopened bay 1\n");
  expect(own.tc(["show", idIn(stdout), "--raw"]).stdout).toBe(input);
});

const RECORDS = {
  json: {
    open: "[\n",
    row: (id, status) => `  {\n    "id": "${id}",\n    "lane": "north",\n    "status": "${status}"\n  },\n`,
    close: "  {}\n]\n",
  },
  "one line of json": {
    open: "[",
    row: (id, status) => `{"id":"${id}","lane":"north","status":"${status}"},`,
    close: "{}]",
  },
  csv: { open: "id,lane,status\n", row: (id, status) => `${id},north,${status}\n`, close: "" },
};

test.each(Object.entries(RECORDS))("a failed record in 100 MB of %s comes with its id", (_, { open, row, close }) => {
  const block = Array.from({ length: 10_000 }, (_, n) => row(`pass-${n}`, "settled")).join("");
  const half = block.repeat(Math.ceil(50e6 / block.length));
  const text = pipe(open + half + row("pass-77123", "failed") + half + close, "./export");
  expect(text).toMatch(/pass-77123[^}]{0,60}failed/);
  expect(text.length).toBeLessThan(8000);
});

test("twenty failures among 40 MB are all shown, and past the limit they are counted exactly", () => {
  const routine = lines(50_000, (n) => `ok ${n} - the bay at row ${n % 40} is free`);
  const name = (n) => [...`${n}`].map((digit) => "ghijklmnop"[digit]).join("");
  const text = failing(
    lines(20, (n) => `${routine}not ok ${n} - arm ${name(n)} is stuck`),
    "./check",
  );
  for (let n = 0; n < 20; n++) expect(text).toContain(`arm ${name(n)} is stuck`);
  const flood = lines(100_000, (n) => `not ok ${n} - arm ${name(n)} is stuck`);
  const { fidelity } = JSON.parse(pipe(flood, "./check", "--json", "--exit-code", "1"));
  expect(fidelity.found).toBeGreaterThanOrEqual(100_000 - fidelity.kept - 10_000);
  expect(fidelity.kept).toBeLessThan(fidelity.found);
});

const SOURCE_BESIDE_RUNS = {
  "a range that begins inside a string": [
    ["cat lot.py; sed -n 7,9p bay.py", 'import bay\n    More words.\n    """\n    return 3\n'],
    ["pytest", capture("pytest-shop")],
  ],
  "a range that ends inside a block of Markdown": [
    ["pytest", capture("pytest-shop")],
    ["sed -n 3,25p notes.md", `${lines(20, (n) => `Bay ${n} is for vans.`)}\n\`\`\`json\n{"id": "bay", "fee": 3}\n`],
  ],
  "a JSON file before JSON": [
    ["cat lot.json", '{\n  "name": "lot",\n  "bays": 3\n}\n'],
    ["curl -s localhost/orders", `${capture("curl-json-minified").trimEnd()}\n`],
    ["cat bay.py", "def fee():\n    return 3\n"],
  ],
  "a file that grep numbers": [
    ["grep -n '' bay.py", lines(60, (n) => `${n + 1}:    fee += ${n}`)],
    ["pytest", capture("pytest-shop")],
  ],
  "source after a diff's last hunk": [
    ["diff -ru old new", capture("diff-recursive")],
    ["cat bay.py", "def fee():\n    return 3\n"],
  ],
};

test.each(Object.entries(SOURCE_BESIDE_RUNS))("%s passes, and the run beside it is digested", (_, steps) => {
  const text = pipe(steps.map(([, output]) => output).join(""), steps.map(([command]) => command).join("; "));
  const [reads, [run]] = [true, false].map((isRead) =>
    steps.filter(([step]) => /^(?:cat|sed|grep) /.test(step) === isRead),
  );
  for (const [, source] of reads) expect(text).toContain(source);
  expect(text.length).toBeLessThan(pipe(run[1], run[0]).length + reads.join("").length + 100);
});

test("a source whose lines are not interleaved with another's stays in its place", () => {
  const step = (name) =>
    `${name}:\n${lines(60, (n) => `    [${name}] ${n % 9 ? `unit ${n}` : ""}`)}    [${name}] error: no ${name}\n`;
  const text = failing(`${step("compile")}FATAL: the lot is closed\n${step("check")}FATAL: gave up\n`, "./make");
  expect(text).toMatch(/no compile.*lot is closed.*no check.*gave up/s);
});

test("the first words of a diff's lines are no prefix", () => {
  const removed = lines(200, (n) => ["-import gate", "-", "-export {", `-  bay_${n},`, "-}"][n % 5]);
  const text = pipe(
    `diff --git a/lot.ts b/lot.ts\n--- a/lot.ts\n+++ b/lot.ts\n@@ -1,200 +0,0 @@\n${removed}`,
    "git diff",
  );
  expect(text).not.toContain("[after");
});

test("a launcher that starts only after a build has its prefix taken off", () => {
  const build = lines(200, (n) => `Packing layer ${n}`);
  const text = failing(build + capture("pytest-failures").replace(/^(?=.|\n)/gm, "till test: "), "./up");
  expect(occurrences(text, "till test:")).toBe(1);
});

test("a plain diff before a test run stays complete", () => {
  const changes = lines(40, (n) => `-fee(${n})\n+fee(${n}, "van")`);
  const diff = `--- a.py\t2027-01-02 10:00:00\n+++ b.py\t2027-01-02 10:05:00\n@@ -1,40 +1,40 @@\n${changes}`;
  expect(failing(diff + capture("pytest-shop"), "diff -u a.py b.py; pytest")).toContain(changes);
});

test("reads between listings and a run that quotes code pass, and the run is digested", () => {
  const [source, run] = ["def fee():\n    return 3\n", capture("pytest-failures")];
  const listing = "bay.py\ngate.py\n";
  const text = failing(listing + source + run + source + listing, "ls; cat bay.py; pytest; cat gate.py; ls");
  expect(occurrences(text, source)).toBe(2);
  expect(text.length).toBeLessThan(failing(run, "pytest").length + 300);
});

test("a line that only ends its first word as the prefix does keeps that word", () => {
  const text = failing(`${lines(200, (n) => `[warm] loaded bay ${n}`)}String[] bays = null; // error: none\n`, "./up");
  expect(text).toContain("String[] bays");
});
