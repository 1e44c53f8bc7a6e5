// Promises 2, 3 and 6 on outputs spliced from real ones. tests/compress has the others.
import { expect, test } from "bun:test";
import fc from "fast-check";
import { digest } from "../../src/digest/index.ts";
import { CASES, fuzz } from "../support/fixtures.ts";
import { digestOptions, expectPromisesKept } from "../support/promises.ts";

const SOURCES = CASES.map(({ bytes }) => bytes.toString().split(/(?<=\n)/));

const excerpt = fc
  .tuple(fc.constantFrom(...SOURCES), fc.nat(), fc.integer({ min: 1, max: 60 }), fc.nat(3))
  .map(([lines, at, count, cut]) => {
    const text = lines.slice(at % lines.length, (at % lines.length) + count).join("");
    return cut ? text : text.slice(0, at % (text.length + 1));
  });
const output = fc.array(
  fc.oneof({ weight: 6, arbitrary: excerpt }, { weight: 1, arbitrary: fc.string({ unit: "binary" }) }),
  { minLength: 1, maxLength: 4 },
);
const command = fc.oneof(
  { weight: 12, arbitrary: fc.constantFrom(undefined, ...CASES.map((row) => row.command)) },
  { weight: 1, arbitrary: fc.string().map((text) => `cat ${text}`) },
);

test("nothing is invented, every gap is marked, and chunks change nothing", () => {
  let [runs, checked] = [0, 0];
  const property = fc.property(output, command, digestOptions, fc.nat(), (parts, command, given, cut) => {
    runs++;
    checked += Number(expectPromisesKept(Buffer.from(parts.join("")), { ...given, command }, cut));
  });
  fc.assert(property, fuzz(1000));
  expect(checked / runs).toBeGreaterThan(0.85);
}, 0);

const RUNNERS = {
  pytest: {
    pass: (n) => `tests/test_a.py::test_ok[${n}] PASSED [ 10%]\n`,
    fail: (name, message) =>
      `____ ${name} ____\n\n    def ${name}():\n>       check()\nE       ValueError: ${message}\n\ntests/test_a.py:9: ValueError\n`,
    end: (count) => `==== ${count} failed, 50 passed in 1.20s ====\n`,
  },
  jest: {
    pass: (n) => `  ✓ works ${n} (2 ms)\n`,
    fail: (name, message) => `  ● cart › ${name}\n\n    ${message}\n\n      at Object.run (test/cart.test.js:9:3)\n\n`,
    end: (count) => `Tests:       ${count} failed, 50 passed\n`,
  },
  unknown: {
    pass: (n) => `check number ${n} ... ok\n`,
    fail: (name, message) => `FAIL ${name}\n    ${message}\n`,
    end: (count) => `${count} failed, 50 passed\n`,
  },
};

test("every distinct failure is named with its message, however small the budget", () => {
  const word = fc.stringMatching(/^[g-z]{6,9}$/);
  const failures = fc.uniqueArray(fc.tuple(word, word), {
    minLength: 1,
    maxLength: 60,
    size: "max",
    selector: ([name]) => name,
  });
  const property = fc.property(
    fc.constantFrom(...Object.keys(RUNNERS)),
    failures,
    fc.integer({ min: 10, max: 2000 }),
    (command, all, budget) => {
      const { pass, fail, end } = RUNNERS[command];
      const passes = Array.from({ length: 50 }, (_, n) => pass(n)).join("");
      const input =
        passes + all.map(([name, why]) => fail(`test_${name}`, `no ${why} found`)).join("") + end(all.length);
      const { body = input } = digest(Buffer.from(input), { command, budget, exitCode: 0 });
      expect(all.flat().filter((text) => !body.includes(text))).toEqual([]);
      expect(body).toContain(end(all.length));
    },
  );
  fc.assert(property, fuzz(150));
}, 0);

test.each(Object.keys(RUNNERS))("300 distinct failures of %s fit 10,000 characters, named and counted", (command) => {
  const { fail, end } = RUNNERS[command];
  const word = (n) => [...`${n}`].map((digit) => "ghijklmnop"[digit]).join("");
  const names = Array.from({ length: 300 }, (_, n) => `test_${word(n)}`);
  const input =
    names.map((name, n) => fail(name, `the ${word(n * 7)} of the order is not what was asked for`)).join("") + end(300);
  const { body } = digest(Buffer.from(input), { command, exitCode: 1, maxChars: 10_000 });
  expect(body.length).toBeLessThan(9900);
  expect(body).toContain(end(300));
  expect(names.filter((name) => !body.includes(name))).toEqual([]);
});
