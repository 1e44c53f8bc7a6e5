import { describe, expect, test } from "bun:test";
import { sandbox } from "../support/tc.ts";

const box = sandbox();
const failed = (command, input) => box.tc(["pipe", "--cmd", command, "--exit-code", "1"], { input }).stdout;
const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
const pytest = (report) =>
  failed(
    "pytest",
    `${lines(60, (n) => `test_bay.py::test_slot[${n}] PASSED`)}=== FAILURES ===\n____ test_fee ____\n${report}=== 1 failed, 60 passed in 0.1s ===\n`,
  );

describe("a long failure", () => {
  test("shows the change in a diff with its neighbours, where unchanged lines open with a dash", () => {
    const bay = (n) => `        - bay: ${n}\n${n === 30 ? "    -     fee: 3\n    +     fee: 4" : "          fee: 1"}`;
    const text = failed("jest", `  ● bays\n\n    - Snapshot  - 1\n    + Received  + 1\n\n${lines(60, bay)}`);
    expect(text).toContain("- bay: 30\n    -     fee: 3\n    +     fee: 4");
    expect(text).not.toContain("bay: 58");
  });

  test("keeps a warning from amid routine logs", () => {
    const log = (n) => (n === 40 ? "WARNING bay: no tariff" : `INFO bay: read slot ${n}`);
    const text = pytest(`E   assert 3 == 4\n\ntest_bay.py:4: AssertionError\n${lines(80, log)}`);
    expect(text).toContain("no tariff");
    expect(text).not.toContain("slot 5\n");
  });

  test("shows the statement of each of the project's calls, and not a library's arguments", () => {
    const call = (argument, code, place) => `${argument}\n\n>       ${code}\n        ^^^^^^^\n\n${place}\n`;
    const text = pytest(
      call("bay = 1", "fee(bay)", "test_bay.py:4: ") +
        call(`options = '${"verbose ".repeat(20)}'`, "hook(bay)", "venv/site-packages/hooks.py:9: ") +
        call("rate = None", "rate.per_hour()", "E   AttributeError: per_hour\n\nbay.py:7: AttributeError"),
    );
    expect(text).toContain("rate.per_hour()");
    expect(text).not.toContain("options =");
  });

  test("keeps each message of a table of cases", () => {
    const message = (n) =>
      `    bay_test.go:9: fee of bay ${n} is wrong\n${lines(12, (k) => `        slot ${k} is free`)}`;
    expect(failed("go test", `--- FAIL: TestFee (0.00s)\n${lines(9, message)}`)).toContain("fee of bay 5 is wrong");
  });

  test("is not shown again from a verbose summary", () => {
    const summary = "FAILED test_bay.py::test_fee - assert [3] == [4]\n  At index 0 diff: 3 != 4\n";
    const text = pytest(
      `E   assert [3] == [4]\nE     At index 0 diff: 3 != 4\n\ntest_bay.py:4: AssertionError\n=== short test summary info ===\n${summary}`,
    );
    expect(text.match(/At index 0/g)).toHaveLength(1);
  });
});

test("past the ceiling, a hunk that only adds a blank line gives way to real changes", () => {
  const file = (n) =>
    `diff --git a/bay${n}.py b/bay${n}.py\n--- a/bay${n}.py\n+++ b/bay${n}.py\n@@ -1,2 +1,3 @@\n import gate\n from bay.tariffs import hourly, daily, weekly, monthly\n+\n@@ -9,0 +10,8 @@\n${lines(8, (k) => `+fee_${k} = tariff(slot_${n}, hours=${k})`)}`;
  const text = box.tc(["pipe", "--cmd", "git diff"], { input: lines(90, file).replaceAll("\n\n", "\n") }).stdout;
  expect(text).toContain("+fee_0 = tariff");
  expect(text.split("import gate").length).toBeLessThan(text.split("+fee_0").length / 2);
});

test("beside the hunk that answers a query, the rest of its file comes before other files", () => {
  const file = (name, ...changes) =>
    `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n${changes.map((text, n) => `@@ -${n * 50},0 +${n * 50},4 @@\n${lines(4, (k) => `+${text}(${k})`)}`).join("")}`;
  const others = Array.from({ length: 300 }, (_, n) => file(`bay${n}.py`, `open_slot_${n}`)).join("");
  const input = others + file("zone.py", "hourly_rate_in_cents_for_all_vans", "tariff");
  expect(box.tc(["pipe", "--cmd", "git diff", "--query", "the tariff"], { input }).stdout).toContain("hourly_rate");
});

test("beside the blamed lines that answer a query, those around them come before the top of the file", () => {
  const code = (n) => (n === 1500 ? "def tariff():" : `    rate_${n} = slot.hours * ${n}`);
  const input = lines(2000, (n) => `1a2b3c4d (Bay Keeper 2025-01-02 10:00:00 +0000 ${n + 1}) ${code(n)}`);
  expect(box.tc(["pipe", "--cmd", "git blame bay.py", "--query", "tariff"], { input }).stdout).toContain("rate_1515 ");
});

test("a query finds a folder whose name runs its word together with another", () => {
  const paths = `${lines(3000, (n) => `src/bay${n % 300}/slot_${n}.py`)}src/a/b/tariffdb/load.py\nsrc/a/b/tariffdb/save.py\n`;
  const text = box.tc(["pipe", "--cmd", "find src", "--query", "where are tariffs kept"], { input: paths }).stdout;
  expect(text).toContain("load.py save.py");
});

test("a compiler's proposal stays with its error", () => {
  const error =
    "error[E0425]: cannot find type `Gate`\n --> src/bay.rs:9:4\n  |\n9 | fn open(gate: Gate) {\n  |               ^^^^\n  |\nhelp: consider importing this struct\n  |\n1 + use crate::gates::Gate;\n  |\n";
  expect(failed("cargo check", lines(60, (n) => `    Checking bay${n} v0.1.0`) + error)).toContain(
    "use crate::gates::Gate",
  );
});

describe("notes are true", () => {
  test("what passing tests printed is no failure", () => {
    const printed = lines(3, (n) => `____ test_usage_${n} ____\nbay: error: a slot is required`);
    const text = pytest(`E   assert 3 == 4\n=== PASSES ===\n${printed}`);
    expect(text).not.toContain("same failure");
    expect(text).not.toContain("slot is required");
  });

  test("wrapped messages that open alike are not the same", () => {
    const error = (n) =>
      `bay.py:${n + 1}: error: Incompatible types in assignment\n(expression has type "${n === 20 ? "Gate" : "Slot"}")  [assignment]\n    fee = slot\n          ^~~~`;
    expect(failed("mypy --pretty", lines(40, error))).toContain(
      'bay.py:21: error: Incompatible types in assignment\n(expression has type "Gate")',
    );
  });

  test("tests that fail in one helper are named", () => {
    const run = (n) => `=== RUN   TestFee${n}\n    bay_test.go:8: want a fee, got none\n--- FAIL: TestFee${n} (0.00s)`;
    expect(failed("go test -v", lines(30, run))).toContain("[same: TestFee1; TestFee2;");
  });

  test("one error on several threads is counted, with the threads named", () => {
    const entry = (n) => `2025-01-02 10:00:${n + 10} ERROR [http-exec-${n % 4}] Gate : is stuck`;
    const text = failed("docker logs bay", lines(40, entry));
    expect(text.match(/is stuck/g).length).toBeLessThan(4);
    for (const thread of [0, 1, 2, 3]) expect(text).toContain(`http-exec-${thread}`);
  });
});

describe("a folded finding leaves nothing behind", () => {
  test("source quoted at the margin", () => {
    const error = (n) => `bay.ts:${n + 1}:1 - error TS2554: Expected 2 arguments.\n\n${n + 1} fee(slot);\n  ~~~\n`;
    expect(failed("tsc --pretty", lines(30, error)).match(/fee\(/g)).toHaveLength(1);
  });

  test("the function in which a macro was used", () => {
    const warning = (n) => `bay.c: In function 'fee_${"x".repeat(n)}':\nlist.h:3:1: warning: unused value [-Wunused]`;
    expect(failed("gcc", lines(30, warning)).match(/In function/g)).toHaveLength(1);
  });
});
