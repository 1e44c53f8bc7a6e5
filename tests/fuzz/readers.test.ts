// Each reader of the digest alone, on short damaged excerpts of what it reads. These are quick enough to run a million times.
import { test } from "bun:test";
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { digest } from "../../src/digest/index.ts";
import { limitsOf } from "../../src/digest/limits.ts";
import { mark } from "../../src/digest/mark/index.ts";
import { linesOf } from "../../src/digest/scan/scanned-lines.ts";
import { SHAPES } from "../../src/digest/shapes/index.ts";
import { split } from "../../src/digest/split/index.ts";
import { Scanner } from "../../src/kernel/scanner.ts";
import { anyNumber, edited, edits } from "../support/damage.ts";
import { CASES, fuzz } from "../support/fixtures.ts";
import { FIXTURES } from "../support/tc.ts";

const MOST_LINES = 16;
const MOST_CHARS = 1500;

/** Half of the excerpts are from the start, where a table has its header. */
function excerptsOf(cases) {
  const sources = cases.map(({ bytes, command }) => ({ command, lines: bytes.toString().split(/(?<=\n)/) }));
  return fc.tuple(anyNumber, anyNumber, edits).map(([index, at, list]) => {
    const { command, lines } = sources[index % sources.length];
    const first = at % 2 ? 0 : (at >> 1) % lines.length;
    return {
      command,
      text:
        edited(
          lines
            .slice(first, first + MOST_LINES)
            .join("")
            .slice(0, MOST_CHARS),
          list,
        ) || "\n",
    };
  });
}

const scanned = (text) => linesOf(new Scanner().write(Buffer.from(text)).finish());
const OWNERS = CASES.map(({ bytes, command }) => {
  const { explanation = [] } = digest(bytes, { command, trial: true, explain: true });
  return new Set(explanation.map(({ why }) => why.split(":")[0]));
});

const STAT = Array.from({ length: 9 }, (_, n) => ` src/bay${n}/fee.ts | ${n + 2} +-\n`).join("");
const casesFor = (name) =>
  name === "diffstat"
    ? [{ bytes: `${STAT} 9 files changed, 9 insertions(+)\n` }]
    : CASES.filter((_, index) => OWNERS[index].has(name));

for (const shape of SHAPES) {
  test(`the reader of ${shape.name} claims each row at most once`, () => {
    let claims = 0;
    const holds = ({ command, text }) => {
      const [lines, options] = [scanned(text), { command }];
      const { texts } = lines;
      const isFree = (row) => row >= 0 && row < texts.length;
      const claimed = Array(texts.length).fill(undefined);
      const claim = shape.read({ lines, texts, options, limits: limitsOf(options), formats: [], claimed, isFree });
      const rows = claim?.units.flatMap((unit) => unit.rows) ?? [];
      assert(rows.every(isFree) && new Set(rows).size === rows.length);
      claims += Number(rows.length > 0);
    };
    fc.assert(fc.property(excerptsOf(casesFor(shape.name)), holds), fuzz(2000));
    assert(claims > 10, `only ${claims} inputs reached the reader`);
  }, 0);
}

test("the readers of failures, frames and rules give each row one unit, and each finding its own rows", () => {
  const holds = ({ command, text }) => {
    const lines = scanned(text);
    const { units, findings } = mark({ lines, span: [1, lines.lineCount], options: { command } });
    assert(lines.texts.every((_, row) => units[row].rows.includes(row)));
    findings.forEach(({ first, head, last }, index) => {
      assert(first <= head && head <= last && last < lines.texts.length && (findings[index - 1]?.head ?? -1) < head);
    });
  };
  fc.assert(fc.property(excerptsOf(CASES.filter(({ exit }) => exit)), holds), fuzz(400));
}, 0);

const CI_LOGS = readdirSync(join(FIXTURES, "ci")).map((name) => ({ bytes: readFileSync(join(FIXTURES, "ci", name)) }));
const WRAPPED = CASES.filter(({ id }) => /json|ansible|compose|turbo/.test(id));
const PAGE = { bytes: `<!DOCTYPE html>\n<html><body>\n${"<p>Bay <b>7</b> &amp; <a href=x>8</a></p>\n".repeat(14)}` };
const READ = { bytes: readFileSync(import.meta.path), command: "cat a.ts; echo ---; pytest && sed -n 1,5p b.py" };

test.each([
  ["CI steps", CI_LOGS, "ci"],
  ["prefixes, events, embedded logs, pages and chains", [...WRAPPED, PAGE, READ, READ], undefined],
])(
  "the readers of %s keep each row with a line of the output",
  (_, cases, tool) => {
    const holds = ({ command, text }) => {
      const all = scanned(text);
      for (const { lines, span } of split(all, { command, tool }, Buffer.from(text))) {
        assert(lines.numbers.length === lines.texts.length && span[1] <= all.lineCount);
        assert(lines.numbers.every((number) => number >= span[0] && number <= span[1]));
      }
    };
    fc.assert(fc.property(excerptsOf(cases), holds), fuzz(400));
  },
  0,
);
