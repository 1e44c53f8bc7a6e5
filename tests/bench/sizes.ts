// Worst cases through `tc pipe`: CPU time and peak memory at one size and at ten times that size.
// Usage: bun tests/bench/sizes.ts [BYTES] [NAME_PATTERN]. The default sizes fill the 2 MiB window; try 2000000 too.
import { rmSync } from "node:fs";
import { sandbox, TC } from "../support/tc.ts";

const SMALL = Number(process.argv[2] ?? 200_000);
const ONLY = new RegExp(process.argv[3] ?? "");
const CPU_SECONDS = 6;

const word = (n) => [...`${n}`].map((digit) => "ghijklmnop"[digit]).join("");
const hash = (n) => Bun.SHA1.hash(`${n}`, "hex");

/** Repeats `unit` between a start and an end until there are that many bytes. */
const of =
  (unit, start = "", end = "") =>
  (bytes) => {
    const parts = [start];
    for (let n = 0, size = 0; size < bytes; size += Buffer.byteLength(parts.at(-1))) parts.push(unit(n++));
    return parts.join("") + end;
  };
const run =
  (text, start = "", end = "\n") =>
  (bytes) =>
    start + text.repeat(bytes / text.length) + end;
const nested = (open, close) => (bytes) => {
  const depth = bytes / (open.length + close.length);
  return `${open.repeat(depth)}1${close.repeat(depth)}\n`;
};
const pytest = (unit) =>
  of(unit, "==== test session starts ====\n==== FAILURES ====\n", "==== 9 failed in 1.2s ====\n");
const fileDiff = (path) => `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n`;

const CASES = {
  "failures, one name": pytest(() => "___ test_a ___\nE   ValueError: no\na.py:1: ValueError\n"),
  "failures, one name, all causes": pytest((n) => `___ test_a ___\nE   ValueError: ${word(n)}\na.py:1: ValueError\n`),
  "failures, one cause": pytest((n) => `___ test_${word(n)} ___\nE   ValueError: no\na.py:1: ValueError\n`),
  "failures, all distinct": pytest((n) => `___ test_${word(n)} ___\nE   KeyError: ${word(n)}\na.py:${n}: KeyError\n`),
  "failures, in the summary": pytest((n) => `FAILED a.py::test_${word(n)} - no ${word(n)}\n`),
  "failures, go": of(
    (n) => `=== RUN   Test${word(n)}\n    a_test.go:1: ${word(n)}\n--- FAIL: Test${word(n)} (0.00s)\n`,
  ),
  "failures, jest": of(
    (n) => `  ● a › ${word(n)}\n\n    no ${word(n)}\n\n`,
    "FAIL a.test.js\n",
    "Tests:       9 failed\n",
  ),
  "failures, tap": of((n) => `not ok ${n} - ${word(n)}\n`, "TAP version 13\n"),
  "failures, unknown tool": of((n) => `FAIL ${word(n)}\n`),
  "one huge failure": of((n) => `E   ${word(n)}\n`, "==== test session starts ====\n___ test_a ___\n"),
  "errors among passes": of(
    (n) => `Error: ${word(n)}\n  ✓ ${word(n)}\n`,
    "PASS a.test.js\n",
    "Tests:       9 passed\n",
  ),
  "diagnostics, one file": of((n) => `a.c:${n}:1: error: no ${word(n)}\n`),
  "diagnostics, one message": of((n) => `${word(n)}.c:1:1: warning: unused [-Wunused]\n`),
  "diagnostics, notes": of((n) => `a.c:${n}:1: note: from ${word(n)}\n`, "a.c:1:1: error: no\n"),
  "trace, deep": of((n) => `    at ${word(n)} (src/a.js:${n}:1)\n`, "Error: no\n"),
  "trace, causes": of((n) => `Caused by: a.${word(n)}Exception: no\n\tat a.B.c(B.java:${n})\n`),
  "trace, many": of(
    (n) => `Traceback (most recent call last):\n  File "a.py", line ${n}, in f\nKeyError: ${word(n)}\n`,
  ),
  "matches, one file": of((n) => `a.ts:${n}:${word(n)}\n`),
  "matches, all files": of((n) => `${word(n % 999)}/${word(n)}.ts:1:x\n`),
  "matches, context": of((n) => `a-1-b.ts-${n}-x\n--\n`),
  "paths, one folder": of((n) => `a/${word(n)}.ts\n`),
  "paths, all folders": of((n) => `${[...word(n)].join("/")}/a.ts\n`),
  "paths, deep": of((n) => `${"a/".repeat(n + 1)}b.ts\n`),
  "long listing": of((n) => `-rw-r--r-- 1 a b ${n} Mar  4 09:12 ${word(n)}\n`, "total 8\n"),
  "tree, wide": of((n) => `├── ${word(n)}\n`, ".\n"),
  "tree, deep": of((n) => `${"    ".repeat(n)}└── a\n`, ".\n"),
  "diff, files": of((n) => `${fileDiff(word(n))}@@ -1 +1 @@\n-a\n+${word(n)}\n`),
  "diff, hunks": of((n) => `@@ -${n} +${n} @@\n-a\n+b\n`, fileDiff("a")),
  "diff, one hunk": of((n) => `+${word(n)}\n`, `${fileDiff("a")}@@ -0,0 +1,9999999 @@\n`),
  diffstat: of((n) => ` a/${word(n)} | 2 +-\n`),
  commits: of((n) => `commit ${hash(n)}\nAuthor: A <a@example.com>\nDate:   Mon Mar 4\n\n    ${word(n)}\n\n`),
  "commits, one line": of((n) => `${hash(n).slice(0, 7)} ${word(n)}\n`),
  blame: of((n) => `${hash(n).slice(0, 8)} (A 2026-03-04 09:12:00 +0000 ${n + 1}) x\n`),
  "table, long": of((n) => `${word(n).padEnd(9)}${word(n % 7).padEnd(9)}${n}\n`, "NAME     STATUS   AGE\n"),
  "table, wide": (bytes) => `${of((n) => `${word(n).toUpperCase().padEnd(8)}`)(bytes / 20)}\n`.repeat(20),
  csv: of((n) => `${n},${word(n)},"a"\n`, "id,name,kind\n"),
  "YAML, deep": of((n) => `${" ".repeat(n)}a:\n`, "apiVersion: v1\nkind: List\n"),
  "YAML, items": of((n) => `- name: ${word(n)}\n  ${word(n)}: 1\n`, "apiVersion: v1\nitems:\n"),
  "JSON, records": of((n) => `{"id":${n},"s":"${word(n)}"},`, "[", "{}]\n"),
  "JSON, all keys differ": of((n) => `{"${word(n)}":1},`, "[", "{}]\n"),
  "JSON, one object": of((n) => `"${word(n)}":{"a":1},`, "{", '"z":1}\n'),
  "JSON, numbers": run("1,", "[", "1]\n"),
  "JSON, one string": run("a\\n", '{"a":"', '"}\n'),
  "JSON, nested arrays": nested("[", "]"),
  "JSON, nested objects": nested('{"a":', "}"),
  "JSON, never closed": run("[\n"),
  "JSON, many starts": run('{\n  "a": [\n'),
  "JSON lines": of((n) => `{"level":"info","${word(n)}":"${word(n)}"}\n`),
  "CI steps": of((n) => `##[group]Run ${word(n)}\n##[endgroup]\n##[error]${word(n)}\n`),
  "CI groups, never closed": of((n) => `2026-03-01T10:00:00.0000000Z ##[group]${word(n)}\n`),
  "distinct lines": of((n) => `${word(n)} ${word(n * 7)} ${word(n * 13)}\n`),
  "short lines": of((n) => `${n % 7}\n`),
  "growing indent": of((n) => `${" ".repeat(n)}error: a\n`),
  "blank lines": run("\n"),
  "blank lines after an error": run("\n", "Error: no\n", "  end\n"),
  "one word": run("a"),
  "one error": run("a.", "Error: "),
  spaces: run(" ", "a", "b\n"),
  dots: run("."),
  "long lines of spaces": of((n) => `${word(n)}:${" ".repeat(5000)}error\n`),
  "long lines of words": of((n) => `${"a".repeat(5000)}${word(n)} failed\n`),
  "long lines of paths": of((n) => `${"a/1:".repeat(1200)}${word(n)} error\n`),
  colours: run("\x1b[1m"),
  "bare escapes": run("\x1b"),
  "open escapes": run("\x1b]a"),
  "cursor moves": run("\x1b[999Ca"),
  redraws: run("語\r", "x\n"),
  backspaces: run("語語\b"),
  "near secrets": run("://a:b PASSWORD= -----BEGIN eyJ"),
  secrets: run("DB_PASSWORD=hunter2 "),
};

const box = sandbox();

/** GNU time measures, since a direct child's peak memory would include this program's. */
function measure(input) {
  const script = `ulimit -t ${CPU_SECONDS}; /usr/bin/time -qf "%U %S %M" "$0" pipe --json --query "gh order" < "$1"`;
  const { stdout, stderr, status } = box.exec(["sh", "-c", script, TC, box.write("input", input)]);
  const { reason, format } = status === 0 ? JSON.parse(stdout) : { reason: "STOPPED", format: "" };
  const [user, system, kilobytes] = stderr.split(" ").map(Number);
  return { ms: (user + system) * 1000, megabytes: kilobytes / 1024, reason, format };
}

console.log(`${"input".padEnd(32)}   ms  10x ms  ratio  10x MB  outcome`);
for (const [name, make] of Object.entries(CASES).filter(([name]) => ONLY.test(name))) {
  const [small, large] = [measure(make(SMALL)), measure(make(SMALL * 10))];
  const figures = [small.ms, large.ms, large.ms / Math.max(small.ms, 10), large.megabytes].map((n) =>
    n.toFixed(0).padStart(7),
  );
  console.log(`${name.padEnd(30)}${figures.join(" ")}  ${large.reason} ${large.format}`);
}
rmSync(box.root, { recursive: true });
