import { describe, expect, test } from "bun:test";
import { caseNamed } from "../support/fixtures.ts";
import { sandbox } from "../support/tc.ts";

const box = sandbox();
const pipe = (input, ...args) => box.tc(["pipe", ...args], { input }).stdout;
const failed = (input) => pipe(input, "--exit-code", "1");
const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
const word = (n) => [...String(n + 100)].map((digit) => "bakolitemu"[digit]).join("");
const passes = lines(80, (n) => `test_${word(n)} (bay.Tests.test_${word(n)}) ... ok`);

describe("a failure stays with its test and place", () => {
  test("bare assertions on different lines are different failures", () => {
    const failure = (name, line, code) =>
      `${"=".repeat(70)}\nFAIL: ${name} (bay.Tests.${name})\nTraceback (most recent call last):\n  File "bay.py", line ${line}, in ${name}\n    assert ${code}\nAssertionError\n\n`;
    const text = failed(passes + failure("test_fee", 4, "fee == 3") + failure("test_gate", 9, "gate.is_open"));
    expect(text).toContain("assert gate.is_open");
    expect(text).not.toContain("same failure");
  });

  test("a note spells a place in another file as one can open it", () => {
    const error = (name, line) =>
      `${"=".repeat(70)}\nERROR: test_${name} (${name}.Tests.test_${name})\nTraceback (most recent call last):\n  File "${name}.py", line ${line}, in test_${name}\n    load()\n  File "db.py", line 3, in load\n    raise KeyError("dsn")\nKeyError: 'dsn'\n\n`;
    expect(failed(passes + error("fee", 4) + error("gate", 9))).toContain("(gate.py:9)");
    const unknown = (n) => `src/bay${n}.c(1${n},4): error E12: unknown name\n   1${n} | park${n}(car)\n      | ^~~`;
    expect(failed(passes + lines(3, unknown))).toContain("[same at src/bay1.c(11,4): park1(car)]");
  });

  test("a message is shown with the rows that it is indented under", () => {
    const story = (n) => `Story ${n}\n  the fee is ${n * 3}\n${n === 40 ? "    CHECK FAILED: got 7\n" : ""}`;
    expect(failed(lines(90, story))).toContain("Story 40\n  the fee is 120\n    CHECK FAILED: got 7");
  });

  test("a title that looks like every other is shown above its error", () => {
    const check = (n) => `CASE: bay ${n}\n\n${n === 40 ? "ERROR: is taken" : "checked, is free"}\n`;
    expect(failed(lines(90, check))).toContain("CASE: bay 40\n\nERROR: is taken");
  });

  test("a repeated title is shown above what is new under it", () => {
    const issue = (n) => `Risk: weak hash in use here\n  Rated: low by the default profile\n  In: ${word(n)}\n`;
    expect(failed(passes + lines(6, issue))).toMatch(/Risk: weak hash in use here\n.*\n {2}In: abl\n/);
  });

  test("cmocka's values and line stay above the test's name", () => {
    const run = (n) => `[ RUN      ] bay_${n}\n[       OK ] bay_${n}`;
    const failure = (name, line) =>
      `[ RUN      ] ${name}\n[  ERROR   ] --- 0 != ${line}\n[   LINE   ] --- bay.c:${line}: error: Failure!\n[  FAILED  ] ${name}\n`;
    const text = failed(lines(60, run) + failure("fee", 4) + failure("gate", 9) + lines(9, run));
    expect(text).toContain("0 != 9\n[   LINE   ] --- bay.c:9: error: Failure!\n[  FAILED  ] gate");
  });

  test("a message at the margin belongs to the test above it", () => {
    const failure = (n) => `    test${word(n)} ... FAIL\nbay.lua:${n}: expected: ${n} cars\nactual: ${n + 500} cars\n`;
    for (const count of [2, 14]) {
      const text = failed(lines(80, (n) => `    test${n} ... Ok`) + lines(count, failure));
      expect(text).toContain(failure(1));
    }
  });

  test("a file URL is not read as a drive letter", () => {
    const error = (n) => `X1 [ERROR]: The fee has no type.\n    at file:///app/bay.js:${n + 1}:7\n`;
    expect(failed(lines(40, error))).toContain("[same: file:///app/bay.js:2, 3,");
  });

  test("each row of a table of findings is a finding", () => {
    const row = (n) => `${`${n * 3 + 1}`.padStart(3)} | ERROR | The ${word(n)} tag is missing`;
    const text = failed(`${passes}FILE: bay.php\n${lines(25, row)}`);
    for (let n = 0; n < 25; n++) expect(text).toContain(row(n));
  });

  test.each(["[bay/fee] FAIL", "test_fee    PANICKED (in gate)"])("%s is a finding", (line) => {
    const { stdout } = box.tc(["filters", "explain"], { input: `${passes}${line}\n${passes}` });
    expect(stdout).toMatch(/^ *81 +shown +\w+ +generic: (?:failure|warning)/m);
  });

  test("a few warnings that fail a script keep their lines of source", () => {
    const warning = (n) =>
      `bay.c:${n + 3}:9: warning: ${word(n)} is not used\n${lines(30, (k) => `  ${k + 1} | ${k ? `gate(${k});` : `open_${word(n)}(); // ${lines(40, word).replaceAll("\n", " ")}\n    | ^`}`)}`;
    const text = failed(`${lines(3, warning)}error: script "lint" exited with code 1\n`);
    for (let n = 0; n < 3; n++) expect(text).toContain(`open_${word(n)}();`);
  });

  test("a lone frame keeps its place", () => {
    const chatter = lines(400, (n) => `${word(n)} ${word(n * 7)} is at /app/${word(n * 3)}.go:${n}`);
    expect(failed(`${chatter}bay.fee()\n\t/app/fee.go:12 +0x1d\n${chatter}`)).toContain("bay.fee()\n\t/app/fee.go:12");
  });

  test("a record that an unexplained failure repeats is shown once", () => {
    const record = (n) => `Clone of ${n + 7} lines between\n - bay/${n}.js [1:${n}]\n   gate/${n}.js [4:${n}]\n`;
    expect(failed(passes + lines(200, record) + passes)).toContain(record(0));
  });

  test("MSBuild's findings about a whole project have no line and column", () => {
    const restored = lines(60, (n) => `  Restored /app/${word(n)}.csproj (in ${n} ms).`);
    const warning = "/app/Bay.csproj : warning NU1903: Package 'Gate' 1.0.0 has a known vulnerability\n";
    const error = "/app/Fee.csproj : error NU1101: Unable to find package Toll\n";
    const run = (line) => pipe(`  Determining projects to restore...\n${restored}${line}${restored}`, "--json");
    expect(JSON.parse(run(warning)).content).toContain(warning);
    expect(JSON.parse(run(error)).fidelity).toEqual({ kept: 2, found: 2 });
  });

  test("the values of similar failures are not joined across lines", () => {
    const error = (n) => `ERROR could not park car ${n + 10} in its bay\n  after ${n + 300} tries`;
    expect(failed(lines(9, (n) => `10:00:0${n} ${error(n)}`) + passes)).toContain("with 12; 13; 14;");
  });
});

describe("what is routine folds", () => {
  test("passing tests with words of failure in their names, when the query asks what failed", () => {
    const named = lines(6, (n) => `✓ retries after a failed ${word(n)} test`);
    const input = `${named}${lines(90, (n) => `✓ opens ${word(n)}`)}✗ fee\n${passes}`;
    expect(pipe(input, "--query", "which tests failed")).not.toContain("retries");
  });

  test("a long run that only tells what it is doing", () => {
    const verbs = ["Parsing", "Generating", "Linking", "Reading"];
    const step = (n) => `${verbs[n % 4]} ${word(n)} ${word(n * 7)} ${"of the bay ".repeat(n % 5)}`;
    expect(pipe(`${lines(200, step)}finished\n`).length).toBeLessThan(lines(200, step).length * 0.7);
  });

  test("a long run that ends well", () => {
    const step = (n) => `${word(n)} ${word(n * 7)} ${"of the bay ".repeat(n % 5)}${word(n * 3)}`;
    expect(pipe(`${lines(200, step)}BUILD SUCCESSFUL\n`).length).toBeLessThan(lines(200, step).length * 0.7);
  });

  test("passes in a table's last column", () => {
    expect(failed(`${lines(90, (n) => `Bay ${word(n)} opens | PASS |`)}done\n`)).toContain("90 passing lines");
  });

  test("passes timed in microseconds are all counted", () => {
    expect(failed(`${lines(90, (n) => `bay ${word(n)} ... ok (${n}µs)`)}done\n`)).toContain("90 passing lines");
  });

  test("skipped tests", () => {
    const skips = lines(50, (n) => `test_${word(n)} (bay.Tests.test_${word(n)}) ... skipped 'no database'`);
    expect(pipe(`${skips}${passes}Ran 130 tests in 0.1s\n\nOK (skipped=50)\n`)).not.toContain("no database");
  });

  test("a debugger's recursion and idle threads", () => {
    const frame = (n, name, line) => `#${n}  0x0000555555555${100 + n} in ${name} (depth=${n}) at bay.c:${line}`;
    const idle = (n) => `Thread ${n}:\n${lines(3, (at) => frame(at, "idle", 20 + at))}`;
    const text = pipe(`${lines(9, idle)}Thread 10:\n${lines(99, (n) => frame(n, "walk", 6))}${frame(99, "main", 9)}\n`);
    expect(text).toContain("in main (depth=99) at bay.c:9");
    expect(text).toContain("in walk (depth=0) at bay.c:6");
    expect(text).toMatch(/\[\d+-\d+: frames\]\n#99 /);
    expect(text.match(/ in (?:walk|idle) /g).length).toBeLessThan(10);
  });

  test("a linter's lines without a column name every kind and file", () => {
    const unused = lines(600, (n) => `src/${n < 590 ? "bay" : "gate"}.py:${n + 1}: unused name '${word(n)}'`);
    const text = failed(`${unused}src/fee.py:3: code after return\n`);
    for (const fact of ["gate.py", "src/fee.py:3: code after return"]) expect(text).toContain(fact);
    expect(text.length).toBeLessThan(1000);
  });

  test("a linter's places in words", () => {
    const text = failed(lines(60, (n) => `src/bay.js: line ${n + 1}, col 4, Missing semicolon.`));
    expect(text).toContain("[same: src/bay.js:2, 3,");
  });

  test("warnings drawn by miette, behind its errors", () => {
    const { bytes } = caseNamed("oxlint-findings");
    expect(failed(bytes).length).toBeLessThan(bytes.length / 5);
  });
});

describe("what was asked for stays", () => {
  test("the top of a profile, with its header", () => {
    const row = (n) =>
      `${`${n + 1}`.padStart(8)}${(9 / (n + 1)).toFixed(2).padStart(9)}  ${word(n)}.py:1(${word(n * 7)})`;
    const text = pipe(`Ordered by time\n\n   calls  seconds  function\n${lines(900, row)}`);
    expect(text).toContain("calls seconds function");
    for (let n = 0; n < 20; n++) expect(text).toContain(` ${word(n)}.py`);
    expect(text.length).toBeLessThan(3000);
  });

  test("the top of a profile with a long tail of zeros, also beside the answer to a query", () => {
    const row = (n) => `${`${(n * 7) % 90}`.padStart(8)}${(0.9 / (n + 1)).toFixed(2).padStart(9)}  ${word(n)}.py`;
    const text = pipe(`   calls  seconds  function\n${lines(6000, row)}`, "--query", `time beside ${word(5000)}`);
    for (const n of [2, 9, 19, 5000]) expect(text).toContain(` ${word(n)}.py`);
  });

  test("the top of a profile that a compiler's command printed", () => {
    const row = (n) => `${`${Math.round(9000 / (n + 1))}`.padStart(8)} (${n % 9}.00%)  ${word(n)}.${word(n * 7)}`;
    const text = pipe(`   Samples        Function\n${"-".repeat(30)}\n${lines(500, row)}`, "--cmd", "go tool pprof");
    for (let n = 0; n < 20; n++) expect(text).toContain(` ${word(n)}.`);
    expect(text.length).toBeLessThan(3000);
  });

  test("the lines around the one that a query names", () => {
    const entry = (n) => `Permit\n  valid until day ${5000 + n}\n  zone ${n % 7} (north side)\n  held by ${word(n)}`;
    const text = pipe(lines(300, entry), "--query", `when does ${word(170)} expire`);
    expect(text).toContain("valid until day 5170");
    expect(text.length).toBeLessThan(8000);
  });

  test("npm's notices about a package", () => {
    const files = lines(60, (n) => `npm notice 1.${n}kB lib/${word(n)}.js`);
    expect(pipe(`${files}npm notice total files: 60\nbay-1.0.0.tgz\n`, "--cmd", "npm pack")).toContain(
      "total files: 60",
    );
  });
});
