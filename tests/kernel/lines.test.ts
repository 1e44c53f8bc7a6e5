import { expect, test } from "bun:test";
import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { estimateTokens, findRepeats, foldLines, rankLines, tokensByLine } from "../../src/kernel/index.ts";
import { LiteralSet } from "../../src/kernel/literals.ts";
import { cleanLines } from "../../src/kernel/scanner.ts";
import { CASES, fuzz } from "../support/fixtures.ts";

test("literals are found wherever a plain search finds them", () => {
  const word = (minLength, maxLength) =>
    fc.string({ unit: fc.constantFrom(..."abA-"), minLength, maxLength, size: "max" });
  const property = fc.property(
    fc.array(word(3, 6), { minLength: 1 }),
    word(0, 80),
    fc.boolean(),
    (literals, text, ignoreCase) => {
      const fold = (value) => (ignoreCase ? value.toLowerCase() : value);
      const expected = literals.flatMap((literal, index) =>
        [...text].flatMap((_, at) => (fold(text).startsWith(fold(literal), at) ? [`${at} ${index}`] : [])),
      );
      const set = new LiteralSet(literals, { ignoreCase });
      const hits = set.find(Buffer.from(text));
      set.dispose();
      const found = Array.from({ length: hits.length / 2 }, (_, hit) => `${hits[hit * 2]} ${hits[hit * 2 + 1]}`);
      expect(found.sort()).toEqual(expected.sort());
    },
  );
  fc.assert(property, fuzz(500));
}, 0);

test("every kernel gives each of any lines a sound entry", () => {
  const unit = fc.oneof(
    fc.constantFrom("GET ", "-12", "3.5ms", " /a/b", "Jan", "=", "語", "maxDepth"),
    fc.string({ unit: "grapheme", maxLength: 2 }),
  );
  const line = fc.array(unit, { maxLength: 5 }).map((parts) => parts.join("").replaceAll("\n", ""));
  const property = fc.property(fc.array(line, { maxLength: 16, size: "max" }), line, (lines, query) => {
    const [{ firsts, blockSources }, { twins, templates, rarities }] = [findRepeats(lines), foldLines(lines)];
    expect([...firsts]).toEqual(lines.map((text) => lines.indexOf(text)));
    const isSound = (text, row) =>
      (blockSources[row] < 0 || (blockSources[row] < row && lines[blockSources[row]] === text)) &&
      twins[row] <= firsts[row] &&
      templates[row] === templates[twins[row]] &&
      templates[templates[row]] === templates[row];
    expect(lines.every(isSound)).toBe(true);
    expect([...rarities, ...tokensByLine(lines), ...rankLines(lines, query)].every((value) => value >= 0)).toBe(true);
  });
  fc.assert(property, fuzz(500));
}, 0);

test("a repeated block points at its first copy", () => {
  expect([...findRepeats([..."abcxabcya"]).blockSources]).toEqual([-1, -1, -1, -1, 0, 1, 2, -1, -1]);
});

test("interleaved look-alikes share a template, also where one word varies", () => {
  const lines = ["ann", "bo", "cy", "di", "ed"].flatMap((user, n) => [
    `session opened for ${user}`,
    `read /data/f${n} in ${n}ms`,
  ]);
  expect([...foldLines([...lines, "disk is full"]).templates]).toEqual([0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 10]);
});

test("a rare state, a huge number and a negative one stand out, and ids do not", () => {
  const lines = Array.from({ length: 1500 }, (_, n) => `id=r${n * 7919} status=200 took=${10 + (n % 80)}ms`);
  lines[100] = "id=r1 status=500 took=12ms";
  lines[200] = "id=r2 status=200 took=48211ms";
  lines[300] = "id=r3 status=200 took=-4ms";
  expect([...foldLines(lines).rarities].flatMap((bits, row) => (bits ? [row] : []))).toEqual([100, 200, 300]);
});

test("BM25 splits camelCase, snake_case and paths, and prefers the words side by side", () => {
  const lines = ["depth of the max", "opts.maxDepth = 3", "src/max/depth.rs", "nothing here", "signing keys"];
  const [apart, camel, path, none, stemmed] = rankLines(lines, "where is max_depth signed");
  expect(Math.min(camel, path)).toBeGreaterThan(apart);
  expect(Math.min(apart, stemmed)).toBeGreaterThan(0);
  expect(none).toBe(0);
});

test("the token estimate is within 10% of o200k on all fixtures, and 20% on each family", () => {
  const error = (cases) => {
    const text = cases.map(({ bytes }) => Buffer.from(cleanLines(bytes)).toString()).join("");
    return Math.abs(estimateTokens(text) / countTokens(text) - 1);
  };
  expect(error(CASES)).toBeLessThan(0.1);
  for (const cases of Map.groupBy(CASES, (row) => row.family).values()) expect(error(cases)).toBeLessThan(0.2);
});
