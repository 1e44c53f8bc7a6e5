import { expect, test } from "bun:test";
import { lstatSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { SETTINGS } from "../../src/config/schema.ts";
import { ROOT, sandbox } from "../support/tc.ts";

function withConfig(text) {
  const box = sandbox();
  const path = join(box.home, ".config/tc/config.toml");
  if (text !== undefined) box.write(path, text);
  const get = (key, options) => box.tc(["config", "get", key], options).stdout.trim();
  return { ...box, path, get, text: () => readFileSync(path, "utf8") };
}

test("the environment wins over the project, that over the user's file, and that over the default", () => {
  const box = withConfig("budget = 1\nretention_days = 1\nretention_mb = 1\n");
  box.write(".tc/config.toml", "budget = 2\nretention_days = 2\n");
  box.tc(["trust"]);
  const env = { TC_BUDGET: "3", TC_STAGE: "" };
  expect(JSON.parse(box.tc(["config", "--json"], { env }).stdout)).toMatchObject({
    budget: 3,
    retention_days: 2,
    retention_mb: 1,
    stage: "edit",
  });
  expect(box.tc(["config"], { env }).stdout).toMatch(/^budget = 3 +# TC_BUDGET$/m);
});

test("TC_HOME holds the settings, and is not taken for a project", () => {
  const box = withConfig();
  const env = { TC_HOME: dirname(box.write(".tc/config.toml", "budget = 5")) };
  expect(box.tc(["config", "get", "budget"], { env })).toMatchObject({ stdout: "5\n", stderr: "" });
});

test("a file with a BOM and CRLF is read, and keeps both and its comments when it is changed", () => {
  const box = withConfig(
    "\ufeff# mine\r\nbudget = 900 # small\r\n\r\n# slow suite\r\n[formats.pytest]\r\nbudget = 50\r\n",
  );
  expect(box.get("budget")).toBe("900");
  box.tc(["config", "set", "budget", "12000"]);
  box.tc(["config", "set", "formats.pytest.budget", "60"]);
  expect(box.text()).toBe(
    "\ufeff# mine\r\nbudget = 12000 # small\r\n\r\n# slow suite\r\n[formats.pytest]\r\nbudget = 60\r\n",
  );
});

test("set takes values as they are typed, and puts them under their descriptions", () => {
  const box = withConfig();
  box.tc(["config", "init"]);
  for (const pair of [
    ["stage", "Debug"],
    ["exclude", "terraform plan, helm"],
    ["mcp.run", "on"],
    ["budget", "7"],
  ]) {
    expect(box.tc(["config", "set", ...pair])).toMatchObject({ status: 0, stderr: "" });
  }
  box.tc(["config", "unset", "budget"]);
  expect(Bun.TOML.parse(box.text())).toEqual({
    stage: "debug",
    exclude: ["terraform plan", "helm"],
    mcp: { run: true },
  });
  expect([box.get("mcp.run"), box.text()]).toEqual(["true", expect.stringContaining('(TC_STAGE)\nstage = "debug"')]);
  expect(box.tc(["config", "set", "formats.pytets.budget", "9"]).stderr).toContain('Did you mean "pytest"?');
});

test("quoted numbers and switches, and other letter case, are read as they are meant", () => {
  const { stdout } = withConfig('budget = "3000"\nstore = "off"\nstage = "DEBUG"').tc(["config", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ budget: 3000, store: false, stage: "debug" });
});

test("set writes through a symbolic link", () => {
  const box = withConfig();
  mkdirSync(dirname(box.path), { recursive: true });
  symlinkSync(box.write("dotfiles/tc.toml", "budget = 1\n"), box.path);
  box.tc(["config", "set", "budget", "2"]);
  expect([lstatSync(box.path).isSymbolicLink(), box.text()]).toEqual([true, "budget = 2\n"]);
});

test("the commented default is valid once it is uncommented, and is never written over a file", () => {
  const box = withConfig();
  const defaults = JSON.parse(box.tc(["config", "--json"]).stdout);
  box.write(box.path, box.tc(["config", "init", "--print"]).stdout.replace(/^# (?=[\w.]+ = )/gm, ""));
  const { stdout, stderr } = box.tc(["config", "--json"]);
  expect(stderr).not.toContain("config.toml");
  expect(JSON.parse(stdout)).toMatchObject(defaults);
  expect(box.tc(["config", "init"]).stderr).toContain("already exists");
});

test.each([
  [["set", "budgte", "1"], 'Did you mean "budget"?'],
  [["get", "secrets"], 'Did you mean "keep_secrets"?'],
  [["unset", "formats.jest.enable"], 'Did you mean "enabled"?'],
  [["get", "constructor"], 'unknown key "constructor"'],
  [["set", "budget", "1.5"], "budget must be a whole number"],
  [["set", "stage", "fast"], "one of explore, edit, debug, verify"],
  [["set", "--project", "keep_secrets", "true"], "cannot be set by a project"],
])("config %p is refused", (args, message) => {
  expect(withConfig().tc(["config", ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test.each([
  ['exclude = [\n  "a",\n]\nstage = debug\nraw = true\n', "config.toml is ignored: line 4"],
  ["bugdet = 5", 'Did you mean "budget"?'],
  ['budget = "many"', 'not "many"'],
  ["[formats.jest]\nraw = true", "belongs above the first [table]"],
  ["\0\xff", "line 1"],
])("a broken file %p warns, and the output arrives", (text, message) => {
  const run = withConfig(text).tc(["pipe"], { input: "hello\n" });
  expect(run).toMatchObject({ status: 0, stdout: "hello\n", stderr: expect.stringContaining(message) });
});

test("one bad key leaves the others in force, and a file that cannot be parsed is not rewritten", () => {
  expect(withConfig("bugdet = 5\nretention_days = 3").get("retention_days")).toBe("3");
  const box = withConfig("budget = ");
  expect([box.tc(["config", "set", "budget", "1"]).status, box.text()]).toEqual([2, "budget = "]);
});

test("the manual describes every setting", () => {
  const pages = new Bun.Glob("docs/*.md").scanSync({ cwd: ROOT, absolute: true });
  const manual = [...pages].map((path) => readFileSync(path, "utf8")).join("");
  expect(Object.keys(SETTINGS).filter((key) => !manual.includes(`\`${key}\``))).toEqual([]);
});
