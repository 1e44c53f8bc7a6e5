// A run's digest should not depend on what surrounds it: routine lines, reads of source, or a launcher's prefix.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { digest } from "../../src/digest/index.ts";
import { CASES, fuzz, lostFacts } from "../support/fixtures.ts";
import { FIXTURES } from "../support/tc.ts";

function textOf(input, { command, exit, query }) {
  return digest(input, { command, exitCode: exit, query }).body ?? input.toString();
}

/** Gives each case a seeded random value, and lists where its facts are lost, or take far more tokens than alone. */
function faultsOf(cases, arbitrary, surround) {
  const values = fc.sample(arbitrary, { ...fuzz(0), numRuns: cases.length });
  return cases.flatMap((row, index) => {
    const { input, command = row.command, sources = [] } = surround(row, values[index]);
    const text = textOf(input, { ...row, command });
    const most = countTokens(textOf(row.bytes, row)) * 1.3 + 250;
    const tokens = countTokens(text) - countTokens(sources.join(""));
    const own = [
      ...lostFacts(row, text).map((fact) => `lost ${fact}`),
      ...sources.filter((source) => !text.includes(source)).map(() => "changed source"),
      ...(tokens > most ? [`${tokens} tokens of ${most}`] : []),
    ];
    return own.map((fault) => `${row.id} in ${values[index].name ?? command}: ${fault}`);
  });
}

/** `longShare` of the cases may take more tokens. */
function expectLikeAlone(cases, arbitrary, surround, longShare = 0) {
  const faults = faultsOf(cases, arbitrary, surround);
  const long = faults.filter((fault) => / tokens of /.test(fault));
  expect(long.length > cases.length * longShare ? faults : faults.filter((fault) => !long.includes(fault))).toEqual([]);
}

const ended = (bytes) => (bytes.at(-1) === 10 ? bytes : Buffer.concat([bytes, Buffer.from("\n")]));

const PARTS = ["basket", "ledger", "courier", "voucher", "pantry", "tariff", "kiosk"];
const ROUTINES = Object.entries({
  service: (n) =>
    `2025-03-04T10:${10 + (n % 50)}:${10 + (n % 47)}Z INFO ${PARTS[n % 7]} answered request ${n} in ${n % 90} ms`,
  build: (n) => `[${n}/400000] Packing assets/${PARTS[n % 7]}/${PARTS[n % 5]}_${n}.bin`,
  checks: (n) => `check ${PARTS[n % 7]}_${n} ... ok`,
}).map(([name, line]) => {
  const block = Array.from({ length: 20_000 }, (_, n) => `${line(n)}\n`).join("");
  return { name, bytes: Buffer.from(block.repeat(Math.ceil(20e6 / block.length))) };
});

const burial = fc
  .tuple(fc.constantFrom(...ROUTINES), fc.nat(100))
  .map(([routine, percent]) => ({ ...routine, percent }));

function buried(row, { bytes, percent }) {
  const cut = bytes.lastIndexOf(10, Math.floor((bytes.length * percent) / 100)) + 1;
  return { input: Buffer.concat([bytes.subarray(0, cut), ended(row.bytes), bytes.subarray(cut)]) };
}

// Routine lines in the place of a diff or of a file that was read would be kept.
const FAILING = CASES.filter(({ exit, family, command }) => exit && family !== "chain" && !command.startsWith("diff "));
const [WITH_FORMAT, WITHOUT_FORMAT] = [false, true].map((lacks) => FAILING.filter((row) => row.hasNoFormat === lacks));

test("a failing run that is buried in 20 MB of routine lines", () => expectLikeAlone(WITH_FORMAT, burial, buried), 0);

// Their facts rest on the score, which the routine lines move.
test("nearly all tools without a format keep their facts there too", () => {
  const losses = faultsOf(WITHOUT_FORMAT, burial, buried).filter((fault) => fault.includes(": lost "));
  expect(new Set(losses.map((fault) => fault.split(" ")[0])).size).toBeLessThan(WITHOUT_FORMAT.length * 0.06);
}, 0);

const SOURCE_FILES = ["shop.py", "shop.go", "shop.ts", "Shop.java", "shop.rs", "shop.json", "shop.md", "shop.sh"];
const read = fc
  .tuple(fc.constantFrom(...SOURCE_FILES), fc.integer({ min: 1, max: 9 }), fc.nat(20))
  .map(([path, first, count]) => {
    const lines = readFileSync(join(FIXTURES, "code", path), "utf8").split(/(?<=\n)/);
    return count < 5
      ? { command: `cat ${path}`, text: lines.join("") }
      : { command: `sed -n ${first},${first + count}p ${path}`, text: lines.slice(first - 1, first + count).join("") };
  });

test("a run in a chain with reads of source", () => {
  const chain = fc.record({
    before: fc.array(read, { maxLength: 2 }),
    after: fc.array(read, { maxLength: 1 }),
    joint: fc.constantFrom("; ", " && ", "\n", "; echo ---; "),
  });
  // A run that only reads a file is source itself.
  const runs = CASES.filter(({ command }) => !/^(?:cat|tail) |[;&]/.test(command));
  const inChain = (row, { before, after, joint }) => {
    const steps = [...before, { command: row.command, text: ended(row.bytes).toString() }, ...after];
    return {
      command: `sed -i s/a/b/ notes.txt; ${steps.map(({ command }) => command).join(joint)}`,
      input: Buffer.from(steps.map(({ text }) => text).join(joint.includes("echo") ? "---\n" : "")),
      sources: [...before, ...after].map(({ text }) => text),
    };
  };
  // Where nothing tells a file's end from a tool's start, both are kept.
  expectLikeAlone(runs, chain, inChain, 0.03);
}, 0);

const PREFIXES = Object.entries({
  service: () => "pantry-1  | ",
  rank: () => "[shard7]: ",
  task: () => "@shop/kiosk:verify: ",
  arrow: () => "builder-02 >> ",
  elapsed: (n) => `[ +${(n * 37) % 900} ms] `,
  clock: (n) => `[09:41:${10 + (n % 50)}] `,
  both: (n) => `2025-03-04T09:41:${10 + (n % 50)}.120Z (node-b) `,
  package: () => "packages/till verify: ",
  tag: () => "shard-a\t",
  machine: () => "    default: ",
  syslogClock: (n) => `Mar  4 09:41:${10 + (n % 50)} `,
  clockAndName: (n) => `09:41:${10 + (n % 50)} till.1  | `,
  timeInName: (n) => `[till-3 +${(n / 10).toFixed(1)}s] `,
  resource: () => "null_resource.till (local-exec): ",
}).map(([name, prefix]) => ({ name, prefix }));

test.each(PREFIXES)("a run behind the prefix $name", (launcher) => {
  const runs = CASES.filter(({ family }) => /test|build|lint|trace|install/.test(family));
  const prefixed = (row, { prefix }) => {
    const lines = row.bytes.toString().split(/(?<=\n)/);
    return { input: Buffer.from(lines.map((line, n) => prefix(n) + line).join("")), command: "./launch" };
  };
  // Only its command names some tools, and a launcher hides that.
  expectLikeAlone(runs, fc.constant(launcher), prefixed, 0.01);
});
