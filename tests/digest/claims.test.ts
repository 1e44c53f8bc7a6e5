// What tc says in its own words has to be true of the lines, and what it cleans has to keep its meaning.
import { expect, test } from "bun:test";
import fc from "fast-check";
import { digest } from "../../src/digest/index.ts";
import { CASES, fuzz } from "../support/fixtures.ts";
import { sandbox } from "../support/tc.ts";

const box = sandbox();
const pipe = (input, ...args) => box.tc(["pipe", ...args], { input });
const report = (input, ...args) => JSON.parse(pipe(input, "--json", ...args).stdout);
const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");

const RUNNERS = {
  pytest: {
    pass: (n) => `tests/test_gate.py::test_opens[${n}] PASSED [ 10%]`,
    fail: (name, message) =>
      `____ ${name} ____\n\n    def ${name}():\n>       lift()\n${message.replace(/^/gm, "E       ")}\n\ntests/test_gate.py:9: ValueError\n`,
    end: "==== 3 failed, 80 passed in 1.20s ====\n",
  },
  jest: {
    pass: (n) => `  ✓ opens ${n} (2 ms)`,
    fail: (name, message) =>
      `  ● gate › ${name}\n\n${message.replace(/^/gm, "    ")}\n\n      at Object.run (test/gate.test.js:9:3)\n\n`,
    end: "Tests:       3 failed, 80 passed\n",
  },
  "go test": {
    pass: (n) => `--- PASS: TestOpens${n} (0.00s)`,
    fail: (name, message) =>
      `--- FAIL: ${name} (0.00s)\n    gate_test.go:9: ${message.replaceAll("\n", "\n        ")}\n`,
    end: "FAIL\nFAIL\texample.com/gate\t0.01s\n",
  },
  "./check": {
    pass: (n) => `check number ${n} ... ok`,
    fail: (name, message) => `FAIL ${name}\n${message.replace(/^/gm, "    ")}\n`,
    end: "3 failed, 80 passed\n",
  },
};
const TOKENS = [
  (n) => `2024-03-${10 + (n % 18)}`,
  (n) => `11:${10 + (n % 50)}:07`,
  (n) => `0x7f3a${(4096 + n).toString(16)}c0`,
  (n) => `${n}s`,
  (n) => `${n}.5ms`,
  (n) => `bay_${n}`,
  (n) => `9c1d${1000 + n}-aaaa-4bbb-8ccc-0123456789ab`,
];

test("a failure that differs from another in one token shows that token", () => {
  const message = fc.array(fc.nat(TOKENS.length - 1), { minLength: 1, maxLength: 30 });
  const runner = fc.constantFrom(...Object.keys(RUNNERS));
  const property = fc.property(runner, message, fc.nat(), fc.nat(2), (command, kinds, at, which) => {
    const { pass, fail, end } = RUNNERS[command];
    const changed = at % kinds.length;
    const messageWith = (value) =>
      kinds
        .map((kind, row) => `the gate reported ${TOKENS[kind](row === changed ? value : 1)} on arm ${row}`)
        .join("\n");
    const failures = ["TestNorth", "TestSouth", "TestWest"].map((name, n) =>
      fail(name, messageWith(n === which ? 7 : 1)),
    );
    const { body } = digest(Buffer.from(lines(80, pass) + failures.join("") + end), { command, exitCode: 1 });
    expect(body).toContain(`${TOKENS[kinds[changed]](7)} on arm ${changed}`);
    expect(body).toContain(`${TOKENS[kinds[changed]](1)} on arm ${changed}`);
  });
  fc.assert(property, fuzz(200));
}, 0);

test("a caption's count of passing tests is that of the lines under it, and no caption hides a failure", () => {
  let captions = 0;
  for (const { id, bytes, command, exit } of CASES) {
    const { printed = [], explanation, failures } = digest(bytes, { command, exitCode: exit, explain: true });
    for (const { text, first, last } of printed.filter((line) => line.isGap)) {
      const [, count] = /^\[[\d-]+: (?:(\d+) passing tests?|progress|downloads)\]$/.exec(text) ?? [0, 0];
      if (count === 0) continue;
      captions++;
      const under = explanation.filter(({ line, text }) => line >= first && line <= last && text.trim());
      if (count) expect([id, under.filter(({ kind }) => kind === "pass").length]).toEqual([id, Number(count)]);
      expect([id, failures.filter(({ lines }) => lines[0] >= first && lines[0] <= last)]).toEqual([id, []]);
    }
  }
  expect(captions).toBeGreaterThan(10);
});

test("a gap that holds more than passing tests is not called passing tests", () => {
  const passes = lines(60, RUNNERS.pytest.pass);
  const input = `${passes}${lines(300, (n) => `the barrier sensor read ${n} again`)}${passes}==== 120 passed in 1.20s ====\n`;
  const { printed } = digest(Buffer.from(input), { command: "pytest -v" });
  const mixed = printed.filter(({ isGap, first, last }) => isGap && first <= 360 && last > 60);
  expect(mixed.length).toBeGreaterThan(0);
  expect(mixed.filter(({ text }) => /: \d+ passing tests\]/.test(text))).toEqual([]);
});

const BULKY = {
  "match-list": [
    "grep -rn fee src",
    lines(3000, (n) => `src/bay${n % 90}/fee${n % 7}.ts:${n + 1}:  const fee${n} = hours * ${n};`),
  ],
  diff: [
    "git diff",
    lines(
      400,
      (n) =>
        `diff --git a/bay${n}.ts b/bay${n}.ts\n--- a/bay${n}.ts\n+++ b/bay${n}.ts\n@@ -1 +1 @@\n-const fee = ${n};\n+let rate${n} = slot(${n * 3});`,
    ),
  ],
  json: [
    "curl -s api/bays",
    JSON.stringify(
      Array.from({ length: 3000 }, (_, n) => ({
        id: n,
        plate: `K${n * 7919}`,
        hours: n % 13,
        state: n % 100 ? "paid" : `appeal ${n}`,
      })),
      null,
      1,
    ),
  ],
};

test.each(Object.entries(BULKY))(
  "fidelity counts what a large %s held, and its format's budget counts",
  (name, [command, input]) => {
    const { format, fidelity, tokensAfter } = report(input, "--cmd", command);
    expect(format).toBe(name);
    expect(fidelity.kept).toBeGreaterThan(0);
    expect(fidelity.found).toBeGreaterThan(Math.max(fidelity.kept, 2000));
    const tight = sandbox();
    tight.write(`${tight.home}/.config/tc/config.toml`, `[formats.${name}]\nbudget = 100\n`);
    const run = tight.tc(["pipe", "--json", "--cmd", command], { input });
    expect(JSON.parse(run.stdout).tokensAfter).toBeLessThan(tokensAfter / 2);
  },
);

test("a diff whose changes are told apart by colour alone keeps its colours", () => {
  const hunk = (n) => `\x1b[36m@@ -${n + 1} +${n + 1} @@\x1b[m\nbays = \x1b[31m${n}\x1b[m\x1b[32m${n + 7}\x1b[m`;
  const input = `\x1b[1mdiff --git a/lot.ini b/lot.ini\x1b[m\n${lines(80, hunk)}`;
  expect(pipe(input, "--cmd", "./review").stdout).toBe(input);
});

test("lines that end in a bare CR are all kept, and text that a redraw wiped out counts as hidden", () => {
  const rows = lines(200, (n) => `${["north", "south", "west", "east"][n % 4]} gate,${n}`).replaceAll("\n", "\r");
  expect(pipe(rows, "--cmd", "./export").stdout).toBe(rows);
  const redrawn = `start\n${"the left barrier is stuck\r".repeat(40)}all barriers are checked now\nend\n`;
  const { id, gaps } = report(redrawn, "--cmd", "./probe");
  expect([typeof id, gaps]).toEqual(["string", [[2, 2]]]);
});

test("a diff that only changes line ends does not show two equal lines", () => {
  const file = (n) =>
    `diff --git a/bay${n}.ini b/bay${n}.ini\nindex 1111111..2222222 100644\n--- a/bay${n}.ini\n+++ b/bay${n}.ini\n@@ -1 +1 @@\n-width = ${n}\r\n+width = ${n}`;
  const { stdout } = pipe(lines(30, file), "--cmd", "git diff");
  expect(stdout).toContain("bay0.ini");
  expect(stdout).not.toContain("-width = 0\n+width = 0\n");
});

test.each([["pipe", "--exit-code", "1"], ["ci"]])("%s keeps the bytes of a line that is not UTF-8", (...args) => {
  const failure = Buffer.from("Lot.cs(4,9): error CS0103: \x96\xbc\x91\x4f \xe9t\xe9", "latin1");
  const input = Buffer.concat([
    Buffer.from(lines(400, (n) => `  Restored package ${n} in 3 ms`)),
    failure,
    Buffer.from("\n"),
  ]);
  const { bytes } = box.tc(args, { input });
  expect([bytes.length < input.length / 4, bytes.includes(failure)]).toEqual([true, true]);
  expect(JSON.parse(box.tc([...args, "--json"], { input }).stdout).content.isWellFormed()).toBe(true);
});
