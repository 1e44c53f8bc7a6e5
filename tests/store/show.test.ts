import { expect, test } from "bun:test";
import { join } from "node:path";
import { log, logLine } from "../support/outputs.ts";
import { idIn, sandbox } from "../support/tc.ts";

const box = sandbox({ ".git/HEAD": "" });
const store = (input, args = [], options = {}) => idIn(box.tc(["pipe", ...args], { input, ...options }).stdout);
const COLOURED = `\x1b[31m--- FAIL: Cart\x1b[0m\r\n10%\r100%\n${log(50_000)}no line end`;
const id = store(COLOURED, ["--cmd", "make check", "--exit-code", "2"]);
const show = (...args) => box.tc(["show", id, ...args]).stdout;
const numbered = (...lines) => lines.map((line) => `${line}\t${logLine(line - 2)}`).join("");

test("whole, it is the cleaned lines; with --raw, the bytes", () => {
  expect(show()).toBe(`--- FAIL: Cart\n100%\n${log(50_000)}no line end\n`);
  expect(show("--raw")).toBe(COLOURED);
});

test("a range is exactly that range", () => {
  expect(show("2-3")).toBe(`100%\n${logLine(1)}`);
  expect(show("2", "--raw")).toBe("10%\r100%\n");
  expect(show("3-50002")).toBe(log(50_000));
  expect(show("50002-")).toBe(`${logLine(50_000)}no line end\n`);
  expect(show("50003-99999")).toBe("no line end\n");
  expect(show("-n", "40000-40001")).toBe(numbered(40_000, 40_001));
});

test("a search numbers its matches, with context", () => {
  expect(show("--grep", "--- FAIL")).toBe("1\t--- FAIL: Cart\n");
  expect(show("--grep", "REQUEST (8|10|45000) ", "-i", "-C1")).toBe(
    `${numbered(9, 10, 11, 12, 13)}--\n${numbered(45_001, 45_002, 45_003)}`,
  );
  expect(show("10-11", "--grep", "request 8 ", "-C", "5")).toBe(numbered(10, 11));
  expect(show("--grep", "absent")).toBe("[no line matches]\n");
  expect(show("--grep", "FAIL\\|ERROR")).toBe("[no line matches; alternatives are written a|b]\n");
});

test("a pattern that would backtrack for years finds its line", () => {
  const line = `${"a".repeat(200)}!`;
  const { stdout } = box.tc(["show", store(`${log(300)}${line}\n`), "--grep", "^(a+)+$|!"]);
  expect(stdout).toBe(`301\t${line}\n`);
});

test("recall searches a line of many megabytes, and counts the lines after it", () => {
  const own = sandbox();
  own.tc(["pipe"], { input: `${"ab,".repeat(2e6)}zebra,${"ab,".repeat(2e6)}zebra\nlast zebra\n` });
  const [{ matches, matchingLines }] = JSON.parse(own.tc(["recall", "zebra", "--json"]).stdout);
  expect([matches.map(({ line }) => line), matchingLines]).toEqual([[1, 2], 2]);
});

test("UTF-16 reads like any other output", () => {
  const wide = store(Buffer.from(`\ufeff${log(30_000)}語\n`, "utf16le"));
  expect(box.tc(["show", wide, "30000-30001"]).stdout).toBe(`${logLine(30_000)}語\n`);
});

test("a field keeps its own spelling", () => {
  const rows = Array.from({ length: 3000 }, (_, at) => `{"id":${at},"big":12345678901234567890,"a.b":"x\\ny"}`);
  const [json, lines] = [`{"items":[${rows}]}`, rows.join("\n")].map((input) => store(input));
  expect(box.tc(["show", json, "--field", "items.7.big"]).stdout).toBe("12345678901234567890\n");
  expect(box.tc(["show", json, "--field", "items[7].a.b"]).stdout).toBe("x\ny\n");
  expect(box.tc(["show", lines, "--field", "-1.id"]).stdout).toBe("2999\n");
  expect(box.tc(["show", json, "--field", "items.0.name"]).stderr).toContain(
    'no "name" in an object with id, big, a.b',
  );
});

test.each([
  [["00000000"], "unknown or has expired"],
  [["../../x"], "is not an id"],
  [[id, "9-3"], "not a range"],
  [[id, "60000-60001"], "the output has 50003 lines"],
  [[id, "--grep", "("], "regular expression"],
  [[id, "1-5", "--field", "a"], "not JSON"],
])("bad request %# names its cause", (args, message) => {
  expect(box.tc(["show", ...args])).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("list gives the reason for each decision, also where nothing was stored", () => {
  const own = sandbox();
  own.tc(["run", "seq", "3000"]);
  own.tc(["run", "echo", "hi"]);
  const [small, large] = own.tc(["list"]).stdout.split("\n");
  expect(small).toMatch(/^- +0m ago .* small \(generic\) {2}2 → 2 tokens {2}echo hi$/);
  expect(large).toMatch(/^\w{8} .* digested \(generic\) {2}\d{4} → \d\d tokens {2}seq 3000$/);
});

test("list and recall keep to the project unless told otherwise", () => {
  const here = store(`${log(300)}PoolTimeoutError: connection refused\n${log(300)}`, ["--cmd", "./serve"]);
  const partly = store(`${log(300)}connection opened\n`);
  const elsewhere = store(`${log(400)}connection refused by 語語語\n`, [], { cwd: box.home });
  const ids = (...args) => JSON.parse(box.tc([...args, "--json"]).stdout).map((output) => output.id);
  expect(ids("list", "--limit", "2")).toEqual([partly, here]);
  expect(ids("list", "--all", "--limit", "1")).toEqual([elsewhere]);
  expect(box.tc(["list", "--stored"], { cwd: join(box.cwd, ".git") }).stdout).toContain(
    `${id}  0m ago  50003 lines  exit 2  make check\n`,
  );
  expect(box.tc(["recall", "Refused", "connection"]).stdout).toBe(
    `${here}  0m ago  601 lines  ./serve\n301\tPoolTimeoutError: connection refused\n`,
  );
  expect(ids("recall", "--all", "connection refused")).toEqual([elsewhere, here]);
  expect(ids("recall", "timeout")).toEqual([here]);
  expect(ids("recall", "--all", "語語")).toEqual([elsewhere]);
  expect(ids("recall", "cart")).toEqual([id]);
  expect(ids("recall", '"unbalanced* (NEAR')).toEqual([]);
});
