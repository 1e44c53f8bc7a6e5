import { expect, test } from "bun:test";
import { capture } from "../support/fixtures.ts";
import { agent, sourceOf, textOf } from "./agent.ts";

const failures = capture("pytest-failures");
const FAILED = ["--exit-code", "1"];

/** The capture as it would be had this test passed. */
const withOneFixed = failures
  .replace(/_+ TestReserve.test_refuses_overdraw _+\n[\s\S]*?(?=_+ test_manifest)/, "")
  .replace(/^FAILED .*test_refuses_overdraw.*\n/m, "")
  .replace("FFFF", "FF.F")
  .replace(/4 failed, (\d+) passed/, (_, passed) => `3 failed, ${Number(passed) + 1} passed`);

test("a rerun that differs only in times is one line and the summary, and a third run is the digest", () => {
  const { see } = agent();
  const first = see("pytest", failures, FAILED);
  const later = failures.replace(/ in [\d.]+s /, " in 77.01s ").replace(/(?<=^self = .* at )0x7fdd/gm, "0x7abc");
  const [line, ...rest] = see("pytest", later, FAILED).content.trimEnd().split("\n");
  expect(line).toStartWith("[the same output as the last run, apart from times; unchanged failures: ");
  for (const name of ["test_scan_label", "test_marks_reserved", "test_refuses_overdraw"]) expect(line).toContain(name);
  expect(rest.slice(0, -1).at(-1)).toBe(later.trimEnd().split("\n").at(-1));
  expect(rest.length).toBeLessThan(4);
  expect(see("pytest", failures, FAILED).content).toBe(first.content);
});

test("failures that are gone or unchanged are named, and a changed one is shown", () => {
  const { see } = agent();
  see("pytest", failures, FAILED);
  const { content } = see("pytest", withOneFixed.replaceAll("assert 2 == 3", "assert 4 == 3"), FAILED);
  expect(content).toMatch(
    /since the last run: 1 no longer reported \(\S*test_refuses_overdraw\); the count of passing tests is up by 1; 4 remain\]/,
  );
  expect(content).toMatch(/same failures? as in the last run: .*test_marks_reserved/);
  expect(content).not.toContain("{'status': 'held'} != {'status': 'reserved'}");
  expect(content).toContain("E       assert 4 == 3");
  expect(content).toContain("3 failed");
});

test("a failure whose printed output changed is shown", () => {
  const { see } = agent();
  see("pytest", failures, FAILED);
  const printing = failures.replace("\nshelf before: BOLT=10", "\nshelf before: BOLT=11");
  expect(see("pytest", printing, FAILED).content).toContain("shelf before: BOLT=11");
});

test.each([
  ["was killed", "pytest", withOneFixed, "137"],
  ["has no summary", "pytest", withOneFixed.slice(0, withOneFixed.indexOf("warnings summary")), "1"],
  ["ran fewer tests", "pytest", withOneFixed.replace(/\d+ passed/, "9 passed"), "1"],
  ["crashed", "pytest", capture("pytest-crash"), "134"],
  ["could not collect", "pytest", capture("pytest-collection-error"), "2"],
  [
    "was cut by its host",
    "pytest",
    withOneFixed.replace("=== FAILURES", "... [900 characters truncated] ...\n=== FAILURES"),
    "1",
  ],
  ["was cut", "pytest | tail -150", withOneFixed, "0"],
])("no failure is called gone by a run that %s", (_, command, output, exitCode) => {
  const { see } = agent();
  see(command, failures, FAILED);
  expect(see(command, output, ["--exit-code", exitCode]).content).not.toContain("since the last run");
});

test("a real runner's rerun names what is gone and shows what is new", () => {
  const suite = (wrong) =>
    textOf([
      'import { expect, test } from "bun:test";',
      ...["alpha", "beta", "gamma", "delta"].map((name) => {
        const expected = wrong.includes(name) ? `{ ${name}: "wrong ${name}", list: [1, 2] }` : `{ ${name}: 1 }`;
        return `test("${name} adds up", () => {\n  expect({ ${name}: 1 }).toEqual(${expected});\n});`;
      }),
      'for (let n = 0; n < 80; n++) test("row " + n + " is kept in its order", () => expect(n).toBe(n));',
    ]);
  const { tc, write } = agent();
  const run = (wrong) => {
    write("sum.test.ts", suite(wrong));
    return tc(["run", "--session", "one", "--", process.execPath, "test"]);
  };
  run(["alpha", "beta", "gamma"]);
  const { stdout, status } = run(["alpha", "gamma", "delta"]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/since the last run: 1 [a-z ]+ \(beta adds up\); .*1 new; 2 remain/);
  for (const name of ["alpha", "gamma"]) expect(stdout).toContain(`${name} adds up`);
  expect(stdout).toContain('"wrong delta"');
});

test("times count where they are what was asked for", () => {
  const { see } = agent();
  const timings = (ms) => textOf(sourceOf(60).map((_, index) => `case ${"abcdef"[index % 6]}${index} took ${ms}ms`));
  see("npm run bench", timings(5));
  expect(see("npm run bench", timings(9)).reason).not.toBe("remembered");
});

test("an output over the budget is sent with no new line hidden once its known lines are left out", () => {
  const { see } = agent();
  const words = capture("git-log-bodies").match(/[a-z]{4,}/g);
  const screen = Array.from({ length: 150 }, (_, row) =>
    Array.from(
      { length: 8 },
      (_, column) => words[(row * 131 + column * column * 17 + row * column) % words.length],
    ).join(" "),
  );
  expect(see("tmux capture-pane -p", textOf(screen.slice(0, 130)), ["--lossless"]).compressed).toBe(false);
  const { content, reason } = see("tmux capture-pane -p", textOf(screen.slice(10)), ["--budget", "400"]);
  expect(reason).toBe("remembered");
  expect(content).toContain("[2-119: same as in the last run]");
  expect(content).toContain(textOf(screen.slice(129)));
});
