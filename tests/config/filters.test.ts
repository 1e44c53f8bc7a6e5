import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { idIn, ROOT, sandbox } from "../support/tc.ts";

const EXAMPLE = readFileSync(join(ROOT, "docs/settings.md"), "utf8").match(/```toml .*\n([^`]+)/)[1];
const checks = Array.from({ length: 200 }, (_, index) => `health check ${index} ok\n`).join("");
const OUTPUT = `${checks}REFUSED web-3: disk is full\n2 of 3 hosts updated\n`;

function withFilter(text) {
  const box = sandbox();
  box.write(join(box.home, ".config/tc/filters/deploy.toml"), text);
  const pipe = (args, more) => box.tc(["pipe", ...args], { input: OUTPUT, ...more });
  const tried = (input, ...args) => box.tc(["filters", "test", "deploy", "-", ...args], { input }).stdout;
  return { ...box, pipe, tried };
}

test.each([EXAMPLE, `\ufeff${EXAMPLE.replaceAll("\n", "\r\n")}`])(
  "the manual's filter works, as saved on any system (%#)",
  (text) => {
    const box = withFilter(text);
    const { stdout } = box.pipe(["--cmd", "cd ops && ./deploy production", "--exit-code", "1"]);
    expect(stdout).toStartWith(
      "[1-200: health checks]\nREFUSED web-3: disk is full\n2 of 3 hosts updated\n[202 lines in full",
    );
    expect(box.tc(["show", idIn(stdout), "--raw"]).stdout).toBe(OUTPUT);
    expect(box.tc(["filters", "test"])).toMatchObject({
      status: 0,
      stdout: "ok    deploy: a refused host\n1 passed, 0 failed\n",
    });
  },
);

test("a filter applies by its command or signature, unless it is switched off", () => {
  const box = withFilter(EXAMPLE);
  const format = (args, more) => JSON.parse(box.pipe(["--json", ...args], more).stdout).format;
  expect(format(["--cmd", "redeploy"])).not.toBe("deploy");
  expect(format([], { input: `Rolling out to eu\n${OUTPUT}` })).toBe("deploy");
  box.tc(["config", "set", "formats.deploy.enabled", "false"]);
  expect(format(["--cmd", "deploy"])).not.toBe("deploy");
  expect(box.tc(["filters"]).stdout).toMatch(/^deploy \(off\) +Our deploy script[\s\S]*^pytest /m);
});

test("a project's filter waits for trust, and then replaces the user's", () => {
  const box = withFilter(EXAMPLE);
  box.write(".tc/filters/deploy.toml", EXAMPLE.replace('"health checks"', '"probes"'));
  expect(box.pipe(["--cmd", "deploy"]).stdout).toContain("health checks]");
  expect(box.tc(["filters"]).stderr).toContain("is not trusted");
  box.tc(["trust"]);
  expect(box.pipe(["--cmd", "deploy"]).stdout).toContain("probes]");
});

const LINES = "alpha one\nalpha two\nalpha three\nbravo\ncharlie\n";
const rule = (keys) => `[[rules]]\nmatch = '^alpha'\n${keys}`;

test.each([
  [rule('action = "Remove"'), "[1-3]\nbravo\ncharlie\n"],
  [rule('action = "label"\nlabel = "greetings"'), "[1-3: greetings]\nbravo\ncharlie\n"],
  [rule('action = "collapse"'), "alpha one\n[2-3: more like this]\nbravo\ncharlie\n"],
  [rule("action = \"remove\"\nuntil = '^charlie'"), "[1-4]\ncharlie\n"],
  ["head = 1\ntail = 1", "alpha one\n[2-4]\ncharlie\n"],
  [`tail = 1\n${rule('action = "keep"')}`, "alpha one\nalpha two\nalpha three\n[4]\ncharlie\n"],
  ['[[messages]]\nmatch = "bravo"\ntext = "fine"', "[fine]\n[1-5]\n"],
  ['[[messages]]\nmatch = "bravo"\nunless = "(?i)CHARLIE"\ntext = "fine"', LINES],
  ['when_empty = "quiet"\n[[rules]]\nmatch = "."\naction = "remove"', "[quiet]\n[1-5]\n"],
])("%p", (text, digest) => {
  expect(withFilter(text).tried(LINES)).toBe(digest);
});

test("clip cuts a line, and a message is not used for a failed run", () => {
  expect(withFilter(rule('action = "clip"\nwidth = 30')).tried(`alpha ${"word ".repeat(40)}\n`).length).toBeLessThan(
    80,
  );
  expect(withFilter('[[messages]]\nmatch = "bravo"\ntext = "fine"').tried(LINES, "--exit-code", "1")).toBe(LINES);
});

test("a pattern that would backtrack for ever finishes, and still matches", () => {
  const box = withFilter("[[rules]]\nmatch = '^(a+)+$|^(a|a?)+b'\naction = \"remove\"");
  const near = `${"a".repeat(90)}!\n`;
  expect(box.tried(`aaaa\n${near}`)).toBe(`[1]\n${near}`);
});

test.each([
  [rule('action = "remvoe"'), "[[rules]] 1: action must be one of remove,"],
  [rule('action = "keep"\nlable = "x"'), 'Did you mean "label"?'],
  [rule('action = "keep"\nhead = 3'), "belongs above the first [[table]]"],
  [rule('action = "label"'), "label is missing"],
  ["prefix = '(a+ ?){1,900}'", "it is too large"],
  ["[rules]\nmatch = 'a'", "double brackets"],
  ["[[rules]]\nmatch = '(?=a)'\naction = 'keep'", "lookaround and backreferences are not supported"],
  ["[[messages]]\nmatch = '[a'\ntext = 'x'", "[[messages]] 1: match '[a': missing closing ]"],
  ['head = 1\nprefix = "\\d+"', "line 2"],
])("the broken filter %p is named with its fault, and the output arrives", (text, message) => {
  const box = withFilter(text);
  expect(box.pipe([], { input: "a\n" })).toMatchObject({
    status: 0,
    stdout: "a\n",
    stderr: expect.stringContaining(message),
  });
  expect(box.tc(["filters", "test"])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("a failing test case says what is wrong, for a file that is not installed", () => {
  const box = sandbox({
    "new/f.toml": `${rule('action = "remove"')}\n[[tests]]\nfile = "s.txt"\nshows = ["two ("]\nhides = ["bravo"]`,
    "new/s.txt": LINES,
  });
  const { status, stdout } = box.tc(["filters", "test", "new/f.toml"]);
  expect([status, stdout.split("\n")[0]]).toEqual([1, 'FAIL  f: test 1: does not show "two (", does not hide "bravo"']);
});

test("explain says who decided each line, and stores nothing", () => {
  const box = withFilter(EXAMPLE);
  const { stdout } = box.tc(["filters", "explain", "--cmd", "deploy"], { input: OUTPUT });
  expect(stdout).toMatch(/^ +7 +hidden +hidden +deploy: .*health checks +\| health check 6 ok$/m);
  expect(stdout).toMatch(/^202 +shown +must +deploy: summary +\| 2 of 3 hosts updated$/m);
  const unknown = box.tc(["filters", "explain"], { input: OUTPUT }).stdout;
  expect(unknown).toMatch(/^ +7 +hidden +optional +look-alike.*; score -[\d.]+ \(common -[\d.]+, .*\) +\| health/m);
  expect(readdirSync(box.home)).toEqual([".config"]);
});
