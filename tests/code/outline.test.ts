import { describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { GRAMMAR_PACKAGES } from "../../build/grammars.ts";
import { notices } from "../../build/notices.ts";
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
  ["a.lua", "local a = {\n  b = function(c)\n  end,\n  end,", "2-3   b = function(c)"],
  ["a.xml", "<a>\n<b>\n</a>\n", "[<b> at line 2 is not closed]"],
  ["a.scss", "a {\n  b { c: d }\n", "[a brace at line 1 has no partner]"],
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
  ["a.html", "<div>".repeat(5000), "nested deeper"],
  ["huge.py", "x = 1\n".repeat(3_000_000), "over 16 MB"],
])("%s is refused with its cause", (name, content, cause) => {
  const { status, stdout, stderr } = sandbox(content ? { [name]: content } : {}).tc(["outline", name]);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(cause);
});

// Each is valid code that its grammar does not know, or gets wrong without a word.
test.each([
  ["a.swift", "struct A {\n  @Option() var b: Int\n  func c(d: D = #_sourceLocation) { e(()) }\n}\n", "1-4 A,2 b,3 c"],
  ["a.kt", '@JvmName("b")\nfun a() = 1..<2\n\n@Throws(C::class)\nfun d() {\n}\nval e = 1\n', "1-2 a,4-6 d,7 e"],
  [
    "a.kt",
    "class A\n// Trusted.\ninternal constructor(public actual val b: C.D.() -> E) {\n  fun f()\n}\n",
    "1-5 A,4 f",
  ],
  ["a.kt", "fun a() = (object : B by c {\n  override fun d() {\n    e()\n  }\n}).f()\nfun g() {}\n", "1-5 a,2-4 d,6 g"],
  [
    "a.scala",
    'class A extends B()(c) with D {\n  def e = s"""$f\n"""\n}\nprivate enum G:\n  case H\n',
    "1-4 A,2-3 e,5-6 G",
  ],
  ["a.dart", "abstract class A {\n  abstract final Uri b;\n}\n", "1-3 A,2 b"],
  ["a.zig", "fn a() void {\n    var b: enum { c } = .c;\n}\n", "1-3 a"],
  ["a.yaml", "a:\n  200: b\n# c\n  'd e':\n    -   f: 1\n        g: 2\n", "1-6 a,2 200,4-6 d e,5-6 f,6 g"],
])("%s %j has true ranges", (name, content, expected) => {
  const rows = body(sandbox({ [name]: content }).tc(["outline", name, "--brief"]).stdout);
  expect(rows.trim().replace(/ +/g, " ").replaceAll("\n", ",")).toBe(expected);
});

test.each([
  ["shop.ex", "total", "10-18"],
  ["shop.dart", "Cart", "6-32"],
  ["Shop.kt", "Cart", "11-30"],
  ["Shop.vue", "add", "18-21"],
  ["shop.scss", "rounded", "4-7"],
])("in %s, the source of %s starts with its documentation", (name, symbol, range) => {
  expect(sandbox().tc(["symbol", symbol, name], { cwd: SOURCES }).stdout).toStartWith(`[${name}:${range} `);
});

test("each grammar whose package lacks its licence has that in the notices", () => {
  for (const grammar of GRAMMAR_PACKAGES["@cursorless/tree-sitter-wasms"][1].split(" ")) {
    expect(notices().split(`## tree-sitter-${grammar}\n`)[1].slice(0, 300)).toContain("Copyright");
  }
  expect(notices()).toContain("## @vscode/tree-sitter-wasm\n");
});
