// Compares the definitions that tc finds in a folder with those of the language's own parser, which must be installed.
// usage: bun tests/bench/ranges.ts LANGUAGE FOLDER. VERBOSE=1 lists disagreements.
import { join, resolve } from "node:path";
import { languageOf } from "../../src/code/languages/index.ts";
import { loadText } from "../../src/code/source.ts";
import { parseStructure } from "../../src/code/structure.ts";
import { dart, lua, swift } from "./oracles/others.ts";

const oracle = (name) => join(import.meta.dir, "oracles", name);

/** Runs a program that is given paths, and prints `{ path, definitions }` for each file that it can parse. */
const printedBy =
  (...argv) =>
  (paths) => {
    const command = argv.at(-1) === "--" ? [...argv, ...paths] : argv;
    const { stdout, stderr, success } = Bun.spawnSync(command, { stdin: Buffer.from(paths.join("\n")) });
    if (!success) throw new Error(`${argv.join(" ")} failed: ${stderr}`);
    return Bun.JSONL.parse(stdout);
  };

const ofKinds = (kinds) => (definition) => kinds.split(" ").includes(definition.kind);
const TYPES = "class struct enum interface trait module";
const jvm = printedBy("java", oracle("Definitions.java"));

/** The files to read, the other parser, and which of tc's definitions it also lists. */
const LANGUAGES = {
  python: ["py", printedBy("python3", oracle("definitions.py")), ofKinds("class function")],
  go: ["go", printedBy("go", "run", oracle("definitions.go")), () => true],
  swift: ["swift", swift, ofKinds(`${TYPES} impl function method`)],
  kotlin: ["kt", jvm, ofKinds(`${TYPES} type function`)],
  scala: ["scala", jvm, (found) => ofKinds(`${TYPES} type function`)(found) && found.name !== "this"],
  dart: ["dart", dart, ofKinds(`${TYPES} impl type function method property`)],
  elixir: [
    "{ex,exs}",
    printedBy("elixir", oracle("definitions.exs")),
    (found) => ofKinds(`${TYPES} impl function macro`)(found) && !found.signature.startsWith("@"),
  ],
  lua: ["lua", lua, ofKinds("function")],
  zig: ["zig", printedBy("zig", "run", oracle("definitions.zig"), "--"), ofKinds(`${TYPES} function`)],
};

const [language, folder] = process.argv.slice(2);
const [extensions, parse, isCompared] = LANGUAGES[language];
const paths = [...new Bun.Glob(`**/*.${extensions}`).scanSync(folder)]
  .filter((path) => !/(^|\/)(testdata|site-packages)\//.test(path))
  .map((path) => resolve(folder, path));

// A definition agrees if its name, first line and last line all do. What only tc finds counts against it.
const totals = { files: 0, expected: 0, missed: 0, extra: 0, noted: 0 };
for await (const { path, definitions } of parse(paths.sort())) {
  const structure = await parseStructure(loadText(path), languageOf(path));
  const ours = new Set(structure.definitions.filter(isCompared).map((d) => `${d.name} ${d.start}-${d.end}`));
  const expected = new Set(definitions);
  const [missed, extra] = [[...expected.difference(ours)], [...ours.difference(expected)]];
  if (process.env.VERBOSE && missed.length + extra.length) {
    const sample = (rows) => `${rows.length} ${JSON.stringify(rows.slice(0, 2))}`;
    console.log(path, "missed", sample(missed), "extra", sample(extra), ...structure.facts);
  }
  totals.files++;
  totals.expected += expected.size;
  totals.missed += missed.length;
  totals.extra += extra.length;
  totals.noted += structure.facts.length;
}
const { files, expected, missed, extra, noted } = totals;
const share = ((100 * (expected - missed)) / (expected + extra)).toFixed(3);
console.log(`${language}: ${share}% of ${expected} definitions in ${files} files agree`);
console.log(`${missed} missed, ${extra} extra; ${noted} files with syntax that was not understood`);
