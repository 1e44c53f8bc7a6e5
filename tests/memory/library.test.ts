import { expect, test } from "bun:test";
import fc from "fast-check";
import { compress } from "../../src/compress/index.ts";
import { forgetSession } from "../../src/store/session-log.ts";
import { context, cwd, sourceOf, textOf, wordsOf } from "./agent.ts";

const lines = sourceOf(120);
const file = textOf(lines);

test("forgetSession ends every reference", async () => {
  const { session, see } = context();
  await see("cat a.ts", file);
  forgetSession(session);
  expect((await see("cat a.ts", file)).content).toBe(file);
});

test("what hostTokens says was cut is not referred to", async () => {
  const { see } = context();
  await see("cat a.ts", file, { hostTokens: ({ tokens }) => tokens / 2 });
  expect((await see("cat a.ts", file)).content).toBe(file);
});

test("a host that numbers lines gets one run with its start, and the words beside it", async () => {
  const { see } = context({ numberedByHost: true });
  await see("cat a.ts", file);
  const edited = lines.with(39, "one();").with(79, "two();");
  const { content, startLine, note, id } = await see("cat a.ts", textOf(edited));
  expect({ content, startLine }).toEqual({ content: edited.slice(38, 81).join("\n"), startLine: 39 });
  expect(note).toMatch(new RegExp(`^\\[lines 1-38: same .*\n\\[lines 82-120: same .*\n.* show ${id} `));

  const same = await see("cat a.ts", textOf(edited).replace("one", "One"));
  expect(same.startLine).toBe(39);
});

test("such a host gets all the same as words alone, and never a digest", async () => {
  const { see } = context({ numberedByHost: true });
  const log = "GET /health 200\n".repeat(2000);
  expect((await see("cat app.log", log)).content).toBe(log);
  const { content, startLine } = await see("cat app.log", log);
  expect(content).toStartWith("[lines 1-2000: all the same as in your earlier read of app.log]");
  expect(startLine).toBeUndefined();
});

test("a nearly full context tightens the budget", async () => {
  const text = textOf(wordsOf(2000));
  const [roomy, half, full] = await Promise.all(
    [0, 0.5, 0.95].map((contextUsed) => compress(text, { contextUsed, cwd })),
  );
  expect(half.content).toBe(roomy.content);
  expect(full.tokensAfter).toBeLessThan(roomy.tokensAfter * 0.65);
});

const REFERENCE = /^\[(lines )?(\d+)-(\d+): (?:all the )?same as(?: lines (\d+)-\d+)? in (.*)\]$/;
const step = fc.record({
  edits: fc.array(fc.tuple(fc.nat(199), fc.nat(3), fc.array(fc.nat(5), { maxLength: 3 })), { maxLength: 2 }),
  first: fc.constantFrom(1, 1, 1, 20, 90),
  length: fc.constantFrom(300, 300, 60, 120),
  how: fc.constantFrom("read", "read", "read", "host", "log", "log", "cut", "forget"),
});

test("whatever is referred to was shown in this context, byte for byte", async () => {
  let references = 0;
  const holds = async (steps) => {
    const { session, see } = context();
    const current = wordsOf(200);
    let [shown, reads] = [new Set(), []];
    for (const { edits, first, length, how } of steps) {
      if (how === "forget") {
        forgetSession(session);
        [shown, reads] = [new Set(), []];
      }
      for (const [at, removed, added] of edits)
        current.splice(at, removed, ...added.map((n) => ["", "}", "x", " x", "é\r", "[1]"][n]));
      const asked = current.slice(first - 1, first - 1 + length);
      const command = how === "log" ? `./report ${first}` : `sed -n ${first},${first + length - 1}p a.ts`;
      const options = { log: { budget: 300 }, cut: { maxChars: 1000 }, host: { numberedByHost: true } }[how];
      const result = await see(command, textOf(asked), options);
      const printed = result.content.split("\n");

      const referred = new Set();
      for (const [, inFile, from, to, movedFrom, source] of [...printed, ...(result.note?.split("\n") ?? [])]
        .map((line) => REFERENCE.exec(line))
        .filter(Boolean)) {
        references++;
        const start = Number(from) - (inFile ? first : 1);
        const run = asked.slice(start, start + Number(to) - Number(from) + 1);
        // A digest shows a line without its carriage return, and only an output may rest on that.
        for (const line of run) expect(shown).toContain(how === "log" && !shown.has(line) ? line.trimEnd() : line);
        if (source.includes("earlier read"))
          expect(run).toEqual(run.map((_, index) => reads[Number(movedFrom ?? from) + index]));
        for (const index of run.keys()) referred.add(start + index);
      }
      if (how !== "log" && result.compressed) {
        const rest = printed.filter((line) => !/^\[(lines \d|\d+ lines in full)/.test(line));
        expect(rest.slice(0, result.startLine ? undefined : -1)).toEqual(
          asked.filter((_, index) => !referred.has(index)),
        );
      }
      const isCut = how === "cut" && result.content.length > 1000;
      if (!isCut) for (const line of printed) shown.add(line);
      if (how !== "log") for (const [index, line] of asked.entries()) reads[first + index] = isCut ? undefined : line;
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), holds), { seed: 5, numRuns: 60 });
  expect(references).toBeGreaterThan(100);
});
