import { describe, expect, test } from "bun:test";
import { statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { Grep, searchable } from "../../src/store/grep.ts";
import { blocksOf } from "../../src/store/lines.ts";
import { compilePattern } from "../../src/store/pattern.ts";
import { seeded } from "../bench/inputs.ts";
import { fileOf, log, logLine, range } from "../support/outputs.ts";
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

test("a search prints what a plain search of each line would, for any pattern and context", async () => {
  const { pick, below } = seeded(5);
  const atom = () => pick(["a", "b", "ab", "c", ".", "[ab]", "[^a]", "\\d", "\\s", "\\.", "é", "(a|bc)", "(?:b+c)"]);
  const branch = () => range(1 + below(4)).map(() => atom() + pick(["", "", "", "*", "+", "?", "{2}", "{0,2}", "+?"]));
  for (let round = 0; round < 400; round++) {
    const lines = range(40).map(() =>
      range(below(7))
        .map(() => pick("aabbcC1. é"))
        .join(""),
    );
    const source = range(1 + below(2))
      .map(() => pick(["", "", "^"]) + branch().join("") + pick(["", "", "$"]))
      .join("|");
    const [context, ignoreCase] = [below(3), below(2) === 1];
    const isMatch = lines.map((line) => new RegExp(source, ignoreCase ? "i" : "").test(line));
    const shown = range(40).filter((at) => isMatch.slice(Math.max(0, at - context), at + context + 1).includes(true));
    const row = (at, index) =>
      `${context && index && shown[index - 1] < at - 1 ? "--\n" : ""}${at + 1}\t${lines[at]}\n`;
    const parts = range(8).map((part) => Buffer.from(`${lines.slice(part * 5, part * 5 + 5).join("\n")}\n`));
    const grep = new Grep(await compilePattern(source, ignoreCase), context);
    const printed = Array.from(searchable(blocksOf(parts)), (block) => grep.search(block)).join("");
    expect([source, printed]).toEqual([source, shown.map(row).join("")]);
  }
});

describe("a line of megabytes", () => {
  const rows = range(90_000).map(
    (at) => `{"id":${at},"name":"語 \\"${at}\\"","state":"${at % 30_000 === 7 ? "lost" : "paid"}"}`,
  );
  const line = `{"rows":[${rows}],"log":${JSON.stringify("語\n\\\u0001".repeat(300_000))}}`;
  const long = store(`before\n${line}\nafter\n`);
  const showLong = (...args) => box.tc(["show", long, ...args]).stdout;

  test("is clipped around each match, and says so", () => {
    for (const pattern of ["lost", 'l[a-z]+t"']) {
      const printed = showLong("--grep", pattern, "-C1").trimEnd().split("\n");
      expect(printed.map((row) => row.split("\t")[0])).toEqual([
        "1",
        "2",
        "2",
        "2",
        "3",
        expect.stringContaining("clipped"),
      ]);
      for (const [index, id] of [7, 30_007, 60_007].entries()) expect(printed[index + 1]).toContain(rows[id]);
      expect(printed.join("").length).toBeLessThan(1500);
    }
    expect(showLong("--grep", "^after", "-C1")).toMatch(/^2\t\{"rows".{200,400}…\n3\tafter\n/);
  });

  test("has each match found once, also where two pieces meet", () => {
    expect(showLong("--grep", '^\\{"|"\\}$').match(/^2\t/gm)).toHaveLength(2);
    const ids = showLong("--grep", '"id":')
      .matchAll(/"id":(\d+),/g)
      .map(([, id]) => id);
    expect(new Set(ids).size).toBe(rows.length);
  });

  test("comes back whole, numbered or by field", () => {
    expect(showLong("2") === `${line}\n`).toBe(true);
    expect(showLong("-n", "2-3") === `2\t${line}\n3\tafter\n`).toBe(true);
    expect(showLong("--field", "rows.-1.name")).toBe('語 "89999"\n');
    expect(showLong("--field", "log") === `${JSON.parse(line).log}\n`).toBe(true);
  });
});

test("recall puts the exact phrase first, and names the words that an output lacks", () => {
  const own = sandbox();
  const [exact, apart] = ["the disk is  FULL", "full moon over the disk"].map((line) =>
    idIn(own.tc(["pipe"], { input: `${log(300)}${line}\n${log(300)}` }).stdout),
  );
  const recall = (...words) => own.tc(["recall", ...words]);
  expect(recall("disk is full").stdout.match(/^\w{8}(?= )/gm)).toEqual([exact, apart]);
  expect(recall("disk is full", "--limit", "1").stdout).toStartWith(exact);
  expect(recall("moon", "disk", "walrus").stdout).toEndWith("[this output lacks: walrus]\n");
  expect(recall("walrus").stderr).toContain("unchanged is not stored");
});

test.each([400, 40_000])(
  "recall names a damaged original of %d lines, and does not say that nothing has the words",
  (lines) => {
    const own = sandbox();
    const damaged = idIn(own.tc(["pipe"], { input: `${log(lines)}walrus\n${log(300)}` }).stdout);
    truncateSync(fileOf(own, damaged), statSync(fileOf(own, damaged)).size - 9);
    for (const json of [[], ["--json"]]) {
      const { stderr } = own.tc(["recall", "walrus", ...json]);
      expect(stderr).toMatch(new RegExp(`Damaged.*${damaged}`));
      expect(stderr).not.toContain("No stored output");
    }
  },
);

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
