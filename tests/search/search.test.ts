import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { grep } from "../../src/code/grep/grep.ts";
import { listFolder } from "../../src/code/grep/list.ts";
import { sandbox } from "../support/tc.ts";

const { cwd } = sandbox({
  ".gitignore": "dist/\n",
  "dist/app.js": "total\n",
  "logo.png": Buffer.from("total\0"),
  "src/cart.ts": "a\ntotal 1\nb\nc\nd\ntotal 2\ntotal 3\ne\n",
  "src/deep/windows.txt": "\ufefftotal\r\n",
  "src/wide.txt": Buffer.from("\ufefftotal\n", "utf16le"),
});
symlinkSync(cwd, join(cwd, "loop"));

/** Follows each page's note to the next. */
async function allPages(page, skip = 0) {
  const text = await page(skip);
  const next = text.match(/the next: skip=(\d+)/)?.[1];
  return next ? [text, ...(await allPages(page, Number(next)))] : [text];
}

test("grep reads files as people save them, and passes over ignored and binary ones", async () => {
  expect(await grep("^total$", ".", { cwd })).toBe("src/deep/windows.txt\n1\ttotal\nsrc/wide.txt\n1\ttotal\n");
  expect(await grep("total", "dist", { cwd })).toBe("dist/app.js\n1\ttotal\n");
  expect(await grep("absent", ".", { cwd })).toBe(
    "[no match in 4 files; not searched: ignored files, links, binary files]\n",
  );
  await expect(grep("total", "logo.png", { cwd })).rejects.toThrow("binary");
});

test("grep shows context once, and takes a glob on names or paths", async () => {
  expect(await grep("total", ".", { cwd, glob: "*.ts", context: 1 })).toBe(
    "src/cart.ts\n1\ta\n2\ttotal 1\n3\tb\n--\n5\td\n6\ttotal 2\n7\ttotal 3\n8\te\n",
  );
  expect(await grep("total", "src", { cwd, glob: "deep/**" })).toBe("src/deep/windows.txt\n1\ttotal\n");
  expect(await grep("total", "src", { cwd, glob: "!*.txt" })).not.toContain(".txt");
});

test("grep ends on a pattern that would backtrack for ever, and shows a long line around its match", async () => {
  const box = sandbox({ "long.txt": `${"a".repeat(50_000)} needle ${"b".repeat(5000)}\n` });
  expect(await grep("^(a+)+$", ".", box)).toStartWith("[no match");
  expect(await grep("needle", ".", box)).toMatch(/^long.txt\n1\t\[columns 49752-50751 of 55008\] a+ needle b+\n$/);
  await expect(grep("(?=a)", ".", box)).rejects.toThrow("lookaround");
});

test("grep's pages hold every match once, and the first counts the rest by file", async () => {
  const rows = Array.from({ length: 2000 }, (_, index) => `row ${index}`);
  const box = sandbox({ "a.txt": rows.join("\n"), "b.txt": "row last" });
  const pages = await allPages((skip) => grep("row", ".", { cwd: box.cwd, skip }));
  expect(pages[0]).toMatch(/\[matches 1-\d+ of 2001; .*\n\[the others are in a.txt \(\d+\), b.txt \(1\)\]\n$/);
  expect(pages.join("").match(/row \w+/g)).toEqual([...rows, "row last"]);
});

test("a listing names everything, and enters neither links nor ignored folders", () => {
  expect(listFolder(".", { cwd })).toBe(".gitignore\ndist/\nlogo.png\nloop@\nsrc/\n");
  expect(listFolder(".", { cwd, depth: 2 })).toBe(
    ".gitignore\ndist/ [ignored or without files]\nlogo.png\nloop@\nsrc/\n  cart.ts\n  deep/\n  wide.txt\n",
  );
  expect(listFolder(".", sandbox({ "two\nlines": "" }))).toBe('"two\\nlines"\n');
  expect(listFolder(".", sandbox())).toBe("[. is empty]\n");
  expect(() => listFolder("missing", { cwd })).toThrow("no such file");
});

test("a listing's pages hold every entry once", async () => {
  const names = Array.from({ length: 900 }, (_, index) => `report-${1000 + index}-final-draft-2.txt`);
  const box = sandbox(Object.fromEntries(names.map((name) => [`docs/${name}`, ""])));
  const pages = await allPages((skip) => listFolder(".", { cwd: box.cwd, depth: 2, skip }));
  expect(pages[1]).toStartWith("[in docs/]\n");
  expect(pages.join("").match(/report\S+/g)).toEqual(names);
});
