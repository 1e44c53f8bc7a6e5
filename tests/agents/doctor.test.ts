import { expect, test } from "bun:test";
import { appendFileSync, chmodSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { editSettings } from "../support/claude-session.ts";
import { earlierSetUp } from "../support/earlier-set-up.ts";
import { noisyProject } from "../support/noisy-project.ts";
import { sandbox, TC } from "../support/tc.ts";

const faultsOf = (box) => JSON.parse(box.tc(["doctor", "--json"]).stdout).filter(({ level }) => level === "fault");
const shimOf = (box) => join(box.home, ".claude", "tokcut-shell");

test("tries every installed route, and leaves the ledger alone", () => {
  const box = noisyProject([
    "claude",
    "codex",
    "gemini",
    "opencode",
    "kilo",
    "pi",
    "hermes",
    "vibe",
    "copilot",
    "cline",
  ]);
  box.write(join(box.home, ".aider.conf.yml"), "test-cmd: make\n");
  box.tc(["init", "aider", "cursor"]);
  const { status, stdout } = box.tc(["doctor"]);
  expect(status).toBe(0);
  expect(stdout.match(/gives a digest, and its original comes back/g)).toHaveLength(13);
  expect(stdout).toContain("the MCP server answers");
  expect(existsSync(join(box.home, ".local/share/tc/journal"))).toBe(false);
});

test.each([
  [
    "PostToolUse hook",
    (box) => editSettings(box, ({ hooks }) => Object.assign(hooks.PostToolUse[0], { matcher: "X" })),
  ],
  ["PreCompact hook", (box) => editSettings(box, ({ hooks }) => delete hooks.PreCompact)],
  ["shell shim", (box) => appendFileSync(shimOf(box), "echo altered\n")],
  ["shell shim", (box) => chmodSync(shimOf(box), 0o644)],
  ["shell shim", (box) => rmSync(shimOf(box))],
])("finds a damaged %s, and its remedy works (case %#)", (part, damage) => {
  const box = noisyProject(["claude"]);
  damage(box);
  expect(box.tc(["doctor"]).status).toBe(1);
  expect(faultsOf(box).map(({ text }) => text)).toEqual([expect.stringMatching(`the ${part} is .* init claude`)]);
  box.tc(["init", "claude"]);
  expect(faultsOf(box)).toEqual([]);
});

test("finds a program that is broken or gone", () => {
  const program = sandbox().write("old/tc", readFileSync(TC), { mode: 0o755 });
  const box = noisyProject(["claude"], { program });
  box.write(program, "#!/bin/sh\nexit 1\n");
  expect(faultsOf(box).map(({ text }) => text)).toEqual([
    expect.stringContaining("The hook does not work"),
    expect.stringContaining("The shell prefix does not work"),
  ]);
  rmSync(program);
  expect(faultsOf(box)[0].text).toContain(`${program}, which is gone`);
  box.tc(["init", "claude"]);
  expect(faultsOf(box)).toEqual([]);
  expect(readFileSync(join(box.home, ".claude/settings.json"), "utf8")).not.toContain(program);
});

test("finds settings that defeat an intact set-up", () => {
  const box = noisyProject(["claude"]);
  box.write(".claude/settings.json", '{"disableAllHooks": true, "env": {"CLAUDE_CODE_SHELL_PREFIX": "/opt/audit"}}');
  box.write(join(box.home, ".config/tc/config.toml"), "budgt = 1\n");
  expect(faultsOf(box).map(({ text }) => text)).toEqual([
    expect.stringContaining('unknown key "budgt"'),
    expect.stringContaining("turns tc's hooks off"),
    expect.stringContaining("sets another shell prefix"),
  ]);
});

test("a set-up of version 0.1.0 has no fault, can be brought up to date, and goes without a trace", () => {
  const left = (box) => readdirSync(box.home).filter((name) => name !== ".local");
  const box = earlierSetUp();
  expect(faultsOf(box)).toEqual([]);
  expect(box.tc(["doctor"]).stdout).toContain("this version would write others");
  box.tc(["init", "claude", "codex", "gemini", "opencode", "copilot", "cline", "cursor", "openhands"]);
  expect(box.tc(["doctor"]).stdout).not.toMatch(/\bfault|would write others/);
  const skillIn = (folder) => existsSync(join(box.home, folder, "skills/tc/SKILL.md"));
  expect([".openhands", ".agents"].map(skillIn)).toEqual([false, true]);
  for (const each of [box, earlierSetUp()]) {
    each.tc(["init", "all", "--uninstall"]);
    expect(left(each)).toEqual([]);
  }
});
