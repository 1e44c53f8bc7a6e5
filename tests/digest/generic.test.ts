import { describe, expect, test } from "bun:test";
import { generate, KINDS } from "../bench/inputs.ts";
import { caseNamed } from "../support/fixtures.ts";
import { sandbox } from "../support/tc.ts";

const box = sandbox();
const pipe = (input, ...args) => box.tc(["pipe", ...args], { input }).stdout;
const report = (input, ...args) => JSON.parse(pipe(input, "--json", ...args));
const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
const log = (count) => lines(count, (n) => `10:00:${10 + (n % 50)} worker ${n % 4} finished job j${n * 31} state=done`);

describe("output of unknown tools", () => {
  test("a count keeps its ends and says what lies between", () => {
    expect(pipe(lines(400, (n) => n + 1))).toMatch(
      /^1\n\[2-3[89]\d: similar lines\]\n(?:\d+\n)*400\n\[400 lines in full: .* show \w{8} /,
    );
  });

  test("the odd value among look-alikes stays", () => {
    const text = pipe(`${log(700)}10:00:10 worker 1 finished job j5 state=skipped\n${log(700)}`);
    expect(text).toContain("state=skipped");
    expect(text.length).toBeLessThan(1000);
  });

  test("a query brings back a line that would fold", () => {
    expect(pipe(log(900))).not.toContain("j15500 ");
    expect(pipe(log(900), "--query", "what happened to j15500")).toContain("j15500 ");
  });

  test("a failed run that is not understood keeps its last lines", () => {
    const ending = "the gadget is upside down\nturn it over\nand try again\n";
    expect(
      pipe([...generate("distinct", 60_000)].join("").replace(KINDS.distinct.needle, "") + ending, "--exit-code", "3"),
    ).toContain(ending);
  });

  test("the budget bounds context", () => {
    const input = [...generate("distinct", 60_000)].join("");
    expect(report(input, "--budget", "300").tokensAfter).toBeLessThan(360);
    expect(report(input).tokensAfter).toBeWithin(1500, 2100);
  });

  test("a huge line is clipped around its error, between characters", () => {
    const text = pipe(`${"語😀".repeat(40_000)} fatal disk fault ${"語😀".repeat(40_000)}\n`);
    expect(text).toMatch(/\[… \d+ chars\].* fatal disk fault .*\[… \d+ chars\]/);
    expect(text).not.toContain("\ufffd");
    expect(text.length).toBeLessThan(5000);
  });

  test("two long values are clipped around their difference", () => {
    const value = (middle) => `${"ab ".repeat(900)}${middle}${" cd".repeat(900)}`;
    const text = pipe(`${log(200)}FAIL renders\n  Expected: ${value("north")}\n  Received: ${value("south")}\n`);
    expect(text).toMatch(/north[\s\S]*south/);
  });

  test.each(["log", "distinct", "tests", "json"])("12 MB of %s keeps its one failure", (kind) => {
    const text = pipe([...generate(kind, 12e6)].join(""), "--cmd", KINDS[kind].command);
    expect(text).toContain(KINDS[kind].needle.trim().replace(/,$/, ""));
    expect(text.length).toBeLessThan(12_000);
  });

  test("UTF-16 gives the digest that UTF-8 gives", () => {
    const { bytes } = caseNamed("pytest-failures");
    const body = (input) => pipe(input).replace(/ show \w+/, "");
    expect(body(Buffer.from(`\ufeff${bytes}`, "utf16le"))).toBe(body(bytes));
  });
});

describe("what passes unchanged", () => {
  const source = lines(900, (n) => `export function step${n}(a) {\n  return a + ${n};\n}`);
  const prose = [...generate("distinct", 12_000)].join("").replace(KINDS.distinct.needle, "");
  const trace = `Error: boom\n${lines(40, (n) => `    at step (node_modules/lib/index.js:${n + 1}:1)`)}`;
  test.each([
    ["source", source, []],
    ["source", log(900), ["--tool", "code"]],
    ["source", log(900), ["--cmd", "cd logs && sed -n 1,900p app.log"]],
    ["file-read", log(100), ["--cmd", "cat notes.txt"]],
    ["user-input", log(900), ["--user-input"]],
    ["stack-trace", trace, []],
    ["help", log(100), ["--cmd", "deploy --help"]],
    ["little-saving", prose, []],
    ["small", log(8), []],
  ])("%s, case %#", (reason, input, args) => {
    expect(report(input, ...args)).toMatchObject({ reason, content: input, compressed: false });
  });
});

describe("stages and --lossless", () => {
  const frames = caseNamed("maven-test-distinct").bytes;

  test("debug shows library frames, and edit folds them", () => {
    expect(pipe(frames)).not.toContain("at org.junit");
    expect(pipe(frames, "--stage", "debug")).toContain("at org.junit");
  });

  test("verify lists passing tests, and edit counts them", () => {
    const input = `${log(600) + lines(40, (n) => `tests/test_a.py::test_ok[${n}] PASSED [100%]`)}== 40 passed in 1.0s ==\n`;
    expect(pipe(input)).toContain("40 passing tests");
    expect(pipe(input, "--stage", "verify")).toContain("test_ok[17] PASSED");
  });

  test("--lossless only cleans and factors", () => {
    const text = pipe(`\x1b[32m${log(100)}\x1b[0m${"retrying\n".repeat(900)}`, "--lossless");
    expect(text).toStartWith(`${log(100)}retrying\n[102-1000: repeats of the line above]\n`);
  });
});

test.each(["migrating tenant t", "host"])(
  "a log whose lines open with %j, a number and a colon is no listing",
  (start) => {
    const input = lines(
      900,
      (n) => `${start}${n}: ${n === 850 ? "lock wait on invoices, rolled back" : "14 tables done"}`,
    );
    const { content, tokensAfter } = report(input, "--exit-code", "3");
    expect(content).toContain(`${start}850: lock wait on invoices, rolled back`);
    expect(tokensAfter).toBeLessThan(400);
  },
);
