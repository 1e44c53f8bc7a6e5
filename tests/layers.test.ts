// Imports point one way: down the Folders table of docs/architecture.md, which this reads.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { patchClipanion } from "../build/clipanion.ts";
import { ROOT } from "./support/tc.ts";

const table = readFileSync(join(ROOT, "docs/architecture.md"), "utf8").split("## Folders")[1].split("\n## ")[0];
const layers = Array.from(table.matchAll(/^\| `src\/(\w+)\/`/gm), ([, name]) => name);

const files = [...new Bun.Glob("*/**/*.ts").scanSync(join(ROOT, "src"))].map((path) => path.replaceAll("\\", "/"));
const sources = new Map(files.map((file) => [file, readFileSync(join(ROOT, "src", file), "utf8")]));
const folderOf = (path) => path.split("/")[0];

/** Imports that point up the table. One folder to a row, so any cycle between folders has such an import. */
function upwardImports(sourcesByFile) {
  return [...sourcesByFile].flatMap(([file, source]) =>
    Array.from(source.matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g), ([, to]) => posix.join(posix.dirname(file), to))
      .filter((target) => layers.indexOf(folderOf(target)) < layers.indexOf(folderOf(file)))
      .map((target) => `${file} imports ${target}`),
  );
}

test("the table names each folder of src/ once", () => {
  expect(layers.toSorted()).toEqual([...new Set(files.map(folderOf))].sort());
});

test("no import points up the table", () => {
  expect(upwardImports(sources)).toEqual([]);
});

test("a cycle between two folders would be seen", () => {
  const cycle = new Map([
    ["digest/a.ts", 'import { b } from "../formats/b.ts";'],
    ["formats/b.ts", 'const { a } = await import("../digest/a.ts");'],
  ]);
  expect(upwardImports(cycle)).toEqual(["formats/b.ts imports digest/a.ts"]);
});

test("only the package's entry points re-export", () => {
  const reExporting = files.filter((file) => /^export (?:type )?(?:\*|\{[^}]*\}) from /m.test(sources.get(file)));
  expect(reExporting.filter((file) => !file.startsWith("frontends/library/"))).toEqual([]);
});

test("the build fails if its patch of clipanion does not apply", () => {
  expect(() => patchClipanion("import { x } from '../platform';")).toThrow("no longer applies");
});
