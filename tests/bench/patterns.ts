// Looks for regular expressions that backtrack: those of the formats, and the literals in the given source folders.
// Usage: bun tests/bench/patterns.ts [FOLDER…]. Each is tried on real lines that it matches, with a part repeated.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { builtInFormats } from "../../src/digest/formats.ts";
import { RULE_PATTERNS } from "../../src/formats/schema.ts";
import { cleanLines } from "../../src/kernel/scanner.ts";
import { CASES } from "../support/fixtures.ts";
import { ROOT } from "../support/tc.ts";

const FOLDERS = process.argv.length > 2 ? process.argv.slice(2) : ["src/digest", "src/shell"];
/** As much of a line as a format's pattern sees. */
const CHARS = 600;
const UNITS = [" ", "a", "A", "1", ".", "-", "=", "_", "/", "(", "[", '"', "a ", "a.", "a/", "1:", "a1", ": "];
const LITERAL = /(?<=(?:[=(,:!&|?[>]|return)\s*)\/(?![*/])((?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+)\/([a-z]*)/g;

const lines = CASES.flatMap(({ bytes }) => {
  const texts = Buffer.from(cleanLines(bytes)).toString().split("\n");
  return [...new Map(texts.map((text) => [text.slice(0, 14).replace(/[a-z\d]+/g, "a"), text.slice(0, 100)])).values()];
});

const ofFormats = builtInFormats().flatMap(({ name, prefix, rules = [] }) =>
  [prefix, ...rules.flatMap((rule) => [rule.match, ...RULE_PATTERNS.map((key) => rule[key])].flat())]
    .filter(Boolean)
    .map((source) => ({ place: `${name}.toml`, pattern: new RegExp(source) })),
);
const ofSource = FOLDERS.flatMap((folder) =>
  [...new Bun.Glob(`${folder}/**/*.ts`).scanSync(ROOT)].flatMap((place) => {
    const code = new Bun.Transpiler({ loader: "ts" }).transformSync(readFileSync(join(ROOT, place), "utf8"));
    return [...code.matchAll(LITERAL)].flatMap(([, source, flags]) => {
      try {
        return { place, pattern: new RegExp(source, flags.replace("g", "")) };
      } catch {
        return []; // Slashes in a string.
      }
    });
  }),
);

function milliseconds(pattern, [start, unit], chars, rounds) {
  const text = Buffer.from(`${start}${unit.repeat((chars - start.length) / unit.length)}\x01!`).toString();
  let least = Infinity;
  for (let round = 0; round < rounds && least > 0.05; round++) {
    const before = performance.now();
    text.search(pattern);
    least = Math.min(least, performance.now() - before);
  }
  return least;
}

function* attempts(pattern) {
  const matching = lines.filter((line) => line.search(pattern) >= 0);
  const samples = [0, 0.3, 0.6, 0.99].map((share) => matching[Math.floor(share * matching.length)] ?? "");
  for (const unit of UNITS) yield ["", unit];
  for (const sample of new Set(samples)) {
    for (const { index, 0: token } of [...sample.matchAll(/\w+|\W/g)].slice(0, 24)) {
      const units = [" ", "a", "1", token, sample.slice(index, index + token.length + 3), sample.slice(0, index + 1)];
      for (const unit of new Set(units)) yield [sample.slice(0, index), unit];
    }
  }
}

const all = [...ofFormats, ...ofSource];
for (const { place, pattern } of all) {
  let worst = { ms: 0 };
  for (const attempt of attempts(pattern)) {
    const ms = milliseconds(pattern, attempt, CHARS, 2);
    if (ms > worst.ms) worst = { ms, attempt };
    if (worst.ms > 5) break;
  }
  if (worst.ms < 0.05) continue;
  const [small, large] = [CHARS / 2, CHARS].map((chars) => milliseconds(pattern, worst.attempt, chars, 3));
  const growth = `${large.toFixed(2)} ms, n^${Math.log2(large / small).toFixed(0)}`;
  if (large > small * 3 || large > 2) console.log(growth, place, JSON.stringify(worst.attempt), `${pattern}`);
}
console.log(`${all.length} patterns. A square is harmless only where the text is cut short first, as a format's is.`);
