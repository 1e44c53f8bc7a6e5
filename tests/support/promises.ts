// What holds for the digest of any input. It calls `digest` itself, since `compress` would hide an exception.
import { expect } from "bun:test";
import fc from "fast-check";
import { Digester, digest } from "../../src/digest/index.ts";
import { STAGES } from "../../src/digest/types.ts";
import { cleanLines } from "../../src/kernel/scanner.ts";

export const digestOptions = fc.record(
  {
    exitCode: fc.nat(2),
    query: fc.constantFrom("order total", "(*[", "timeout"),
    budget: fc.integer({ min: 20, max: 3000 }),
    stage: fc.constantFrom(...STAGES),
    maxChars: fc.integer({ min: 1000, max: 10_000 }),
    lossless: fc.boolean(),
  },
  { requiredKeys: [] },
);

/**
 * Promises 2 and 6, and the size limit. `cut` picks where a chunk ends. The input is digested however little that
 * saves, so that small inputs test as much as large ones. Returns whether there was a digest to check.
 */
export function expectPromisesKept(input, options, cut) {
  const given = { ...options, trial: true };
  const whole = digest(input, given);
  const digester = new Digester(given);
  digester.write(input.subarray(0, cut % (input.length + 1)));
  digester.write(input.subarray(cut % (input.length + 1)));
  expect(digester.finish()).toEqual(whole);
  const result = whole.draft ?? whole;
  if (!result.printed) return false;

  const original = Buffer.concat([cleanLines(input), input]).toString();
  const wordsOf = (text) => text.match(/[A-Za-z]{2,}|\d+/g) ?? [];
  const toolsOwn = result.body.replace(
    /^\[[^\n]*\]$|\[… (?:\d+ chars|overwritten)\]|\[(?:size|links|date|owner|mode)\]|"\[[^\n]*?\]"|^diff /gm,
    " ",
  );
  expect(wordsOf(toolsOwn).filter((word) => !original.includes(word))).toEqual([]);

  const isInGap = (line) => result.gaps.some(([first, last]) => line >= first && line <= last);
  // JSON has its marks inside it, as strings.
  const isMarked = ([first, last]) =>
    first === last ||
    result.printed.some((line) => line.isGap && line.first <= first && last <= line.last) ||
    result.printed.some((line) => line.first === first && /"\[[^\n]*?\]"|\[… \d+ chars\]/.test(line.text));
  expect(result.gaps.filter((gap) => !isMarked(gap))).toEqual([]);
  // A list, a diff or data may factor text out; any other line outside the gaps is there word for word.
  const isAccountedFor = ({ line, text, shown, kind }) =>
    isInGap(line) ||
    (shown && (kind === "entry" || kind === "value" || wordsOf(text).every((word) => result.body.includes(word))));
  expect(digest(input, { ...given, explain: true }).explanation.filter((row) => !isAccountedFor(row))).toEqual([]);
  if (given.maxChars && !given.lossless && whole.body) expect(result.body.length).toBeLessThanOrEqual(given.maxChars);
  return true;
}
