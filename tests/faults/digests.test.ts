// Ways in which a digest could mislead its reader.
import { describe, expect, test } from "bun:test";
import { caseNamed } from "../support/fixtures.ts";
import { log } from "../support/outputs.ts";
import { idIn, sandbox, TC } from "../support/tc.ts";

const lines = (count, line) => Array.from({ length: count }, (_, n) => `${line(n)}\n`).join("");
const word = (n) => [...`${n + 100}`].map((digit) => "bakolitemu"[digit]).join("");
const pipe = (input, ...args) => sandbox().tc(["pipe", ...args], { input }).stdout;
const withoutMarks = (digest) => digest.split("\n").filter((line) => line && !/^\[.*\]$/.test(line));

function expectAll(text, parts) {
  expect(parts.filter((part) => !text.includes(part))).toEqual([]);
}

describe("a failure does not read as success", () => {
  const passes = lines(31, (n) => `tests/test_db.py::test_ok[${n}] PASSED${" ".repeat(30)}[ 50%]`);
  const error =
    "____ ERROR at setup of test_pay ____\nE   ConnectionError: db is down\n\nconftest.py:3: ConnectionError\n";
  const verdict = "==== 31 passed, 2 errors in 0.80s ====";

  test.each(["1", "0"])("a runner's verdict keeps every count, with exit status %s", (status) => {
    const input = `==== test session starts ====\n${passes}==== ERRORS ====\n${error}${verdict}\n`;
    const digest = pipe(input, "--cmd", "pytest -v | cat", "--exit-code", status);
    expectAll(digest, [verdict, "test_pay", "db is down", "conftest.py:3", "31 passing tests"]);
  });

  test("what a checker says on standard error counts, and no verdict is added", () => {
    const { bytes } = caseNamed("prettier-check");
    const box = sandbox({ out: log(), err: bytes });
    const { stdout, status } = box.tc(["run", "-c", "sh -c 'cat $0' out; sh -c 'cat $0' err >&2; exit 1"]);
    expect([status, Boolean(idIn(stdout))]).toEqual([1, true]);
    expectAll(stdout, caseNamed("prettier-check").facts.flat());
  });

  test.each(["pytest", "cargo test", "npm test", "tsc"])(
    "words that %s's format does not know are shown",
    (command) => {
      const digest = pipe(`${log()}the licence ran out on Tuesday\n${log()}`, "--cmd", command, "--exit-code", "1");
      expect(digest).toContain("the licence ran out on Tuesday\n");
      expect(withoutMarks(digest).filter((line) => !log().includes(line))).toEqual(["the licence ran out on Tuesday"]);
    },
  );
});

describe("the reason for a failure is not cut", () => {
  test("a crash keeps its message and the project's frame", () => {
    const passes = lines(400, (n) => `=== RUN   Test${word(n)}\n--- PASS: Test${word(n)} (0.00s)`);
    const crash = `fatal error: concurrent map writes

goroutine 9 [running]:
shop/cart.(*Cart).Add(...)
\t/src/shop/cart/cart.go:14 +0x45
created by testing.(*T).Run in goroutine 1
\t/usr/local/go/src/testing/testing.go:1742 +0x390
FAIL\tshop/cart\t0.012s
`;
    const digest = pipe(passes + crash, "--cmd", "go test -v ./...", "--budget", "20");
    expectAll(digest, ["fatal error: concurrent map writes", "cart.go:14", "FAIL\tshop/cart"]);
    expect(digest.length).toBeLessThan(1000);
  });

  test.each([9000, 400_000])("the summary after %d lines of progress stays", (count) => {
    const box = sandbox({ check: `seq -f 'compiling unit %g' ${count}; echo '3 of 40 did not hold'; exit 1` });
    const { stdout } = box.tc(["sh", "check"]);
    expect(stdout).toContain("3 of 40 did not hold\n");
    expect(stdout.length).toBeLessThan(1000);
  });
});

describe("nothing is left out in silence, and nothing is invented", () => {
  test("a log that starts at a merge has every commit", () => {
    const box = sandbox();
    box.write(`${box.home}/.gitconfig`, "[user]\nname = Ann\nemail = ann@example.com\n");
    const commits = lines(30, (n) => `git commit -q --allow-empty -m 'Add ${word(n)}'`);
    const merge = "git checkout -qb side HEAD~; git commit -q --allow-empty -m Side; git merge -q --no-edit @{-1}";
    box.exec(["sh", "-ec", `git init -q\n${commits}${merge}`]);
    const history = box.exec(["git", "log", "--format=%h%n%s"]).stdout.trim().split("\n");
    expect([history.length, history[1].split(" ")[0]]).toEqual([64, "Merge"]);
    for (const options of [[], ["--oneline"], ["--graph"]])
      expectAll(box.tc(["git", "log", ...options]).stdout, history);
  });

  test.each(["ls -l", "ls -R", "find ."])("%s names every folder in full", (command) => {
    const names = ["api", "configuration", ...Array.from({ length: 150 }, (_, n) => `part${n}x`)];
    const box = sandbox(Object.fromEntries(names.map((name) => [`${name}/a.txt`, ""])));
    expectAll(box.tc(["run", "-c", command]).stdout, names);
  });

  test("the shown lines and the marked gaps add up to the original", () => {
    const original = `${log(300)}error: disk is full\n${log(300, "web")}`.split("\n");
    const rebuilt = pipe(original.join("\n"))
      .replace(/\[601 lines in full.*\n/, "")
      .replace(/^\[(\d+)(?:-(\d+))?(?::.*)?\]$/gm, (_, first, last = first) =>
        original.slice(first - 1, last).join("\n"),
      );
    expect(rebuilt.split("\n")).toEqual(original);
  });
});

describe("data keeps its values", () => {
  test("a small answer is left as it is", () => {
    expect(pipe('{"ok":false,"port":8123}', "--cmd", "curl -s $API/health")).toBe('{"ok":false,"port":8123}');
  });

  test.each([0, 2])("the one failed row of 500 stays, in valid JSON, with an indent of %d", (indent) => {
    const rows = Array.from({ length: 500 }, (_, id) => ({
      id,
      name: word(id),
      state: id === 260 ? "failed" : "done",
    }));
    const digest = pipe(JSON.stringify(rows, null, indent), "--budget", "500");
    const kept = JSON.parse(digest.replace(/\[\d+ lines? in full.*/, ""));
    expect(kept).toContainEqual(rows[260]);
    expect(kept.length).toBeLessThan(100);
  });
});

describe("the way back works", () => {
  test("the footer's own words give the whole, a range or a search, and that is never digested", () => {
    const box = sandbox();
    const digest = box.tc(["seq", "1", "400"]).stdout;
    const [, command] = /^\[400 lines in full: (.*) \[A-B \| --grep RE\]\]$/m.exec(digest);
    const fetch = (rest) => box.exec([TC, "run", "-c", `${command} ${rest}`]).stdout;
    expect(["", "399-400", "--grep '^25$'"].map(fetch)).toEqual([lines(400, (n) => n + 1), "399\n400\n", "25\t25\n"]);
  });

  test("with no store, nothing is cut", () => {
    expect(sandbox().tc(["seq", "1", "400"], { env: { TC_STORE: "0" } }).stdout).toBe(lines(400, (n) => n + 1));
  });
});

describe("any language, encoding and size arrives", () => {
  test.each(["4. Mär 09:12", "3月  4 09:12", "mars   4 09:12", "мар  4 09:12"])("a listing dated %s", (date) => {
    const names = Array.from({ length: 80 }, (_, n) => `${word(n)}ä.txt`);
    const listing = lines(80, (n) => `-rw-r--r-- 1 ann ann ${n + 100} ${date} ${names[n]}`);
    expectAll(pipe(`insgesamt 8\n${listing}`, "--cmd", "ls -l"), names);
  });

  test.each([
    ["語", 5000],
    ["😀", 5001],
    ["語", 1_000_000],
  ])("a line of %s, %d times, is cut between characters", (character, count) => {
    const box = sandbox();
    const input = `a${character.repeat(count)}\n`;
    const { stdout } = box.tc(["pipe"], { input });
    expect([stdout.includes("\ufffd"), stdout.includes(character)]).toEqual([false, true]);
    expect(box.tc(["show", idIn(stdout)]).stdout === input).toBe(true);
  });

  test.each(["latin1", "utf16le"])("a failure in %s is shown, and its bytes come back", (encoding) => {
    const box = sandbox();
    const input = Buffer.from(`${encoding === "latin1" ? "" : "\ufeff"}${log()}error: größe.txt fehlt\r\n`, encoding);
    const { stdout } = box.tc(["pipe"], { input });
    expect(stdout).toMatch(/^error: gr.+e\.txt fehlt$/m);
    expect(box.tc(["show", idIn(stdout), "--raw"]).bytes).toEqual(input);
  });

  test("a failure among a million blank lines is shown at its true place", () => {
    const blanks = "\n".repeat(500_000);
    const digest = pipe(`start\n${blanks}error: disk is full\n${blanks}end\n`);
    expect(digest).toMatch(/^start\n\[2-500001.*\]\nerror: disk is full\n\[500003-1000002.*\]\nend\n/);
  });

  test("the command keeps the user's locale", () => {
    const env = { LANG: "de_DE.UTF-8" };
    expect(sandbox().tc(["sh", "-c", 'echo "$LANG,$LC_ALL"'], { env }).stdout).toBe("de_DE.UTF-8,\n");
  });
});
