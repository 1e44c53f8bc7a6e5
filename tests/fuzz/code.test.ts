// The readers of source and documents, and the parsers of what is asked of them, against rules that any input must meet.
import { expect, test } from "bun:test";
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { GRAMMARS } from "../../src/code/languages/grammars.ts";
import { LANGUAGE_NAMES, languageNamed, languageOf } from "../../src/code/languages/index.ts";
import { ANY_LANGUAGE } from "../../src/code/languages/keywords.ts";
import { readQuery } from "../../src/code/search/query.ts";
import { parseStructure } from "../../src/code/structure.ts";
import { matching, readingsOf } from "../../src/code/symbol/spelling.ts";
import { fileTargets, parseRanges } from "../../src/code/targets.ts";
import { countLines, rangesText } from "../../src/code/text.ts";
import { SYNTAXES, splitBlocks } from "../../src/kernel/search.ts";
import { UserError } from "../../src/system/errors.ts";
import { anyNumber, damagedText } from "../support/damage.ts";
import { fuzz } from "../support/fixtures.ts";
import { FIXTURES } from "../support/tc.ts";

const SOURCES = readdirSync(join(FIXTURES, "code"))
  .filter((name) => languageOf(name))
  .map((name) => ({ language: languageOf(name).name, text: readFileSync(join(FIXTURES, "code", name), "utf8") }));
const sourcesIn = (...names) => SOURCES.filter(({ language }) => names.includes(language)).map(({ text }) => text);

const spliced = (units, most = 14) =>
  fc
    .array(anyNumber, { maxLength: most, size: "max" })
    .map((picks) => picks.map((n) => units[n % units.length]).join(""));

/** The samples damaged, or their words and signs in any order. */
function inputsLike(texts) {
  const pieces = texts.flatMap((text) => [...text.match(/\w+|\s+|[^\w\s]/g), ...text.match(/\S+\s*/g)]);
  return fc.oneof(damagedText(texts), spliced([...new Set(pieces), "\n", "\n", "\n"], 24));
}

const refused = (error) => (error instanceof UserError ? undefined : Promise.reject(error));

async function outlinesSoundly(text, language) {
  const { definitions, facts } = (await parseStructure(text, language).catch(refused)) ?? {
    definitions: [],
    facts: [],
  };
  const lineCount = countLines(text);
  const parents = [{ start: 1, end: lineCount }];
  for (const { name, signature, docStart, start, signatureEnd, end, depth } of definitions) {
    assert(start <= signatureEnd && signatureEnd <= end && (docStart ?? 0) < start, "lines are in order");
    assert(parents[depth].start <= start && end <= parents[depth].end, "a member lies inside its parent");
    assert(typeof name === "string" && !`${name}${signature}`.includes("\n"), "a row is one line");
    parents[depth + 1] = { start, end };
  }
  assert(!facts.some((fact) => /\n|\bNaN\b|\bundefined\b/.test(fact)), "a fact is one true line");
}

test.each(LANGUAGE_NAMES)(
  "damaged %s has a sound outline or a clear error",
  async (name) => {
    const holds = (text) => outlinesSoundly(text, languageNamed(name));
    await fc.assert(fc.asyncProperty(inputsLike(sourcesIn(name)), holds), fuzz(150));
  },
  0,
);

test("the keywords that recover from a syntax error give a sound outline", async () => {
  const holds = (text) => outlinesSoundly(text, { load: () => ANY_LANGUAGE });
  await fc.assert(fc.asyncProperty(inputsLike(sourcesIn("rust", "kotlin", "python")), holds), fuzz(300));
}, 0);

test.each(Object.keys(GRAMMARS).filter((name) => GRAMMARS[name].prepare))(
  "preparing %s keeps offsets",
  (name) => {
    const holds = (text) => GRAMMARS[name].prepare(text).length === text.length;
    fc.assert(fc.property(inputsLike(name === "cpp" ? sourcesIn("c", "c++") : sourcesIn(name)), holds), fuzz(300));
  },
  0,
);

test("any operands are refused, or give ranges that are apart and read back the same", () => {
  const operand = spliced([..."0123459,,--:#L ", "a.ts", "10", "9007199254740993", "9".repeat(30)], 7);
  const holds = (operands) => {
    try {
      for (const { range } of fileTargets(["a.ts", ...operands]).filter((target) => target.range)) {
        const ranges = parseRanges(range);
        assert(ranges.every(([first, last], at) => first <= last && first > (at ? ranges[at - 1][1] + 1 : 0)));
        if (ranges.at(-1)[1] < 1e15) assert.deepEqual(parseRanges(rangesText(ranges)), ranges);
      }
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  };
  fc.assert(fc.property(fc.array(operand, { maxLength: 3 }), holds), fuzz(1000));
}, 0);

test("any name finds the definition that is so named", () => {
  const name = spliced([...".:#<>()[]*&$/\\- é", "::", "->", "Cart", "add", "func ", "prototype", " as ", "1", "self"]);
  const holds = (qualifiedName) => {
    const own = { qualifiedName, scope: () => ["shop"] };
    if (!readingsOf(qualifiedName).length || qualifiedName !== qualifiedName.trim()) return;
    expect(matching(qualifiedName, [own, { ...own, qualifiedName: "Till.open" }])).toEqual([own]);
  };
  fc.assert(fc.property(name, holds), fuzz(1000));
}, 0);

const SNIPPETS = SOURCES.map(({ text }) => text.slice(0, 600));

test("any text is cut into blocks that lie inside it", () => {
  const holds = (text, syntax) => {
    const blocks = splitBlocks(Buffer.from(text), syntax);
    for (let index = 0; index < blocks.count; index++) {
      const { start, head, end, parent } = blocks.at(index);
      assert(start >= 1 && start <= head && head <= end && end <= blocks.lineCount && parent < blocks.count);
    }
  };
  fc.assert(fc.property(inputsLike(SNIPPETS), fc.constantFrom(...SYNTAXES), holds), fuzz(1000));
}, 0);

test("any query gives keys with finite weights", () => {
  const index = { count: 9, holdersOf: (keys) => keys.map(() => ({ files: [0], postings: [] })) };
  const trace =
    'File "shop/cart.py", line 8, in add\nKeyError: "no such item"\n  at add (src/cart.ts:4:2)\n<!-- `a.b` -->\n';
  const holds = (text) => assert(readQuery(text, index).weights.every(Number.isFinite));
  fc.assert(fc.property(inputsLike([trace, ...SNIPPETS.map((text) => text.slice(0, 100))]), holds), fuzz(1000));
}, 0);
