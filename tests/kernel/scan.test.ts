import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { LiteralSet } from "../../src/kernel/literals.ts";
import { COLUMNS, Column, cleanLines, Flag, Scanner, Verdict } from "../../src/kernel/scanner.ts";
import { fuzz } from "../support/fixtures.ts";

const clean = (text) => Buffer.from(cleanLines(Buffer.from(text))).toString();
const keywords = new LiteralSet(["error"], { ignoreCase: true });
const linesOf = (bytes) => Buffer.from(bytes).toString().split("\n").slice(0, -1);
const verdictOf = (text) =>
  /error/i.test(text) ? Verdict.Failure : /^ok /.test(text) ? Verdict.Pass : Verdict.Ordinary;

function sample(chunks, settings = {}) {
  let judged = 0;
  const judge = (examples) => {
    judged += linesOf(examples).length;
    return Uint8Array.from(linesOf(examples), verdictOf);
  };
  const scanner = new Scanner({
    judge,
    keywords,
    ungated: 1000,
    headBytes: 0,
    room: 64 << 10,
    windowBytes: 64 << 10,
    ...settings,
  });
  for (const chunk of chunks) scanner.write(Buffer.from(chunk));
  const { text, rows, lineCount, skippedFailures } = scanner.finish();
  const column = (index) => [...new Uint32Array(rows).filter((_, at) => at % COLUMNS === index)];
  return {
    texts: linesOf(text),
    numbers: column(Column.Number),
    passes: column(Column.PassesBefore),
    lineCount,
    skippedFailures,
    judged,
  };
}

describe("a line as a terminal shows it", () => {
  test.each([
    ["colours", "\x1b[1;31mred\x1b[0m\n", "red\n"],
    ["a link", "\x1b]8;;http://a.example\x07text\x1b]8;;\x1b\\\n", "text\n"],
    ["a character set", "a\x1b(Bb\n", "ab\n"],
    ["CRLF", "a\r\nb\r\r\n", "a\nb\n"],
    ["redrawn progress", " 10%\r 50%\r100%\n", "100%\n"],
    ["a shorter redraw", "long line\rab\n", "ab\n"],
    ["a redraw after erasing", "long line\r\x1b[Kab\n", "ab\n"],
    ["a spinner", "⠙\x1b[1G\x1b[0Kdone\n", "done\n"],
    ["overstrike", "N\bNA\bA\n", "NA\n"],
    ["a redraw over wide characters", "語語\ra\n", "a\n"],
    ["an unterminated string", "\x1b]0;title\nnext\n", "0;title\nnext\n"],
    ["no final line end", "a\nb", "a\nb\n"],
    ["nothing", "", ""],
  ])("%s", (_, raw, shown) => expect(clean(raw)).toBe(shown));
});

test.each([
  ["plain\n", 0],
  ["plain\r\n", Flag.EndsInCrLf],
  ["\x1b[31mred\x1b[0m\n", Flag.Styled],
  ["got 10%\rgot 90%\n", Flag.Styled | Flag.Redrawn],
  ["working\r\x1b[Kdone\n", Flag.Styled | Flag.Redrawn],
  ["name\r has 3\n", Flag.Styled | Flag.Redrawn | Flag.Overwritten],
])("the scan says what became of %j", (raw, flags) => {
  expect(new Uint32Array(new Scanner().write(Buffer.from(raw)).finish().rows)[Column.Flags]).toBe(flags);
});

const PIECES = [
  "\n",
  "\r",
  "\b",
  "\x1b",
  "[",
  "]",
  "K",
  "1G",
  "3C",
  "m",
  "\x07",
  "語",
  "error",
  " 500 ",
  "a".repeat(17),
];
const stream = fc
  .array(
    fc.oneof(
      fc.constantFrom(...PIECES).map((text) => Buffer.from(text)),
      fc.uint8Array({ maxLength: 3 }),
    ),
    { maxLength: 60, size: "max" },
  )
  .map((parts) => Buffer.concat(parts));

test("any bytes keep their count of lines, wherever the chunks end", () => {
  const property = fc.property(stream, fc.array(fc.nat(200), { maxLength: 5 }), (bytes, cuts) => {
    const ends = [0, ...cuts.toSorted((a, b) => a - b), bytes.length];
    const chunks = ends.slice(1).map((end, index) => bytes.subarray(ends[index], end));
    const scanner = new Scanner();
    for (const chunk of chunks) scanner.write(chunk);
    const { text, lineCount } = scanner.finish();
    expect(text).toEqual(cleanLines(bytes));
    expect(lineCount).toBe(bytes.toString("latin1").match(/[^\n]*\n|[^\n]+$/g)?.length ?? 0);
    expect(text.filter((byte) => byte === 10).length).toBe(lineCount);
    expect(text.some((byte) => [8, 13, 27].includes(byte))).toBe(false);
    expect(sample(chunks, { windowBytes: 64 })).toEqual(sample([bytes], { windowBytes: 64 }));
  });
  fc.assert(property, fuzz(2000));
}, 0);

describe("the sample", () => {
  const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
  const request = (n, status = 200) => `10.0.0.${1 + (n % 250)} "GET /item/${n} HTTP/1.1" ${status} ${1 + (n % 900)}`;
  const requests = lines(5000, request);
  const word = (n) => [...`${n}`].map((digit) => "ghijklmnop"[digit]).join("z");

  test("keeps a rare status, an error with the lines under it, and their true numbers", () => {
    const scan = sample([requests, `${request(1, 502)}\n`, requests, "Error: boom\n  at one\n", requests]);
    expect(scan.numbers).toEqual(expect.arrayContaining([1, 2, 5001, 10_002, 10_003]));
    expect(scan.numbers.length).toBeLessThan(130);
    expect([scan.lineCount, scan.judged]).toEqual([15_003, 4]);
  });

  test("tells a count of zero from any other", () => {
    const row = (code) => `job_7,default,${code},1\n`;
    expect(sample([row(0).repeat(9000), row(137), row(0).repeat(9000)]).texts).toContain(row(137).trim());
  });

  test("counts the passes that it leaves out", () => {
    const scan = sample([lines(9000, (n) => `ok ${n + 1}`)]);
    expect(scan.passes.reduce((sum, count) => sum + count) + scan.texts.length).toBe(9000);
  });

  test("keeps every failure up to its limit, and counts the rest exactly", () => {
    expect(sample([lines(900, (n) => `error ${n + 1}`), requests]).texts).toContain("error 777");
    const scan = sample([lines(60_000, (n) => `error in ${word(n)}`)]);
    expect(scan.skippedFailures).toBeGreaterThan(0);
    expect(scan.texts.length + scan.skippedFailures).toBe(60_000);
  });

  test("finds a failure among lines that are all different, without judging those", () => {
    const routine = lines(40_000, (n) => `made ${word(n)} from ${word(n * 7)}`);
    const scan = sample([routine, "an error\n", routine.toUpperCase()]);
    expect(scan.texts).toContain("an error");
    expect(scan.judged).toBeLessThan(2000);
  });

  test("keeps a line that has a wanted word", () => {
    expect(sample([requests], { wanted: new LiteralSet(["/4321"]) }).numbers).toContain(4322);
  });

  test("cuts no colour code in two", () => {
    expect(sample([`${"\x1b[31m==".repeat(20_000)}\n`]).texts.join("")).toMatch(/^=+$/);
  });

  test("cuts a huge line into pieces between records", () => {
    const records = '{"state":"ok"},'.repeat(20_000);
    const scan = sample([`${records}{"state":"error"},`, `${records}\nend\n`]);
    expect(scan.lineCount).toBe(2);
    expect(scan.texts.length).toBeLessThan(130);
    expect(scan.texts.join("")).toContain('{"state":"error"}');
    expect(scan.texts.at(-1)).toBe("end");
  });
});
