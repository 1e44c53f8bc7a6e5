import { afterEach, expect, mock, spyOn, test } from "bun:test";
import fc from "fast-check";
import { compress, compressStream } from "../../src/compress/index.ts";
import { Digester } from "../../src/digest/index.ts";
import { estimateTokens } from "../../src/kernel/index.ts";
import { Draft } from "../../src/store/draft.ts";
import { showStream } from "../../src/store/show.ts";
import { ALL, chunked, log } from "../support/outputs.ts";

const RUNS = { seed: 20_260_301, numRuns: ALL ? 3000 : 120 };
const HUGE_RUNS = { ...RUNS, numRuns: ALL ? 200 : 12 };

const piece = fc.oneof(
  fc.integer({ min: 1, max: 300 }).map((lines) => Buffer.from(log(lines))),
  fc.constantFrom("error: no such table\n", "\x1b[31mFAIL\x1b[0m 語\r\n", "10%\r99%\r", "\n", "ok").map(Buffer.from),
  fc.string({ unit: "grapheme" }).map((text) => Buffer.from(text)),
  fc.uint8Array({ maxLength: 12 }),
);
const output = fc.array(piece, { maxLength: 12 }).map((pieces) => Buffer.concat(pieces));
const options = fc.record({ budget: fc.integer({ min: 1, max: 3000 }), lossless: fc.boolean() }, { requiredKeys: [] });
const sizes = (least, most) => fc.array(fc.integer({ min: least, max: most }), { minLength: 1, maxLength: 4 });

/** Several parts of the store, some of them with a secret. */
const HUGE = Buffer.from(`${log(30_000)}DEPLOY_TOKEN=abc123xyz\n${log(90_000)}DB_PASSWORD=hunter2`);

async function run(chunks, given = {}) {
  const pieces = [];
  const report = await compressStream(chunks, (bytes) => pieces.push(Buffer.from(bytes)), given);
  return { ...report, bytes: Buffer.concat(pieces) };
}

/** Makes a method throw from its nth call on. */
function breakAt(target, method, call) {
  const real = target[method];
  let calls = 0;
  spyOn(target, method).mockImplementation(function (...args) {
    if (++calls >= call) throw new Error("broken");
    return real.apply(this, args);
  });
  return () => calls >= call;
}

afterEach(() => mock.restore());

test("nothing is lost: the original passes, or its id gives it back byte for byte", async () => {
  let hidden = 0;
  const property = fc.asyncProperty(output, options, async (input, given) => {
    const { id, compressed, gaps, bytes } = await run([input], given);
    if (!compressed) expect(bytes.equals(input)).toBe(true);
    if (!id) return void expect(gaps).toEqual([]);
    const stored = [];
    await showStream(id, (part) => stored.push(part), { raw: true });
    expect(Buffer.concat(stored).equals(input)).toBe(true);
    expect(bytes.toString()).toContain(` show ${id} `);
    hidden++;
  });
  await fc.assert(property, RUNS);
  expect(hidden).toBeGreaterThan(RUNS.numRuns / 5);
});

test("never larger, however long the footer", async () => {
  const property = fc.asyncProperty(output, options, fc.nat(3000), async (input, given, words) => {
    const { bytes } = await run([input], { ...given, retrieval: (id) => `${"go ".repeat(words)}${id}` });
    expect(bytes.length).toBeLessThanOrEqual(input.length);
    expect(estimateTokens(bytes)).toBeLessThanOrEqual(estimateTokens(input));
  });
  await fc.assert(property, RUNS);
});

test("an error at any point of a huge stream yields the very bytes, secrets included", async () => {
  const faults = [
    [Digester.prototype, "write", "internal-error"],
    [Digester.prototype, "finish", "internal-error"],
    [Draft, "create", "not-stored"],
    [Draft.prototype, "append", "not-stored"],
    [Draft.prototype, "publish", "not-stored"],
  ];
  for (const [target, method, reason] of faults) {
    const call = fc.integer({ min: 1, max: { write: 8, append: 8, create: 2 }[method] ?? 1 });
    const property = fc.asyncProperty(call, sizes(50_000, 800_000), async (nth, chunkSizes) => {
      const hasFailed = breakAt(target, method, nth);
      const result = await run(chunked(HUGE, chunkSizes));
      mock.restore();
      expect([hasFailed(), result.reason, result.id]).toEqual([true, reason, undefined]);
      expect(result.bytes.equals(HUGE)).toBe(true);
    });
    await fc.assert(property, { ...HUGE_RUNS, numRuns: HUGE_RUNS.numRuns / 2 });
  }
});

test("a source that breaks off has its bytes delivered before its error", async () => {
  function* source() {
    yield HUGE;
    throw new Error("read failed");
  }
  const pieces = [];
  await expect(compressStream(source(), (bytes) => pieces.push(bytes))).rejects.toThrow("read failed");
  expect(Buffer.concat(pieces).equals(HUGE)).toBe(true);
});

test("same input, same digest and id, wherever the chunks end and whether or not it is a dry run", async () => {
  const small = fc.asyncProperty(output, options, sizes(1, 5000), async (input, given, chunkSizes) => {
    expect(await run(chunked(input, chunkSizes), { ...given, dryRun: true })).toEqual(await run([input], given));
  });
  await fc.assert(small, RUNS);
  const whole = await run([HUGE]);
  const huge = fc.asyncProperty(sizes(4000, 3_000_000), async (chunkSizes) => {
    expect(await run(chunked(HUGE, chunkSizes))).toEqual(whole);
  });
  await fc.assert(huge, HUGE_RUNS);
});

test("what is sure to pass is streamed, not held", async () => {
  const seen = [];
  function* source() {
    yield Buffer.from("first\n");
    seen.push("asked for more");
  }
  await compressStream(source(), (bytes) => seen.push(`${bytes}`), { userInput: true });
  expect(seen).toEqual(["first\n", "asked for more"]);
});

test("an empty option is not given", async () => {
  expect(await compress(log(), { query: "", tool: "", session: "", command: "" })).toEqual(await compress(log()));
});
