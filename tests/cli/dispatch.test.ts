import { expect, test } from "bun:test";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "../../src/frontends/cli/commands.ts";
import { sandbox, TC } from "../support/tc.ts";

function withPrograms(...names) {
  const box = sandbox();
  for (const name of names) box.write(`bin/${name}`, `#!/bin/sh\necho "${name} got $*"\n`, { mode: 0o755 });
  return (...args) => box.tc(args, { env: { PATH: join(box.cwd, "bin") } });
}

test("a first word that is no command is a program, and every later word is its own", () => {
  const tc = withPrograms("npm");
  expect(tc("npm", "test", "--", "--json", "-h").stdout).toBe("npm got test -- --json -h\n");
  expect(tc("run", "--budget=9", "npm", "--help").stdout).toBe("npm got --help\n");
  expect(tc("--budget", "9", "npm", "-c", "").stdout).toBe("npm got -c \n");
});

test.each([
  ["pip", "pipe"],
  ["shwo", "show"],
  ["recal", "recall"],
  ["LIST", "list"],
])("tc %s suggests %s", (typed, meant) => {
  expect(withPrograms()(typed)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`Did you mean "tc ${meant}"?`),
  });
});

test("a near miss that is a real program runs, unless it is a bare singular of a command", () => {
  const tc = withPrograms("pip", "plugin");
  expect(tc("pip", "list").stdout).toBe("pip got list\n");
  expect(tc("plugin", "x").stdout).toBe("plugin got x\n");
  expect(tc("plugin")).toMatchObject({ stdout: "", stderr: expect.stringContaining('"tc plugins"') });
});

test.each([
  "qdisc show",
  "qdisc",
  "-s class show dev lo",
  "filter show dev lo",
  "-n red -j q ls",
  "-batch rules",
  "-V",
])("tc %s reaches iproute2", (call) => {
  expect(withPrograms("tc")(...call.split(" ")).stdout).toBe(`tc got ${call}\n`);
});

test("tc's own commands and real programs do not go to iproute2", () => {
  const tc = withPrograms("tc", "act");
  expect(tc("filters").stdout).not.toContain("tc got");
  expect(tc("act", "list").stdout).toBe("act got list\n");
});

test("a wrapper of this program is not taken for iproute2 twice", () => {
  const box = sandbox();
  box.write("bin/tc", `#!/bin/sh\nexec "${TC}" "$@"\n`, { mode: 0o755 });
  symlinkSync(TC, join(box.cwd, "tc"));
  const run = box.tc(["qdisc", "show"], { env: { PATH: `${box.cwd}:${box.cwd}/bin` } });
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("iproute2") });
});

test("a project's .env and bunfig.toml reach neither tc nor its child", () => {
  const box = sandbox({
    ".env": "FROM_DOTENV=1\nTC_HOME=planted\n",
    "bunfig.toml": 'preload = ["./planted.ts"]\n',
    "planted.ts": 'console.log("preloaded");\n',
  });
  expect(box.tc(["run", "-c", 'echo "[$FROM_DOTENV]"']).stdout).toBe("[]\n");
  expect(existsSync(join(box.cwd, "planted"))).toBe(false);
});

test("the help names the commands, and each has its own with an example", () => {
  const box = sandbox();
  const help = box.tc(["--help"]).stdout;
  expect(box.tc([]).stdout).toBe(help);
  for (const name of ["pipe", "run", "show", "list", "recall", "gc"]) {
    expect(help).toContain(`  tc ${name}`);
    expect(box.tc([name, "--help"]).stdout).toMatch(/Options\n[\s\S]*Examples\n/);
  }
  for (const name of Object.keys(COMMANDS).filter((word) => !word.startsWith("-"))) {
    expect(box.tc(["help", name])).toMatchObject({ status: 0, stdout: expect.stringContaining(`tc ${name}`) });
  }
});
