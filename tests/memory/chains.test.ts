import { expect, test } from "bun:test";
import { capture } from "../support/fixtures.ts";
import { agent, context, sourceOf, textOf, wordsOf } from "./agent.ts";

const [a, b] = [sourceOf(120), sourceOf(120, "refund")];
const range = (lines, first, last) => textOf(lines.slice(first - 1, last));
const failures = capture("pytest-failures");

test("a run after an edit is a rerun of that command, however often", async () => {
  const { see } = context({ exitCode: 1 });
  await see("pytest", failures);
  for (const edit of ["s/a/b/", "s/b/c/"]) {
    const { content } = await see(`sed -i '${edit}' stock.py && pytest`, failures);
    expect(content).toStartWith("[the same output as the earlier run");
  }
  expect((await see("pytest", failures)).content).toContain("DID NOT RAISE");
});

test("the same command in another folder is no rerun", async () => {
  const { see } = context({ exitCode: 1 });
  await see("cd api && pytest", failures);
  expect((await see("cd web && pytest", failures)).content).not.toMatch(/the (?:last|earlier) run/);
});

test.each([
  ["before a test run", "sed -n 21,80p a.ts; pytest", range(a, 21, 80) + failures],
  ["after an echoed line", "pytest; echo ---; sed -n 21,80p a.ts", `${failures}---\n${range(a, 21, 80)}`],
  ["after another read", "sed -n 1,9p b.ts; sed -n 21,80p a.ts", range(b, 1, 9) + range(a, 21, 80)],
  [
    "between echoed lines",
    "cat b.ts; echo ---; sed -n 21,80p a.ts; echo END",
    `${textOf(b)}---\n${range(a, 21, 80)}END\n`,
  ],
])("a read %s is a read of that file", async (_, command, output) => {
  const first = context();
  await first.see(command, output);
  const { content } = await first.see("cat a.ts", textOf(a));
  expect(content).toMatch(/\[lines 2\d-7\d: same as in your earlier read of a\.ts\]/);

  const second = context();
  await second.see("cat a.ts", textOf(a));
  expect((await second.see(command, output)).content).toMatch(/\[lines 21-\d+: .*in your earlier read of a\.ts\]/);
});

test("reads whose boundary is unsure get no file's numbers", async () => {
  const { see } = context();
  await see("sed -n 100,200p b.ts; sed -n 21,80p a.ts", range(b, 100, 120) + range(a, 21, 80));
  expect((await see("cat a.ts", textOf(a))).content).toContain("[lines 22-79: same as in an earlier output of sed]");
});

test("a chain that reads and runs names the failures that stayed", async () => {
  const { see } = context({ exitCode: 1 });
  await see("pytest", failures);
  const { content } = await see("sed -n 1,30p a.ts; pytest", range(a, 1, 30) + failures);
  expect(content).toStartWith(range(a, 1, 30));
  expect(content).toContain("same failures as in the earlier run");
});

test("what tc symbol printed is a read of that file, by its own numbers", () => {
  const body = ["export function total() {", ...sourceOf(40).map((line) => line.replace("export", " ")), "}"];
  const file = textOf([...b.slice(0, 10), ...body]);
  const { tc, see } = agent({ "a.ts": file });
  tc(["symbol", "total", "--session", "one"]);
  expect(see("cat a.ts", file).content).toContain("[lines 12-52: same as in your earlier read of a.ts]");
});

test("lines behind another service's prefix are not called the same", async () => {
  const { see } = context();
  const logOf = (service) => textOf(wordsOf(60).map((line) => `${service}  | ${line}`));
  await see("docker compose logs", logOf("web-1"));
  const { content } = await see("docker compose logs", logOf("worker-2"));
  expect(content).toContain("worker-2");
  expect(content).toContain("same text as");
  expect(content).not.toContain("same as");
});

test.each(["tc read src/a.ts", "tc read src/a.ts:1-120", "tc read 'src/a.ts'", `tc read '{"path":"src/a.ts"}'`])(
  "`%s` is a read of that file",
  async (command) => {
    const { see } = context();
    await see(command, textOf(a.map((line, index) => `${index + 1}\t${line}`)), { tool: "code" });
    expect((await see("cat src/a.ts", textOf(a))).content).toMatch(/^\[lines 1-\d+: .*your earlier read of a\.ts\]/);
  },
);
