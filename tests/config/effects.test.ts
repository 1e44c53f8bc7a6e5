import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES, idIn, sandbox } from "../support/tc.ts";

const PYTEST = readFileSync(join(FIXTURES, "tools/pytest-verbose-colour.txt"), "utf8");

function piped(config, args = [], env = {}, input = PYTEST) {
  const box = sandbox();
  box.write(join(box.home, ".config/tc/config.toml"), config);
  const result = JSON.parse(box.tc(["pipe", "--json", "--cmd", ".venv/bin/pytest -v", ...args], { input, env }).stdout);
  return { ...result, box, data: join(box.home, ".local/share/tc") };
}

test.each([
  ["", {}, "digested"],
  ["", { TC_RAW: "1" }, "raw"],
  ["raw = true", { TC_RAW: "0" }, "digested"],
  ['exclude = ["pytest -v"]', {}, "excluded"],
  ['exclude = ["test"]', {}, "digested"],
  ['include = ["cargo test"]', {}, "excluded"],
  ["", { TC_INCLUDE: "cargo test, pytest" }, "digested"],
  ["store = false", {}, "not-stored"],
])("%p with %p is %s", (config, env, reason) => {
  const result = piped(config, [], env);
  expect([result.reason, result.content === PYTEST]).toEqual([reason, reason !== "digested"]);
});

test.each([
  ["budget = 40", ["--budget", "40"]],
  ["[formats.pytest]\nbudget = 40", ["--budget", "40"]],
  ['stage = "verify"', ["--stage", "verify"]],
  ["lossless = true", ["--lossless"]],
])("%p does what %p does", (config, args) => {
  expect(piped(config).content).toBe(piped("", args).content);
  expect(piped(config).content).not.toBe(piped("").content);
});

test("an option wins over a variable and over every budget in a file", () => {
  const config = "budget = 40\nlossless = true\n[formats.pytest]\nbudget = 40";
  expect(piped(config, ["--budget", "2000", "--no-lossless"], { TC_BUDGET: "40" }).content).toBe(piped("").content);
});

test("a format can be switched off", () => {
  expect([piped("").format, piped("formats.pytest.enabled = false").format === "pytest"]).toEqual(["pytest", false]);
});

test("store = false writes nothing", () => {
  const { data, box } = piped("store = false");
  expect([existsSync(data), readdirSync(box.temp)]).toEqual([false, []]);
});

test.each([
  ["", ["output", "fetch"]],
  ["ledger = false", ["stored"]],
])("with %p, a digest and a fetch are recorded as %p", (config, kinds) => {
  const { data, box, id } = piped(config);
  box.tc(["show", id, "1-2"]);
  const journal = join(data, "journal");
  const lines = readdirSync(journal).flatMap((name) => readFileSync(join(journal, name), "utf8").trim().split("\n"));
  expect(lines.map((line) => JSON.parse(line).kind)).toEqual(kinds);
});

test("secrets are stored only with keep_secrets", () => {
  const secret = `ghp_${"a1B2".repeat(9)}`;
  const isStored = (config) => {
    const { box, content } = piped(config, [], {}, `token ${secret}\n${PYTEST}`);
    return box.tc(["show", idIn(content), "--raw"]).stdout.includes(secret);
  };
  expect([isStored(""), isStored("keep_secrets = true")]).toEqual([false, true]);
});
