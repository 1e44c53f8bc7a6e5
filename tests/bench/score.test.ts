import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { ROOT, sandbox } from "../support/tc.ts";

const SHORT = "2 passed,   1 failed\n";
const rows = [
  { id: "whole", family: "a", file: "short.txt", facts: ["passed, 1 failed"], query: null },
  { id: "half", family: "b", file: "short.txt.gz", facts: ["unused"], critical: ["2 passed", "3 skipped"] },
];
const folder = (list) =>
  sandbox({ "c/cases.jsonl": list, "c/short.txt": SHORT, "c/short.txt.gz": Bun.gzipSync(SHORT) });

test("a lost fact costs the whole output again, and nothing is stored", () => {
  const box = folder(`\ufeff${rows.map((row) => JSON.stringify(row)).join("\r\n\r\n")}\r\n`);
  const report = JSON.parse(box.tc(["bench", "c", "--json"]).stdout);
  const tokens = 2 * countTokens(SHORT);
  const shares = { reduction: 0, factsKept: 75, wholeCases: 50, cost: 150, meanCost: 150 };
  expect(report.all).toEqual({ cases: 2, rawTokens: tokens, shownTokens: tokens, ...shares });
  expect(report.cases.map(({ lost }) => lost)).toEqual([[], ["3 skipped"]]);
  expect(box.tc(["bench", "c"]).stdout).toMatch(/^half .*\n {2}lost "3 skipped"\n[\s\S]*^all +2 .* 150\.0%$/m);
  expect(readdirSync(box.home)).toEqual([]);
});

test("the default folder is the checkout's fixtures, and elsewhere there is none", () => {
  const box = sandbox();
  const { all } = JSON.parse(box.tc(["bench", "--json", "--only", "pytest"], { cwd: ROOT }).stdout);
  expect(all.reduction).toBeGreaterThan(0);
  expect(box.tc(["bench"])).toMatchObject({ status: 2, stderr: expect.stringContaining("only in a checkout") });
});

test.each([
  ["\n{", "cases.jsonl, line 2"],
  ['{"file": "gone.txt", "facts": []}', "gone.txt does not exist"],
  ['{"file": "short.txt", "facts": "one"}', "facts must be a list"],
  ["", "has no cases"],
])("%p is refused with its cause", (list, message) => {
  expect(folder(list).tc(["bench", "c"])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
