import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { LiteralSet } from "../../src/kernel/literals.ts";
import { cleanLines, Scanner } from "../../src/kernel/scanner.ts";
import { fuzz } from "../support/fixtures.ts";

const clean = (text) => Buffer.from(cleanLines(Buffer.from(text))).toString();
const alarming = new LiteralSet(["error"], { ignoreCase: true });

function sift(chunks, wanted = undefined) {
  const scanner = new Scanner({ alarming, wanted });
  for (const chunk of chunks) scanner.sift(Buffer.from(chunk));
  const scan = scanner.finish(new Uint8Array());
  const texts = Buffer.from(scan.text).toString().split("\n").slice(0, -1);
  return { ...scan, texts, numbers: texts.map((_, row) => scan.rows[row * 3]) };
}

describe("a line as a terminal shows it", () => {
  test.each([
    ["colours", "\x1b[1;31mred\x1b[0m\n", "red\n"],
    ["a link", "\x1b]8;;http://a.example\x07text\x1b]8;;\x1b\\\n", "text\n"],
    ["a character set", "a\x1b(Bb\n", "ab\n"],
    ["CRLF", "a\r\nb\r\r\n", "a\nb\n"],
    ["redrawn progress", " 10%\r 50%\r100%\n", "100%\n"],
    ["a shorter redraw", "long line\rab\n", "abng line\n"],
    ["a redraw after erasing", "long line\r\x1b[Kab\n", "ab\n"],
    ["a spinner", "⠙\x1b[1G\x1b[0Kdone\n", "done\n"],
    ["overstrike", "N\bNA\bA\n", "NA\n"],
    ["a redraw over wide characters", "語語\ra\n", "a語\n"],
    ["an unterminated string", "\x1b]0;title\nnext\n", "0;title\nnext\n"],
    ["no final line end", "a\nb", "a\nb\n"],
    ["nothing", "", ""],
  ])("%s", (_, raw, shown) => expect(clean(raw)).toBe(shown));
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
    for (const chunk of chunks) scanner.keep(chunk);
    const { text, lineCount } = scanner.finish(new Uint8Array());
    expect(text).toEqual(cleanLines(bytes));
    expect(lineCount).toBe(bytes.toString("latin1").match(/[^\n]*\n|[^\n]+$/g)?.length ?? 0);
    expect(text.filter((byte) => byte === 10).length).toBe(lineCount);
    expect(text.some((byte) => [8, 13, 27].includes(byte))).toBe(false);
    expect(sift(chunks)).toEqual(sift([bytes]));
  });
  fc.assert(property, fuzz(2000));
}, 0);

describe("the sieve", () => {
  const request = (n, status = 200) => `10.0.0.${n % 250} "GET /item/${n} HTTP/1.1" ${status} ${n % 900}\n`;
  const requests = (from, to) => Array.from({ length: to - from }, (_, n) => request(from + n)).join("");

  test("keeps a rare status, an error with the lines under it, and their true numbers", () => {
    const scan = sift([requests(0, 5000), request(1, 502), "Error: boom\n  at one\n", requests(0, 5000)]);
    expect(scan.numbers).toEqual([1, 2, 5001, 5002, 5003]);
    expect(scan.lineCount).toBe(10_003);
    expect(scan.rows[1]).toBe(9999);
  });

  test("treats a status at the start of a chunk as one at the start of any line", () => {
    expect(sift(["1\n2\n", " 500 \n"])).toEqual(sift(["1\n2\n 500 \n"]));
  });

  test("keeps a line that has a wanted word", () => {
    expect(sift([requests(0, 5000)], new LiteralSet(["/4321"])).numbers).toEqual([1, 2, 4322]);
  });

  test("cuts no colour code in two", () => {
    expect(sift([`${"\x1b[31m==".repeat(20_000)}\n`]).texts.join("")).toMatch(/^=+$/);
  });

  test("cuts a huge line into pieces between records", () => {
    const records = '{"state":"ok"},'.repeat(20_000);
    const scan = sift([`${records}{"state":"error"},`, `${records}\nend\n`]);
    expect(scan.lineCount).toBe(2);
    expect(scan.text.length).toBeLessThan(10_000);
    expect(scan.texts.join("")).toContain('{"state":"error"}');
    expect(scan.texts.at(-1)).toBe("end");
  });
});
