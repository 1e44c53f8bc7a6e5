import { expect, test } from "bun:test";
import { appendFileSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { splitBlocks } from "../../src/kernel/search.ts";
import { sandbox, TC } from "../support/tc.ts";

const UNCACHED = { env: { XDG_CACHE_HOME: "/dev/null/none" } };
const segmentsOf = (box) => {
  const folder = join(box.home, ".cache/tc/code/segments");
  return readdirSync(folder).map((name) => join(folder, name));
};
/** Enough files for several segments, and for the second thread. */
const manyFiles = () =>
  Object.fromEntries(
    Array.from({ length: 2500 }, (_, n) => [`p${n % 40}/m${n}.py`, `def job_${n}():\n    return part${n % 97}\n`]),
  );

test("every kind of change is seen at once, and the answer is that of a new index", () => {
  const box = sandbox({ "a/one.py": "def alpha(): needle\n", "b/two.py": "def beta(): pass\n", ".gitignore": "" });
  const at = (path) => join(box.cwd, path);
  utimesSync(at("b/two.py"), 1000, 1000);
  const changes = {
    "a/one.py": () => {},
    "a/one.py b/two.py": () => {
      box.write("b/two.py", "def bet():needle\n");
      utimesSync(at("b/two.py"), 1000, 1000);
    },
    "a/deep/new.py a/one.py b/two.py": () => box.write("a/deep/new.py", "x = needle\n"),
    "b/two.py c/deep/new.py c/one.py": () => renameSync(at("a"), at("c")),
    "b/two.py c/one.py": () => appendFileSync(at(".gitignore"), "deep/\n"),
    "c/one.py": () => rmSync(at("b/two.py")),
  };
  for (const [expected, change] of Object.entries(changes)) {
    change();
    Bun.sleepSync(30);
    const { stdout } = box.tc(["refs", "needle", "--json"]);
    expect(
      JSON.parse(stdout)
        .references.map(({ path }) => path)
        .sort()
        .join(" "),
    ).toBe(expected);
    expect(box.tc(["search", "needle"]).stdout).toBe(box.tc(["search", "needle"], UNCACHED).stdout);
  }
});

test("a call with nothing changed writes nothing, and edits do not pile up segments", () => {
  const box = sandbox(Object.fromEntries(Array.from({ length: 14 }, (_, n) => [`m${n}.py`, `a = ${n}\n`])));
  for (let n = 0; n < 12; n++) {
    box.write(`m${n}.py`, `edited${n} = 1\n`);
    Bun.sleepSync(30);
    expect(box.tc(["search", `edited${n}`]).stdout).toStartWith(`[m${n}.py`);
  }
  const written = () => segmentsOf(box).map((path) => statSync(path).mtimeMs);
  const before = written();
  box.tc(["search", "edited0"]);
  expect(written()).toEqual(before);
  expect(before.length).toBeLessThanOrEqual(8);
});

test("parallel calls agree, and a missing or damaged segment changes no answer", async () => {
  const box = sandbox(manyFiles());
  const args = ["refs", "part5"];
  const calls = Array.from({ length: 4 }, () => Bun.spawn([TC, ...args], { cwd: box.cwd, env: box.env }).stdout.text());
  const [expected, ...others] = await Promise.all(calls);
  expect(expected).toStartWith("[part5 is on 26 lines in 26 files");
  expect(others).toEqual([expected, expected, expected]);

  expect(box.tc(args).stdout).toBe(expected);
  const [missing, zeroed, cut] = segmentsOf(box);
  rmSync(missing);
  box.write(zeroed, Buffer.alloc(statSync(zeroed).size));
  box.write(cut, readFileSync(cut).subarray(0, 66_000));
  expect(box.tc(args).stdout).toBe(expected);
  box.write("p1/m1.py", "y = part5\n");
  expect(box.tc(args).stdout).toStartWith("[part5 is on 27 lines");
});

test("the index holds no text of the files", () => {
  const box = sandbox({ "settings.py": 'DB_PASSWORD = "MadeUpWord"\n' });
  expect(box.tc(["search", "password"]).stdout).toContain("MadeUpWord");
  const cache = join(box.home, ".cache/tc");
  const files = readdirSync(cache, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(files.length).toBeGreaterThan(1);
  for (const file of files) expect(readFileSync(join(file.parentPath, file.name), "latin1")).not.toMatch(/madeup/i);
});

const definitionsIn = (text, syntax) => {
  const blocks = splitBlocks(Buffer.from(text), syntax);
  const all = Array.from({ length: blocks.count }, (_, index) => blocks.at(index));
  return all
    .filter(({ name }) => name)
    .map(({ name, start, end }) => `${name} ${start}-${end}`)
    .join(", ");
};

test.each([
  ["hashes", '@cached(\n    1,\n)\ndef a(\n    x,\n):\n    """\ndef b():\n"""\n    pass\n\nC = 1\n', "a 1-10, C 12-12"],
  ["hashes", "class A\n  def self.b?\n    1\n  rescue\n    2\n  end\nend\n", "A 1-7, b? 2-6"],
  ["slashes", "// Doc.\nfunc (s *S) A() {\nloop:\n\tq := `\n}\n`\n}\n", "A 1-7"],
  ["slashes", "static int\nf(int a)\n{\n#ifdef X\n  g(a);\n#endif\n}\nstruct s *h(void);\n", "f 2-7, h 8-8"],
  [
    "slashes",
    "impl<T> Show for Cart<T> {\n    pub(crate) fn a<'x>(&self)\n    where\n        T: B,\n    {\n    }\n}\n",
    "Cart 1-7, a 2-6",
  ],
  ["slashes", "class A {\n  @Override\n  public List<B> c(int d) {\n    e(d);\n  }\n}\n", "A 1-6, c 2-5"],
  ["slashes", "app.use = function (fn) {\n  /`/.test(fn);\n};\nexport const b = async () => {\n};\n", "use 1-3, b 4-5"],
  ["slashes", 'describe("a cart", () => {\n  it("adds", () => {\n  });\n});\n', "a cart 1-4, adds 2-3"],
  ["slashes", "class A {\n  init(b: B,\n       c: C) {\n  }\n  var d: Int {\n    call(1)\n  }\n}\n", "A 1-8, init 2-4"],
  ["dashes", "function M:a()\n  return 1\nend\n", "a 1-3"],
  ["markdown", "# A\n```\n# not\n```\n## B\ntext\n\n# C\n", "A 1-6, B 5-6, C 8-8"],
])("blocks of %s source: %#", (syntax, text, expected) => {
  expect(definitionsIn(text, syntax)).toBe(expected);
});

test("in any text, each line that is not blank lies in the block that owns it", () => {
  const pieces = [
    "def a(",
    "class B",
    "f(x) {",
    "}",
    ")",
    "\n",
    "\n  ",
    "\n\t",
    '"""',
    "`",
    "/*",
    "*/",
    "# ",
    "@c",
    "x = ",
    "\\",
    "é",
    ",",
    "end",
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 60, size: "max" }).map((parts) => parts.join(""));
  const property = fc.property(
    texts,
    fc.constantFrom("plain", "markdown", "slashes", "hashes", "dashes"),
    (text, syntax) => {
      const blocks = splitBlocks(Buffer.from(text), syntax);
      for (const [index, content] of text.split("\n").entries()) {
        if (!content.trim()) continue;
        const { start, end } = blocks.at(blocks.ownerOf(index + 1));
        expect([blocks.lines(index + 1), start <= index + 1 && index + 1 <= end]).toEqual([content, true]);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
