import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES } from "./tc.ts";

const TOOLS = join(FIXTURES, "tools");

/** Every labelled capture, with its bytes. `hasNoFormat` marks the tools that only generic rules read. */
export const CASES = readdirSync(TOOLS)
  .filter((name) => /^cases.*\.jsonl$/.test(name))
  .flatMap((name) =>
    readFileSync(join(TOOLS, name), "utf8")
      .trim()
      .split("\n")
      .map((line) => ({ ...JSON.parse(line), hasNoFormat: name === "cases-unknown.jsonl" })),
  )
  .map((row) => ({ ...row, bytes: readFileSync(join(TOOLS, row.file)) }));

export const caseNamed = (id) => CASES.find((row) => row.id === id);

/** fast-check's settings. FUZZ_RUNS and FUZZ_SEED turn a quick seeded test into a long search. */
export const fuzz = (numRuns) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: Number(process.env.FUZZ_RUNS ?? numRuns),
});

/** The text of one capture. */
export const capture = (name) => readFileSync(join(TOOLS, `${name}.txt`), "utf8");

const flat = (text) => Bun.stripANSI(text).replace(/\s+/g, " ");

/** The facts of a case that a digest lacks. */
export const lostFacts = ({ facts }, text) => facts.filter((fact) => !flat(text).includes(flat(fact).trim()));
