import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { read } from "../../src/code/read.ts";
import { FIXTURES, idIn, sandbox } from "../support/tc.ts";

const SHOP = readFileSync(join(FIXTURES, "code", "shop.py"), "utf8");

/** The line numbers that rows and markers cover, after checking each row against the source. */
function covered(content, source) {
  const lines = source.split("\n");
  return content.split("\n").flatMap((row) => {
    const [, number, text] = /^(\d+)\t(.*)$/s.exec(row) ?? [];
    if (number) expect(text).toBe(lines[number - 1]);
    const [, first = number, last = first] = /^\[(\d+)(?:-(\d+))?\]$/.exec(row) ?? [];
    return first ? Array.from({ length: last - first + 1 }, (_, index) => Number(first) + index) : [];
  });
}
const everyLine = (source) => Array.from(source.trimEnd().split("\n"), (_, index) => index + 1);

test("a range is exactly that range", () => {
  const box = sandbox({ "a.txt": "one\r\n  two \r\n\r\nfour", empty: "" });
  expect(box.tc(["read", "a.txt", "2-3"]).stdout).toBe("2\t  two \r\n3\t\r\n");
  expect(box.tc(["read", "a.txt", "4-99"]).stdout).toBe("4\tfour\n");
  expect(box.tc(["read", "a.txt", "5"]).stderr).toContain("has only 4 lines");
  expect(box.tc(["read", "a.txt", "3-2"]).stderr).toContain("not a range");
  expect(box.tc(["read", "empty"]).stdout).toBe("[empty is empty]\n");
});

test("the command in the last line goes on where the budget stopped", () => {
  const box = sandbox({ "my shop.py": SHOP });
  const { stdout } = box.tc(["read", "my shop.py", "--budget", "120"]);
  const rest = box.exec(["sh", "-c", /the rest: (.*)\]\n$/.exec(stdout)[1]]).stdout;
  expect(covered(stdout + rest, SHOP)).toEqual(everyLine(SHOP));
});

test("going on from `next` gives back any text, however long its lines", async () => {
  const box = sandbox();
  const line = fc.tuple(fc.constantFrom("", "a b", "語", "😀", "\t}", "x\r"), fc.nat(700));
  const property = fc.asyncProperty(
    fc.array(line, { minLength: 1, maxLength: 12 }),
    fc.nat(400),
    async (lines, extra) => {
      const text = lines.map(([unit, count]) => `${unit.repeat(count)}\n`).join("");
      const path = box.write("any.txt", text);
      let joined = "";
      for (let next = { line: 1 }; next; ) {
        const page = await read(path, { range: `${next.line}-`, column: next.column, budget: 50 + extra });
        expect(page.content.isWellFormed()).toBe(true);
        const rows = page.content.split("\n").flatMap((row) => /^\d+\t(.*)$/s.exec(row)?.slice(1) ?? []);
        next = page.next;
        joined += rows.join("\n") + (next?.column ? "" : "\n");
      }
      expect(joined).toBe(text);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 60 });
});

test.each([
  ["no-comments", ["#!/usr/bin/env", 'coupon="#1"', "return subtotal"], ["docstring", "Validate", "rounding"]],
  ["signatures", ["@functools.cached_property", "count: int = 1,"], ["return subtotal", "not_a_function"]],
])("level %s keeps true numbers and marks every gap", (level, kept, dropped) => {
  for (const source of [SHOP, SHOP.replaceAll("\n", "\r\n")]) {
    const { stdout } = sandbox({ "shop.py": source }).tc(["read", "shop.py", "--level", level]);
    expect(covered(stdout, source)).toEqual(everyLine(source));
    expect(stdout).toContain("not the whole file");
    for (const text of kept) expect(stdout).toContain(text);
    for (const text of dropped) expect(stdout).not.toContain(text);
  }
});

describe("the explore stage", () => {
  const steps = "    total = total + price_of(item) * quantity_of(item)\n".repeat(15);
  const source = Array.from({ length: 8 }, (_, n) => `def step_${n}(item):\n${steps}`).join("\n");
  const box = sandbox({ "steps.py": source });
  const pipe = (...args) => box.tc(["pipe", "--stage", "explore", ...args], { input: source }).stdout;

  test.each([[["steps.py"]], [["--cmd", "cat 'steps.py'"]], [["--tool", "code", "--cmd", "steps.py"]]])(
    "%j gives signatures and the way back",
    (args) => {
      const digest = pipe(...args);
      expect(digest).toStartWith("[signatures of steps.py, not the whole file]\n1\tdef step_0(item):\n[2-17]\n");
      expect(covered(digest, source)).toEqual(everyLine(source));
      expect(box.tc(["show", idIn(digest), "--raw"]).stdout).toBe(source);
    },
  );

  test.each([
    [["--cmd", "sed -n 1,200p steps.py"]],
    [["--cmd", "cat steps.py | tail -n 200"]],
    [["--cmd", "cat steps.py other.py"]],
    [["--tool", "code"]],
    [["steps.py", "--lossless"]],
    [["steps.py", "--user-input"]],
  ])("%j stays exact", (args) => {
    expect(pipe(...args)).toBe(source);
  });

  test("is the only stage that does so", () => {
    expect(box.tc(["pipe", "steps.py", "--stage", "edit"]).stdout).toBe(source);
  });
});
