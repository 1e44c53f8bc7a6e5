import { expect, test } from "bun:test";
import { agent, sourceOf, textOf } from "./agent.ts";

const lines = sourceOf(120);
const file = textOf(lines);
const range = (first, last, from = lines) => textOf(from.slice(first - 1, last));
const numbered = (from, first = 1) =>
  textOf(from.map((line, index) => `${String(first + index).padStart(6)}\t${line}`));

test("a repeated read is a reference whose original is stored, and asking again yields the content", () => {
  const { see, tc } = agent();
  expect(see("cat src/a.ts", file).content).toBe(file);
  const { content, reason, id, gaps } = see("cat src/a.ts", file);
  expect(content).toStartWith("[lines 1-120: all the same as in your earlier read of a.ts]\n[120 lines in full: ");
  expect({ reason, gaps }).toEqual({ reason: "remembered", gaps: [[1, 120]] });
  expect(tc(["show", id, "--raw"]).stdout).toBe(file);
  expect(see("cat src/a.ts", file).content).toBe(file);
});

test("asking for a part of what was referred to yields it, and so does asking after other reads", () => {
  const { see } = agent();
  see("cat a.ts", file);
  see("cat a.ts", file);
  expect(see("sed -n 20,90p a.ts", range(20, 90)).compressed).toBe(false);
  see("cat b.ts", textOf(sourceOf(50, "other")));
  expect(see("cat a.ts", file).compressed).toBe(false);
});

test("an edited line comes with its neighbours, and moved lines with both their numbers", () => {
  const { see } = agent();
  see("cat a.ts", file);
  const edited = lines.toSpliced(59, 1, "const edited = 1;", "const added = 2;");
  expect(see("cat a.ts", textOf(edited)).content.split("\n").slice(0, -2)).toEqual([
    "[lines 1-58: same as in your earlier read of a.ts]",
    ...edited.slice(58, 62),
    "[lines 63-121: same as lines 62-120 in your earlier read of a.ts]",
  ]);
});

test.each([
  ["in the middle", lines.toSpliced(50, 3), `${lines[49]}\n${lines[53]}`],
  ["at the start", lines.slice(3), lines[3]],
  ["at the end", lines.slice(0, -3), lines[116]],
])("lines deleted %s leave a visible seam", (_, after, seam) => {
  const { see } = agent();
  see("cat a.ts", file);
  const { content } = see("cat a.ts", textOf(after));
  expect(content).toContain(seam);
  expect(content).not.toContain("all the same");
});

test.each(["cat a.ts", "sed -n 50,70p a.ts"])(
  "an edit that was seen by `%s` and then undone is a change",
  (command) => {
    const { see } = agent();
    const edited = lines.with(59, "const edited = 1;");
    see("cat a.ts", file);
    see(command, command === "cat a.ts" ? textOf(edited) : range(50, 70, edited));
    expect(see("cat a.ts", file).content).toContain(lines[59]);
  },
);

test.each([
  ["sed -n '41,120p' a.ts", range(41, 120)],
  ["cd . && tail -n +41 ./a.ts", range(41, 120)],
  ["bash -lc 'cat a.ts | head -120 | tail -n +41'", range(41, 120)],
  ["nl -ba a.ts | sed -n 41,120p", numbered(lines.slice(40), 41)],
  ["cat -n a.ts | tail -80", numbered(lines.slice(40), 41)],
])("`%s` is referred to by the file's own numbers", (command, output) => {
  const { see } = agent();
  see("head -n 90 a.ts", range(1, 90));
  const { content } = see(command, output);
  expect(content).toMatch(/^\[lines 41-89: same as in your earlier read of a\.ts\]\n/);
  expect(content).toContain(output.split("\n").slice(49).join("\n"));
  expect(content).toContain("[80 lines in full, with line 41 as 1: ");
});

test.each(["tail -80 a.ts", "cat a.ts | grep -v zzz | tail -80"])(
  "`%s` is plainly numbered as an output",
  (command) => {
    const { see } = agent();
    see("cat a.ts", file);
    expect(see(command, range(41, 120)).content).toContain("[lines 2-79 of this output: same as lines 42-119 in ");
  },
);

test("a file's own first column is not taken for line numbers", () => {
  const { see } = agent();
  see("cat a.tsv", numbered(lines));
  expect(see("cat a.tsv", numbered(lines, 2)).compressed).toBe(false);
});

test.each([
  ["line ends", file.replaceAll("\n", "\r\n")],
  ["indentation", textOf(lines.map((line) => ` ${line}`))],
  ["every sixth line", textOf(lines.map((line, index) => (index % 6 ? line : `${line} // x`)))],
])("a change of %s sends the file", (_, changed) => {
  const { see } = agent();
  see("cat a.ts", file);
  expect(see("cat a.ts", changed).content).toBe(changed);
});

test("what is left of a read keeps its BOM and CRLF", () => {
  const { see } = agent();
  const saved = (from) => `\uFEFF${from.join("\r\n")}\r\n`;
  see("cat a.ts", saved(lines));
  const edited = lines.with(0, "// edited");
  expect(see("cat a.ts", saved(edited)).content).toStartWith(`${saved(edited.slice(0, 2))}[lines 3-120: `);
});

test("a change among repeated lines comes with enough neighbours to place it", () => {
  const { see } = agent();
  const repetitive = lines.flatMap((line) => [line, "  return total;", "}"]);
  see("cat a.ts", textOf(repetitive));
  const { content } = see("cat a.ts", textOf(repetitive.toSpliced(60, 0, "added();")));
  expect(content).toContain(`${lines[19]}\n  return total;\n}\nadded();\n${lines[20]}\n[`);
});

test("a copy of another file names that file, by as much of its path as tells them apart", () => {
  const { see } = agent();
  see("cat old/src/a.ts", file);
  expect(see("cat new/src/a.ts", file).content).toContain("in your earlier read of old/src/a.ts]");
});

test("a few lines that another file has too are sent", () => {
  const { see } = agent();
  see("cat a.ts", file);
  const other = textOf([...lines.slice(0, 10), ...sourceOf(20, "other")]);
  expect(see("cat b.ts", other).content).toBe(other);
});

test("lines that a read showed itself outlive the read that it referred to", () => {
  const { see } = agent();
  see("sed -n 1,60p a.ts", range(1, 60));
  see("cat b.ts", textOf(sourceOf(1800, "b")));
  see("cat a.ts", file);
  see("cat c.ts", textOf(sourceOf(1800, "c")));
  const { content } = see("cat a.ts", `${file}// new\n`);
  expect(content).toStartWith(range(1, 60));
  expect(content).not.toContain(lines[90]);
});
