// Each family of real output, damaged, under its own command so that its shape's parser runs.
import { test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { anyNumber, edited, edits } from "../support/damage.ts";
import { CASES, fuzz } from "../support/fixtures.ts";
import { digestOptions, expectPromisesKept } from "../support/promises.ts";
import { FIXTURES } from "../support/tc.ts";

/** Enough to be digested, and quick. */
const MOST_CHARS = 8000;

const casesOf = (...families) => CASES.filter(({ family }) => families.includes(family));
const filesIn = (folder) =>
  readdirSync(join(FIXTURES, folder))
    .filter((name) => name !== "README.md")
    .map((id) => ({ id, bytes: readFileSync(join(FIXTURES, folder, id)) }));

const FAMILIES = {
  "JSON, tables and listings": [...casesOf("data", "infra", "log"), ...filesIn("data")],
  "diffs and lists": casesOf("git", "search", "list"),
  "tests, diagnostics and traces": casesOf("test", "lint", "build", "trace"),
  "CI logs": filesIn("ci"),
};

/** The captions of one gap were longer than the size limit. */
const ONCE_FAILED = [
  [
    "git-log-stat-recent",
    [
      ["cut", 1820347376, 1037318976],
      ["head", 1769291105, 765103835],
      ["word", 0, 223440009],
    ],
    { maxChars: 1000 },
    0,
  ],
];

/** Both ends, since formats are told by their start and their summary. */
function shortened(text) {
  if (text.length <= MOST_CHARS) return text;
  return text.slice(0, MOST_CHARS / 2).replace(/(?<=\n).*$/, "") + text.slice(-MOST_CHARS / 2).replace(/^.*\n/, "");
}

for (const [family, cases] of Object.entries(FAMILIES)) {
  test(`the promises hold for damaged ${family}`, () => {
    const byId = new Map(cases.map((row) => [row.id, { ...row, text: shortened(row.bytes.toString()) }]));
    const holds = (id, list, given, cut) => {
      const { text, command } = byId.get(id);
      expectPromisesKept(Buffer.from(edited(text, list)), { command, ...given }, cut);
    };
    const property = fc.property(fc.constantFrom(...byId.keys()), edits, digestOptions, anyNumber, holds);
    fc.assert(property, { ...fuzz(100), examples: ONCE_FAILED.filter(([id]) => byId.has(id)) });
  }, 0);
}

test("the promises hold past the size up to which every line is weighed", () => {
  const part = fc.tuple(fc.nat(CASES.length - 1), edits, fc.boolean()).map(([index, list, isOneLine]) => {
    const text = edited(shortened(CASES[index].bytes.toString()), list);
    return (isOneLine ? text.replace(/\p{Cc}/gu, " ") : text).repeat(2_200_000 / (text.length + 1));
  });
  const holds = (parts, given, cut) => {
    expectPromisesKept(Buffer.from(parts.join("")), given, cut);
  };
  fc.assert(fc.property(fc.array(part, { minLength: 1, maxLength: 2 }), digestOptions, anyNumber, holds), fuzz(30));
}, 0);
