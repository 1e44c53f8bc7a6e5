// Imports point one way: down the Folders table of docs/architecture.md, which this reads.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { ROOT } from "./support/tc.ts";

const table = readFileSync(join(ROOT, "docs/architecture.md"), "utf8").split("## Folders")[1].split("\n## ")[0];
const rows = table
  .match(/^\| `[^|]*/gm)
  .map((cell) => Array.from(cell.matchAll(/`src\/([\w.-]+)/g), ([, name]) => name));
const rowOf = (name) => rows.findIndex((row) => row.includes(name));
const API_ROW = rowOf("index.ts");

const partOf = (path) => path.split("/")[0];
const files = [...new Bun.Glob("**/*.ts").scanSync(join(ROOT, "src"))].filter((path) => !path.endsWith(".d.ts"));
const imports = files.flatMap((file) => {
  const source = readFileSync(join(ROOT, "src", file), "utf8");
  const targets = Array.from(source.matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g), ([, to]) =>
    posix.join(dirname(file), to),
  );
  return targets.map((target) => ({ file, target, from: rowOf(partOf(file)), to: rowOf(partOf(target)) }));
});

test("the table names each part of src/ once", () => {
  expect(rows.flat().sort()).toEqual([...new Set(files.map(partOf))].sort());
});

test("no import points up the table", () => {
  expect(imports.length).toBeGreaterThan(files.length);
  expect(imports.filter(({ from, to }) => to < from)).toEqual([]);
});

test("front ends reach the rest only through the library", () => {
  expect(imports.filter(({ from, to }) => from < API_ROW && to > API_ROW)).toEqual([]);
});
