// A rerun is called the same only where nothing but timing differs.
import { expect, test } from "bun:test";
import fc from "fast-check";
import { digest } from "../../src/digest/index.ts";
import { timingPatterns, withoutTiming } from "../../src/digest/timing.ts";
import { CASES, capture, fuzz } from "../support/fixtures.ts";
import { agent, context, textOf, wordsOf } from "./agent.ts";

const SAME = "the same output as the last run";

async function rerun(command, first, second, options = {}) {
  const { see } = context(options);
  await see(command, first);
  return (await see(command, second)).content;
}

test.each([
  ["keepalive 45s", "keepalive 450s"],
  ["entry point 0x00401000", "entry point 0x00402000"],
  ["expires 2031-05-06 10:00:00", "expires 2031-07-08 10:00:00"],
  ["12:00:00 backup starts", "03:30:00 backup starts"],
  ["median (8 ms)", "median (800 ms)"],
  ["Done in 2.10s.", "Done in 9.75s."],
])("`%s` is no timing of a runner, so its change is shown", async (before, after) => {
  const output = (line) => textOf(wordsOf(60).toSpliced(30, 0, line));
  const content = await rerun("./settings", output(before), output(after));
  expect(content).toContain(after);
  expect(content).not.toContain(SAME);
});

test.each([
  ["go-test-v-distinct", "go test -v ./...", /(?<=\()0\.0\d(?=s\))/g, "1.25"],
  ["cargo-test-distinct", "cargo test", /(?<=in )0\.\d+(?=s)/g, "7.50"],
  ["jest-verbose-colour", "jest --verbose", / \(\d+ ms\)/g, ""],
  ["node-test-spec", "node --test", /[\d.]+(?=ms\))/g, "3.1"],
  ["maven-test-distinct", "mvn test", /(?<=Time elapsed: )[\d.]+/g, "9.999"],
  ["cargo-run-backtrace-full", "cargo run", /0x55573d/g, "0x561234"],
])("a rerun of %s that differs in its timing is the same", async (name, command, timing, other) => {
  const later = capture(name).replace(timing, other);
  expect(later).not.toBe(capture(name));
  expect(await rerun(command, capture(name), later, { exitCode: 1 })).toContain(`${SAME}, apart from times`);
});

test("a log's timestamps are timing, and a table's are data", async () => {
  const dated = (hour, rest) => textOf(wordsOf(60).map((line) => `2031-05-06 ${hour}:00:00${rest}${line}`));
  expect(await rerun("./serve", dated(10, " INFO "), dated(11, " INFO "))).toContain(SAME);
  expect(await rerun("./rows", dated(10, " | "), dated(11, " | "))).toContain("11:00:00");
});

test("a user's filter names its tool's timing", () => {
  const { see, write, tc } = agent();
  write(
    ".tc/filters/site.toml",
    `commands = ["site"]\ntiming = '^Rendered in (?<time>\\d+ms)'\n[[rules]]\naction = "summary"\nmatch = '^Rendered'\n`,
  );
  tc(["trust"]);
  const output = (ms) => textOf([...wordsOf(60), `Rendered in ${ms}ms`]);
  see("site", output(5));
  expect(see("site", output(70)).content).toContain(SAME);
});

test("text that a carriage return wiped out is a difference too", async () => {
  const output = (step) => `${step}\rready      \n${textOf(wordsOf(60))}`;
  expect(await rerun("./start", output("retry 1"), output("retry 9"))).not.toContain(SAME);
});

test("a change of the exit status alone is not the same run", async () => {
  const { see } = context();
  await see("./check", textOf(wordsOf(60)), { exitCode: 0 });
  expect((await see("./check", textOf(wordsOf(60)), { exitCode: 3 })).content).not.toContain(SAME);
});

test("a rerun that differs in one hidden line is that line and the summary", async () => {
  const first = capture("pytest-failures");
  const content = await rerun("pytest", first, first.replace(/Python 3[\d.]+/, "Python 3.99.0"), { exitCode: 1 });
  expect(content).toContain("Python 3.99.0");
  expect(content.split("\n").length).toBeLessThan(7);
});

test("a changed line is shown where the last run passed whole and this one would hide it", async () => {
  const first = capture("npm-install-deprecated");
  expect(await rerun("npm install", first, first.replace("96 packages are", "97 packages are"))).toContain(
    "97 packages",
  );
});

test("a token that changes anywhere in a rerun is shown, unless it is timing", async () => {
  const texts = CASES.map((row) => ({ ...row, text: Bun.stripANSI(row.bytes.toString()) })).filter(
    // A terminal would overwrite what comes before a carriage return, and a secret is compared in its masked form.
    ({ text }) => text.length < 100_000 && !/\r(?!\n)|[\b]/.test(text) && !/secret|password|token/i.test(text),
  );
  let timings = 0;
  const holds = async ({ text, command, exit }, choice) => {
    const tokens = [...text.matchAll(/[\p{L}\d]+/gu)];
    const { 0: token, index } = tokens[choice % tokens.length];
    const value = /^\d+$/.test(token) ? "86420" : "zqxjk";
    const changed = text.slice(0, index) + value + text.slice(index + token.length);
    const { see } = context({ exitCode: exit });
    await see(command, text);
    const { content } = await see(command, changed);
    if (content.includes(value)) return;
    const { format, formats = [format] } = digest(Buffer.from(text), { command, exitCode: exit });
    const untimed = (output) => withoutTiming(output.split(/\r?\n/), timingPatterns(formats)).join("\n");
    expect(untimed(changed) === untimed(text), `${command}: ${changed.slice(index - 40, index + 40)}`).toBe(true);
    timings++;
  };
  const { numRuns, seed } = fuzz(250);
  await fc.assert(fc.asyncProperty(fc.constantFrom(...texts), fc.noBias(fc.nat()), holds), {
    numRuns,
    seed,
    endOnFailure: true,
  });
  expect(timings).toBeLessThan(numRuns / 10);
}, 600_000);
