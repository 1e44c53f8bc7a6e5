import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { digest } from "../../src/digest/index.ts";
import { capture } from "../support/fixtures.ts";
import { range } from "../support/outputs.ts";
import { FIXTURES, idIn, sandbox } from "../support/tc.ts";

const box = sandbox();
const pipe = (input, ...args) => box.tc(["pipe", ...args], { input }).stdout;
const withoutFooter = (text) => text.replace(/\[\d+ lines? in full: .*\n$/, "");
const word = (index) => [...String(index + 100)].map((digit) => "bakolitemu"[digit]).join("");

const ODD = {
  71: { status: "failed" },
  142: { region: "moon" },
  213: { cents: 9_000_000 },
  284: { cents: -40 },
};
const orders = range(600).map((index) => ({
  id: `ord_${1000 + index}`,
  status: ["paid", "shipped"][index % 2],
  region: ["eu", "us", "ap"][index % 3],
  cents: 500 + ((index * 7919) % 4000),
  ...ODD[index],
}));
const cells = [Object.keys(orders[0]), ...orders.map((order) => Object.values(order).map(String))];
const padded = (separator) => cells.map((row) => row.map((cell) => cell.padEnd(10)).join(separator));
const ruled = (lines, rule) => lines.toSpliced(1, 0, rule).join("\n");
const SYNTAXES = {
  "pretty JSON": JSON.stringify({ orders }, null, 2),
  "one-line JSON": JSON.stringify(orders),
  NDJSON: orders.map((order) => JSON.stringify(order)).join("\n"),
  "a stream of pretty JSON": orders.map((order) => JSON.stringify(order, null, 2)).join("\n"),
  YAML: Bun.YAML.stringify({ orders }, null, 2),
  CSV: cells.map((row) => row.join(",")).join("\n"),
  "a spreadsheet's CSV": `\ufeffOrders\r\n\r\n${cells.map((row) => `"${row.join('";"')}"`).join("\r\n")}`,
  TSV: cells.map((row) => row.join("\t")).join("\n"),
  "aligned columns": padded("  ")
    .join("\n")
    .replace(/.*/, (header) => header.toUpperCase()),
  psql: `${ruled(padded(" | "), "-----------+------------+------------+-----------")}\n(600 rows)`,
  Markdown: ruled(
    padded(" | ").map((line) => `| ${line} |`),
    "|---|---|---|---|",
  ),
};

describe.each(Object.entries(SYNTAXES))("records as %s", (_, text) => {
  test("keeps the failed, rare and outlying ones, and the count", () => {
    const shown = pipe(`${text}\n`);
    for (const fact of ["ord_1071", "ord_1142", "ord_1213", "9000000", "ord_1284", "600 records", "1 failed"])
      expect(shown).toContain(fact);
    expect(shown.length).toBeLessThan(text.length / 10);
  });

  test("keeps the one that the query names", () => {
    expect(pipe(`${text}\n`, "--query", "what is the region of ord_1400")).toContain("ord_1400");
  });
});

describe("picking", () => {
  test("a bound in the query finds every record past it", () => {
    const shown = pipe(SYNTAXES.CSV, "--query", "orders with cents over 4400");
    for (const { id } of orders.filter(({ cents }) => cents > 4400)) expect(shown).toContain(id);
  });

  test("nested errors and other schemas stand out", () => {
    const records = orders
      .with(30, { ...orders[30], result: { error: { code: "E_CARD" } } })
      .with(50, { cursor: "c9" });
    const shown = pipe(JSON.stringify(records));
    for (const fact of ["ord_1030", "E_CARD", '"cursor":"c9"']) expect(shown).toContain(fact);
  });

  test("a missing value among distinct ones answers a question about its column", () => {
    const rows = range(400).map((index) => `${index},${index === 77 ? "NULL" : `${word(index)}@example.com`}`);
    const shown = pipe(["id,email", ...rows].join("\n"), "--query", "who has no email");
    expect(shown).toContain("\n77,NULL\n");
    expect(shown.length).toBeLessThan(600);
  });

  test("an id in the command is kept", () => {
    expect(pipe(SYNTAXES.NDJSON, "--cmd", "orders near ord_1400")).toContain("ord_1400");
  });

  test("a guessed query only adds", () => {
    const input = Buffer.from(SYNTAXES.CSV);
    const guessed = digest(input, { query: "ord_1400", queryIsGuess: true }).body;
    expect(guessed).toContain("ord_1400");
    for (const id of digest(input).body.match(/ord_\d+/g)) expect(guessed).toContain(id);
  });

  test("a table keeps its header, footer and a quoted line break", () => {
    expect(pipe(SYNTAXES.psql)).toMatch(/^id \| status \| region \| cents\n[\s\S]*\(600 rows\)/);
    expect(pipe(SYNTAXES.CSV.replace("moon", '"far,\nside"'))).toContain('ord_1142,paid,"far,\nside"');
  });

  test("records ended by a bare CR are not taken for redrawn progress", () => {
    const text = SYNTAXES.CSV.replaceAll("\n", "\r");
    expect(pipe(text)).toBe(text);
    expect(
      pipe(
        range(100)
          .map((done) => `fetched ${done}%`)
          .join("\r"),
      ),
    ).toStartWith("fetched 99%\n[1 line in full");
  });

  test("a sampled output has no count", () => {
    const shown = digest(Buffer.from(`${SYNTAXES.NDJSON}\n`.repeat(200))).body;
    expect(shown).toContain("ord_1071");
    expect(shown).not.toContain("records");
  });
});

describe("data that is not a run of like records", () => {
  const settings = Object.fromEntries(
    range(300).map((index) => [`${word(index)}_limit`, `${word(index * 3)}.example`]),
  );

  test.each([
    ["an object", JSON.stringify(settings, null, 4)],
    ["YAML", Bun.YAML.stringify(settings, null, 2)],
    [
      "variables",
      Object.entries(settings)
        .map((pair) => pair.join("="))
        .join("\n"),
    ],
    [
      "a table of names",
      `NAME            HOST\n${Object.entries(settings)
        .map(([key, value]) => key.padEnd(16) + value)
        .join("\n")}`,
    ],
  ])("%s keeps every value below the ceiling", (_, text) => {
    const shown = pipe(text);
    for (const value of Object.values(settings)) expect(shown).toContain(value);
  });

  test("status letters before paths are no table", () => {
    const status = range(200).map((index) => `${index % 9 ? "M" : "A"}  ${index ? "" : "Old"}${word(index)}.md`);
    expect(digest(Buffer.from(status.join("\n"))).format).not.toBe("table");
  });

  test("a long body is not clipped below the ceiling, whatever the query", () => {
    const body = range(1500).map(word).join(" ");
    expect(pipe(JSON.stringify({ title: "Crash", body }), "--query", "title")).toContain(body);
  });

  test("large records lose only what the first one already says", () => {
    const records = range(12).map((index) => ({
      name: word(index),
      port: 7000 + index,
      spec: { ...range(60).map(word) },
    }));
    const shown = JSON.parse(withoutFooter(pipe(JSON.stringify(records, null, 2))));
    expect(shown[0]).toEqual(records[0]);
    expect(shown[11]).toEqual({ name: word(11), port: 7011, "…": expect.stringContaining("as above") });
  });
});

describe("JSON", () => {
  test("values keep their spelling, and a marker's path is one that tc show takes", () => {
    const odd = '{"id":9007199254740993123,"status":"failed","cents":1.50e+2,"note":"\\u00e9\\/"}';
    const shown = pipe(`{"orders":${SYNTAXES["one-line JSON"].replace(/]$/, `,${odd}]`)}}`);
    expect(shown).toContain(odd);
    const [, path, index] = shown.match(/more: (orders\.(\d+))/);
    expect(JSON.parse(box.tc(["show", idIn(shown), "--field", path]).stdout)).toEqual(orders[index]);
  });

  test("whatever is left out, it stays JSON within the host's limit", () => {
    const text = fc.string({ unit: fc.constantFrom("a", " ", "\\", '"', "\n", "😀", "\u0001"), size: "large" });
    const value = fc.array(fc.oneof(fc.jsonValue(), fc.dictionary(fc.string(), text)), { minLength: 8, maxLength: 40 });
    const staysJson = (data, indent, budget) => {
      const { body } = digest(Buffer.from(JSON.stringify({ data }, null, indent)), { budget, maxChars: 5000 });
      if (body === undefined) return;
      expect(JSON.parse(body)).toBeObject();
      expect(body.length).toBeLessThan(5000);
    };
    fc.assert(fc.property(value, fc.constantFrom(0, 2), fc.integer({ min: 100, max: 2000 }), staysJson), { seed: 7 });
  });

  test("lossless only drops the indentation", () => {
    expect(JSON.parse(pipe(SYNTAXES["pretty JSON"], "--lossless"))).toEqual({ orders });
  });

  test("headers before it stay, and so does a cut-off end", () => {
    const shown = pipe(`HTTP/1.1 200 OK\nx-request-id: r81\n\n${SYNTAXES["one-line JSON"].slice(0, -30)}`);
    for (const fact of ["x-request-id: r81", "ord_1071", '{"id":"ord_1599"']) expect(shown).toContain(fact);
    expect(shown).not.toContain("records");
  });

  test("a long text that is cut off is not clipped again", () => {
    const cut = JSON.stringify({ body: range(1500).map(word).join(" ") }).slice(0, -40);
    expect(pipe(cut)).toBe(cut);
  });

  test("a list without its start is still read", () => {
    expect(pipe(SYNTAXES["pretty JSON"].split("\n").slice(100).join("\n"))).toMatch(/"ord_1071".*"failed"/);
  });

  test("nesting past the limit is treated as text", () => {
    expect(digest(Buffer.from(`${"[".repeat(50_000)}${"]".repeat(50_000)}`)).format).not.toBe("json");
  });

  test("a value that a failing test prints stays with its failure", () => {
    const value = JSON.stringify(orders.slice(0, 5), null, 2);
    const passes = range(60).map((index) => `ok ${index + 2} - case ${index}`);
    const { explanation } = digest(Buffer.from(["TAP version 13", "not ok 1 - totals", value, ...passes].join("\n")), {
      exitCode: 1,
      explain: true,
    });
    expect(explanation.filter(({ why }) => why.startsWith("json"))).toEqual([]);
  });
});

describe("event streams", () => {
  test("go test -json reads as a test report", () => {
    const shown = pipe(capture("go-test-json-distinct"), "--exit-code", "1");
    expect(shown).toContain("edge_test.go:8: Pallets(13) = 1, want 2\n--- FAIL: TestPartialPallet/one_extra_box");
    expect(shown).not.toContain('"Action"');
  });

  test("rg --json reads as matches, and the events come back", () => {
    const shown = pipe(capture("rg-json"));
    expect(shown).toContain("3:  timeoutMs: 5000,");
    expect(box.tc(["show", idIn(shown), "--raw"]).stdout).toBe(capture("rg-json"));
  });

  test("cargo's messages read as the compiler's", () => {
    const shown = pipe(readFileSync(join(FIXTURES, "data", "cargo-check.ndjson"), "utf8"), "--exit-code", "101");
    expect(shown).toContain("error[E0308]: mismatched types\n --> src/main.rs:2:22");
    expect(shown).not.toContain('"spans"');
  });
});
