// A failure is said to pass only where a line of the rerun says so.
import { expect, test } from "bun:test";
import { capture } from "../support/fixtures.ts";
import { agent, context, textOf } from "./agent.ts";

const remarkIn = (content) => /^\[failures since .*\]$/m.exec(content)?.[0] ?? "";

/** The remark on a real run of Node's test runner in which `refund` has become `second`. */
function remarkAfter(second) {
  const { tc, write } = agent();
  const run = (refund) => {
    write(
      "a.test.mjs",
      textOf([
        'import { test } from "node:test"; import assert from "node:assert";',
        refund,
        'test("tax", () => assert.fail("no rate for NL"));',
        'for (let n = 0; n < 80; n++) test("row " + n + " is kept in its order", () => {});',
      ]),
    );
    return tc(["run", "--session", "one", "--", Bun.which("node"), "--test", "--test-reporter=spec"]).stdout;
  };
  run('test("refund", () => assert.equal(55, 56));');
  return remarkIn(run(second));
}

test("a test that passes is said to pass, and what remains is told with its cause", () => {
  expect(remarkAfter('test("refund", () => {});')).toMatch(/1 now passes \(refund\); 1 remains: .*no rate for NL/);
});

test.each([
  ["skipped", 'test.skip("refund", () => {}); test("new", () => {});'],
  ["marked to do", 'test.todo("refund"); test("new", () => {});'],
  ["renamed", 'test("refund in full", () => {});'],
  ["renamed at its start", 'test("partial refund", () => {});'],
  ["replaced", 'test("other", () => {});'],
])("a test that was %s is not said to pass", (_, second) => {
  expect(remarkAfter(second)).toMatch(/: 1 (?:no longer reported|now skipped[a-z ]*) \(refund\)/);
});

const goTest = (results) =>
  textOf([
    ...results.flatMap(([name, result]) => [
      `=== RUN   ${name}`,
      ...(result === "FAIL" ? [`    a_test.go:9: ${name} got a wrong total`] : []),
      `--- ${result}: ${name} (0.00s)`,
    ]),
    ...Array.from({ length: 60 }, (_, n) => `=== RUN   TestRow${n}\n--- PASS: TestRow${n} (0.00s)`),
    "FAIL\nFAIL\texample.com/shop\t0.01s",
  ]);

async function goRemark(before, after) {
  const { see } = context({ exitCode: 1 });
  const [first, second] = [before, after].map((results) => goTest([...results, ["TestTax", "FAIL"]]));
  await see("go test -v ./...", first);
  return remarkIn((await see("go test -v ./...", second)).content);
}

test("a skipped test is called skipped", async () => {
  expect(await goRemark([["TestSum", "FAIL"]], [["TestSum", "SKIP"]])).toContain("1 now skipped");
});

test("a test's message is not counted as a failure of its own", async () => {
  const remark = await goRemark([["TestSum", "FAIL"]], [["TestSum", "PASS"]]);
  expect(remark).toContain("1 now passes (TestSum)");
  expect(remark).not.toMatch(/no longer reported|2 remain/);
});

test("a namesake that always passed is no proof", async () => {
  const namesake = ["TestSum", "PASS"];
  expect(await goRemark([["TestSum", "FAIL"], namesake], [namesake])).toContain("1 no longer reported (TestSum)");
  expect(await goRemark([["TestSum", "FAIL"], namesake], [namesake, namesake])).toContain("1 now passes (TestSum)");
});

test("a diagnostic that only moved is not gone", async () => {
  const { see } = context({ exitCode: 1 });
  const errors = capture("mypy-strict");
  await see("mypy .", errors);
  const moved = errors.replace(/(?<=\.py:)\d+/g, (line) => Number(line) + 3);
  expect(remarkIn((await see("mypy .", moved)).content)).toBe("");
});
