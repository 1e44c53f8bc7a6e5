import { expect, test } from "bun:test";
import fc from "fast-check";
import { digest } from "../../src/digest/index.ts";
import { caseNamed, fuzz } from "../support/fixtures.ts";
import { idIn, sandbox } from "../support/tc.ts";
import { FAILED, fixture, githubLog } from "./support.ts";

const box = sandbox();
const ci = (input, ...args) => box.tc(["ci", ...args], { input }).stdout;
const report = (input, ...args) => JSON.parse(ci(input, "--json", ...args)).logs[0];

const SERVICES = [
  ["github", "github", "Run python -m unittest", FAILED],
  ["gh-run-view", "github", "Run python -m unittest", FAILED],
  ["gitlab", "gitlab", "python -m unittest", "ERROR: Job failed: exit code 1"],
  ["gitlab-timestamps", "gitlab", "python -m unittest", "ERROR: Job failed: exit code 1"],
  ["travis", "travis", "python -m unittest", 'The command "python -m unittest" exited with 1.'],
  ["jenkins", "jenkins", "python -m unittest", "ERROR: script returned exit code 1"],
  ["buildkite", "buildkite", "python -m unittest", "The command exited with status 1"],
  ["azure", "azure", "Test", "##[error]Bash exited with code '1'."],
];

test.each(SERVICES)("%s: only the failing step speaks", (name, provider, title, mark) => {
  const { content, failures, failedSteps, ...rest } = report(fixture(name));
  expect(rest.provider).toBe(provider);
  expect(failedSteps.map((step) => step.title)).toEqual([title]);
  expect(failures.map((failure) => failure.name)).toEqual(["test_discount (test_cart.Cart.test_discount)"]);
  for (const text of ["python -m unittest", "\nAssertionError: 89 != 90\n", mark]) expect(content).toContain(text);
  expect(content).not.toMatch(/no upstream|has no price|no such container|2026-03/);
});

test.each(SERVICES)("%s: tc pipe knows the log too, and keeps the original", (name, _, __, mark) => {
  const text = box.tc(["pipe"], { input: fixture(name) }).stdout;
  expect(text).toContain("\nAssertionError: 89 != 90\n");
  expect(text).toContain(mark);
  expect(text).not.toContain("has no price");
  expect(box.tc(["show", idIn(text), "--raw"]).stdout).toBe(fixture(name));
});

test("shown lines and gaps follow the log's own numbers, however it is cut", () => {
  const cut = fc.tuple(fc.constantFrom(...SERVICES), fc.nat(60), fc.nat(60));
  fc.assert(
    fc.property(cut, ([[name], from, length]) => {
      const lines = fixture(name)
        .split("\n")
        .slice(from, from + length + 1);
      const { printed, lineCount } = digest(Buffer.from(lines.join("\n")), { tool: "ci", trial: true, exitCode: 1 });
      let next = 1;
      for (const { first, last, text, isGap } of printed?.filter((line) => !line.isNote) ?? []) {
        expect(first).toBe(next);
        if (!isGap)
          expect(Bun.stripANSI(lines[first - 1].replace(/^._bk;t=\d+./, "")).replace(/\^\[\[[\d;]*m/g, "")).toContain(
            text,
          );
        next = last + 1;
      }
      if (printed) expect(next).toBe(lineCount + 1);
    }),
    fuzz(300),
  );
});

test("a passing run has no failures, whatever it printed", () => {
  const { failures, failedSteps, hasResult } = report(fixture("github-green"));
  expect({ failures, failedSteps, hasResult }).toEqual({ failures: [], failedSteps: [], hasResult: true });
});

test("a log that stops short shows its last step, and claims no failure", () => {
  const cut = report(fixture("github").split("\n").slice(0, 54).join("\n"));
  expect(cut).toMatchObject({ hasResult: false, failedSteps: [] });
  expect(cut.content).toContain("AssertionError: 89 != 90");
});

test("jobs whose lines alternate are told apart", () => {
  const jobs = Object.groupBy(fixture("gh-run-view").trimEnd().split("\n"), (line) => line.split("\t")[0]);
  const [green, red] = Object.values(jobs);
  const { content, failedSteps } = report(red.flatMap((line, at) => [line, ...green.slice(at, at + 1)]).join("\n"));
  expect(failedSteps.map((step) => step.job)).toEqual(["test (3.13)"]);
  expect(content).toContain("AssertionError: 89 != 90");
  expect(content).not.toMatch(/^OK$|3\.12/m);
});

test("errors that passing tests log are no failures beside the runner's own", () => {
  const jest = caseNamed("jest-npm-test");
  const output = ["ERROR: the mock server is down, as the test wants", ...jest.bytes.toString().split("\n"), FAILED];
  const { failures, content } = report(githubLog({ "npm test": output }));
  expect(JSON.stringify(failures)).not.toContain("mock server");
  for (const fact of jest.facts) expect(content.replace(/\s+/g, " ")).toContain(fact.replace(/\s+/g, " ").trim());
});

test("an unknown tool's failure is found in the middle of a long step", () => {
  const chatter = (from) => Array.from({ length: 900 }, (_, n) => `probe ${(from + n * 7919).toString(36)} answered`);
  const output = [...chatter(1e6), "probe north-gate failed", "  wanted 5 volts, read 3", ...chatter(1e9), FAILED];
  const text = ci(githubLog({ "./probe": output }));
  expect(text).toContain("probe north-gate failed\n  wanted 5 volts, read 3\n");
  expect(text.length).toBeLessThan(3000);
});

test("a step that only passes a result on brings the step before it along", () => {
  const log = githubLog({ "./audit || true": ["left-pad 1.0 is not allowed"], "test -f passed": [FAILED] });
  expect(ci(log)).toContain("left-pad 1.0 is not allowed");
});

test("a step that saves its status is shown, though later ones print much before they fail", () => {
  const dump = Array.from({ length: 60 }, (_, n) => `kept in the dump: ${n}`);
  const log = githubLog({
    "./check; rc=$?": ["the index lacks a page"],
    "cat *.log": dump,
    "exit $rc": [...dump, FAILED],
  });
  expect(ci(log)).toContain("the index lacks a page");
});

test("a tool's own `$` lines do not cut a Travis step", () => {
  const log = fixture("travis").replace("Ran 3 tests", "$ coverage report\r\nRan 3 tests");
  expect(report(log).failedSteps[0].title).toBe("python -m unittest");
});

test("after catchError, Jenkins's failure need not be in the last step", () => {
  const later = ["[Pipeline] sh", "+ ./pack.sh", ...Array.from({ length: 40 }, (_, n) => `packed part ${n}`)];
  const lines = ["[Pipeline] catchError", "[Pipeline] sh", "+ ./lint.sh", "app.c:3:1: error: stray brace", ...later];
  expect(ci([...lines, "Finished: FAILURE"].join("\n"))).toContain("app.c:3:1: error: stray brace");
});

test("a query reaches the steps that passed", () => {
  expect(ci(fixture("github"), "--query", "upstream")).toContain("no upstream configured");
});

test("a step's mark is found in a log past the size that is weighed whole", () => {
  const log = githubLog({
    make: Array(60_000).fill("copying one more file"),
    "./check": ["error: the seal is broken", FAILED],
  });
  const text = box.tc(["pipe"], { input: log }).stdout;
  expect(text).toContain(`the seal is broken\n${FAILED}`);
  expect(text).not.toContain("copying");
});

test("--lossless and the setting leave a log's prefixes on", () => {
  const input = fixture("github");
  expect(box.tc(["pipe", "--lossless"], { input }).stdout).toContain("Z AssertionError");
  expect(digest(Buffer.from(input), { formats: { ci: { enabled: false } } }).job).toBeUndefined();
});
