import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { estimateTokens } from "../../src/kernel/index.ts";
import { FIXTURES, sandbox } from "../support/tc.ts";

const SOURCES = join(FIXTURES, "code");
const body = (outline) => outline.slice(outline.indexOf("\n") + 1);

describe.each(readdirSync(join(SOURCES, "expected")).map((name) => name.replace(/\.txt$/, "")))("%s", (name) => {
  const source = readFileSync(join(SOURCES, name), "utf8");
  const expected = readFileSync(join(SOURCES, "expected", `${name}.txt`), "utf8");

  test("has its outline, also from the cache", () => {
    const box = sandbox({ [name]: source });
    expect(box.tc(["outline", name]).stdout).toBe(expected);
    expect(box.tc(["outline", name]).stdout).toBe(expected);
  });

  test("has the same one as saved on Windows or an old Mac", () => {
    const windows = `\ufeff${source.replaceAll("\n", "\r\n")}`;
    for (const content of [windows, Buffer.from(windows, "utf16le"), source.replaceAll("\n", "\r")]) {
      const box = sandbox({ [name.toUpperCase()]: content });
      expect(body(box.tc(["outline", name.toUpperCase()]).stdout)).toBe(body(expected));
    }
  });
});

describe("a huge outline", () => {
  const methods = Array.from({ length: 20 }, (_, n) => `    def method_${n}(self, first, second): pass\n`).join("");
  const source = Array.from({ length: 100 }, (_, n) => `class Shape${n}(Base):\n${methods}`).join("");
  const box = sandbox({ "shapes.py": source });

  test("folds members into their parents and says so", () => {
    const { stdout } = box.tc(["outline", "shapes.py"]);
    expect(stdout).toContain("\n2080-2100 class Shape99(Base) [20 members]\n[members are folded");
  });

  test("opens again for a range", () => {
    expect(body(box.tc(["outline", "shapes.py", "23", "--brief"]).stdout)).toBe("22-42 Shape1\n23   method_0\n");
  });

  test("keeps to a small budget and says where it stops", () => {
    const { stdout } = box.tc(["outline", "shapes.py", "--budget", "200"]);
    expect(estimateTokens(stdout)).toBeLessThanOrEqual(200);
    const shown = stdout.match(/Shape\d/g).length;
    expect(stdout).toContain(`${100 - shown} more from line ${shown * 21 + 1} on`);
  });

  test("keeps every definition in its JSON", () => {
    const { folded, definitions } = JSON.parse(box.tc(["outline", "shapes.py", "--json"]).stdout);
    expect([folded, definitions.length]).toEqual([true, 2100]);
    expect(definitions[1]).toMatchObject({ name: "method_0", kind: "function", start: 2, end: 2, depth: 1 });
  });
});

test("the language can come from a #! line or an option", () => {
  const box = sandbox({ deploy: "#!/usr/bin/env python3\ndef main(): pass\n", "a.txt": "fn main() {}\n" });
  expect(body(box.tc(["outline", "deploy"]).stdout)).toBe("2 def main()\n");
  expect(body(box.tc(["outline", "a.txt", "--language", "rs"]).stdout)).toBe("1 fn main()\n");
});

test.each([
  ["a.csv", "Stock;;\n\nsku;price;left\nA;1,5;2\n;;\n", "[1 row below the header, 3 columns, separated by semicolons]"],
  ["a.csv", "a,b\n1,2,3\n4,5\n", "[1 row with another number of cells than the header]"],
  ["a.jsonl", '{"a":1}\n\n{"a":2}\n', '[2 records, one a line; the first has:]\n1 "a": 1\n'],
  ["a.json", '{\n"a": 1,\n"b": }', "[not valid JSON at line 3]"],
  ["a.yaml", "kind: A\n---\nkind: B\n", "1 [document]\n1   kind: A\n3 [document]\n3   kind: B\n"],
  ["a.yaml", "a:\n\tb: 1\n", "[line 2 is indented with a tab"],
])("%s %j", (name, content, expected) => {
  expect(sandbox({ [name]: content }).tc(["outline", name]).stdout).toContain(expected);
});

test.each([
  ["missing.py", undefined, "no such file"],
  [".", undefined, "is a folder"],
  ["/dev/null", undefined, "not a regular file"],
  ["a.py", Buffer.alloc(100), "binary file"],
  ["a.xyz", "text", "not known from its name"],
  ["a.json", "[".repeat(5000), "nested deeper"],
  ["huge.py", "x = 1\n".repeat(3_000_000), "over 16 MB"],
])("%s is refused with its cause", (name, content, cause) => {
  const { status, stdout, stderr } = sandbox(content ? { [name]: content } : {}).tc(["outline", name]);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(cause);
});
