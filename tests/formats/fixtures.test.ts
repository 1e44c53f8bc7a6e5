import { expect, test } from "bun:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { builtInFormats, GENERIC } from "../../src/digest/formats.ts";
import { digest } from "../../src/digest/index.ts";
import { CASES, caseNamed, lostFacts } from "../support/fixtures.ts";
import { sandbox } from "../support/tc.ts";

const box = sandbox();
const pipe = (input, ...args) => box.tc(["pipe", ...args], { input }).stdout;

test.each(CASES.map((row) => [row.id, row]))("%s keeps its facts within its ceiling of tokens", (_, row) => {
  const text = pipe(row.bytes, "--cmd", row.command, "--exit-code", `${row.exit}`, "--query", row.query ?? "");
  expect(lostFacts(row, text)).toEqual([]);
  // The footer's length depends on where the binary is.
  expect(countTokens(text.replace(/^\[\d+ lines? in full: .*\n/m, ""))).toBeLessThanOrEqual(row.maxTokens);
});

test("runs of tools keep their facts behind any launcher, with exit status 0, CRLF and padded lines", () => {
  const runs = CASES.filter(({ family, query }) => /test|lint|build/.test(family) && !query);
  const losses = runs.flatMap((row) => {
    const input = Buffer.from(
      row.bytes
        .toString()
        .replace(/(?<=\S)\n/g, " \n")
        .replaceAll("\n", "\r\n"),
    );
    const { body } = digest(input, { command: "just check | cat", exitCode: 0 });
    return lostFacts(row, body ?? input.toString()).map((fact) => `${row.id}: ${fact}`);
  });
  expect(losses).toEqual([]);
});

test("each tool of a chain keeps its facts", () => {
  const chain = ["eslint-npm-run", "tsc-plain", "jest-npm-test", "go-test-v-distinct", "pytest-failures"].map(
    caseNamed,
  );
  const text = pipe(Buffer.concat(chain.map((row) => row.bytes)), "--cmd", "make -k check", "--exit-code", "2");
  expect(chain.flatMap((row) => lostFacts(row, text))).toEqual([]);
  expect(text).toContain(" show ");
});

test("every format applies to some fixture", () => {
  const isUsed = ({ commands = [], signatures = [] }) =>
    CASES.some(
      ({ command, bytes }) =>
        commands.some((words) => command.includes(words)) || signatures.some((text) => bytes.includes(text)),
    );
  const unused = builtInFormats().filter((format) => format.name !== GENERIC && !isUsed(format));
  expect(unused.map((format) => format.name)).toEqual([]);
});

test("a failure whose name follows its details is one failure", () => {
  const { failures } = digest(caseNamed("bun-test-failures").bytes);
  expect(failures.find(({ name }) => name.endsWith("pays by card")).message).toContain("gateway declined");
  expect(failures.filter(({ name }) => name.startsWith("error:"))).toEqual([]);
});

test("an error that a passing test printed is shown, but is no failure", () => {
  const passes = Array.from({ length: 60 }, (_, n) => `(pass) cart > case ${n} [1.00ms]\n`).join("");
  const { body, failures } = digest(
    Buffer.from(`bun test v1.5.0\n${passes}error: retrying the upload\n${passes} 120 pass\n`),
  );
  expect(body).toContain("error: retrying the upload");
  expect(failures).toEqual([]);
});

test("errors above a green summary are no failures, but those after it are", () => {
  const run = `bun test v1.5.0\nerror: retrying the upload\n 9 pass\n 0 fail\nRan 9 tests across 1 file.\n`;
  const failuresIn = (text) => digest(Buffer.from(text)).failures.map(({ message }) => message);
  expect(failuresIn(run)).toEqual([]);
  expect(failuresIn(`${run}error: coverage is too low\n`)).toEqual(["error: coverage is too low"]);
  expect(failuresIn(run.replace("0 fail", "1 fail"))).toEqual(["error: retrying the upload"]);
});

test("failures that open alike are not called the same where their values differ", () => {
  expect(digest(caseNamed("mocha-failures").bytes).body).not.toContain("same failure");
  const failure = (why) => `error: the upload of the nightly archive was refused:\n${why}\n\n`;
  const { body } = digest(
    Buffer.from(`${"ok 1 fine\n".repeat(200)}${failure("quota is full")}${failure("bad token")}`),
  );
  expect(body).toContain(`${failure("quota is full")}${failure("bad token").trim()}`);
});

test("an underline is not kept for being the last line when its note is hidden", () => {
  const note = (n) =>
    `/usr/include/c++/12/a.h:${n}:5: note: candidate: f(T) [with T = int]\n  ${n} | f(T value);\n      | ^~~~~~~\n`;
  const notes = Array.from({ length: 30 }, (_, n) => note(n + 10)).join("");
  expect(digest(Buffer.from(`a.cpp:4:9: error: no match for f\n${notes}`)).body).toEndWith(
    "notes on library headers]\n",
  );
});
