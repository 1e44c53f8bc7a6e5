import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { parse } from "jsonc-parser";
import { AGENTS } from "../../src/frontends/agents/index.ts";
import { editSettings } from "../support/claude-session.ts";
import { putOnPath } from "../support/noisy-project.ts";
import { sandbox, TC } from "../support/tc.ts";

const EVERY_AGENT = Object.keys(AGENTS);
const SETTINGS = `// my settings
{
\t"model": "opus", // the best
\t"hooks": {
\t\t"PostToolUse": [
\t\t\t{ "matcher": "Edit", "hooks": [{ "type": "command", "command": "fmt" }] } /* keep */
\t\t]
\t},
\t"permissions": { "deny": ["Bash(rm *)"], "allow": [] },
}
`;

/** A sandbox whose tc state is apart from HOME, and whose PATH has no agent on it. */
function home(files = {}) {
  const box = sandbox();
  Object.assign(box.env, { TC_HOME: join(box.root, "state"), PATH: "/nowhere" });
  for (const [path, text] of Object.entries(files)) box.write(join(box.home, path), text);
  const text = (path) => readFileSync(join(box.home, path), "utf8");
  const contentOf = (path) => (lstatSync(path).isFile() ? readFileSync(path, "latin1") : "");
  const tree = (folder) =>
    readdirSync(folder, { recursive: true })
      .map((it) => [it, contentOf(join(folder, it))])
      .sort();
  const init = (...args) => box.tc(["init", ...args]);
  return {
    ...box,
    text,
    init,
    json: (path) => parse(text(path).trimStart()),
    snapshot: () => [box.home, box.cwd].map(tree),
  };
}

describe("every agent", () => {
  for (const scope of [[], ["--project"]]) {
    test(`is set up once, and removed without a trace ${scope}`, () => {
      const box = home({ ".claude/settings.json": SETTINGS, ".codex/config.toml": '# mine\nmodel = "x"  # why\n' });
      box.write("AGENTS.md", "# Ours\r\nNo final line end");
      for (const folder of [box.home, box.cwd]) box.write(join(folder, ".aider.conf.yml"), "test-cmd: make\n");
      const before = box.snapshot();
      const agents = EVERY_AGENT.filter((name) => !scope.length || name !== "hermes");
      const args = [...agents, ...scope, "--mcp", "--lean", "--skill", "--search"];
      expect(box.init(...args).stderr).toBe("");
      const after = box.snapshot();
      expect(after[scope.length ? 1 : 0].length).toBeGreaterThan(40);
      expect(box.init(...args).stdout.match(/nothing to change/g)).toHaveLength(agents.length);
      expect(box.snapshot()).toEqual(after);
      expect(box.init("all", "--uninstall", ...scope).status).toBe(0);
      expect(box.snapshot()).toEqual(before);
    });
  }

  test("--dry-run and --print show the entries and write nothing", () => {
    const box = home({ ".claude/settings.json": '{"env": {"TOKEN": "private"}}' });
    const before = box.snapshot();
    const [preview, printed] = [box.init("claude", "--dry-run").stdout, box.init("--print").stdout];
    expect(preview).toContain("change ~/.claude/settings.json");
    expect(preview).toContain(`"command": "${TC}"`);
    expect(printed).toContain("==> ~/.cursor/mcp.json <==");
    expect(preview + printed).not.toContain("private");
    expect(printed).not.toMatch(/Bash\(\S+ (?!show)/);
    expect(box.snapshot()).toEqual(before);
    expect(existsSync(box.env.TC_HOME)).toBe(false);
  });

  test("`all` takes the agents that are here, and no name takes none", () => {
    const box = home({ ".gemini/x": "", ".kiro/x": "" });
    expect(box.init()).toMatchObject({ status: 2, stderr: expect.stringContaining("Found here: gemini, kiro.") });
    expect(box.init("clod")).toMatchObject({ status: 2, stderr: expect.stringContaining('no agent "clod"') });
    expect(box.init("all").stdout.match(/^\S.*?(?=: set up)/gm)).toEqual(["Gemini CLI", "Kiro"]);
  });

  test("names tc by its link on PATH, which outlives an upgrade", () => {
    const box = home();
    const link = putOnPath(box);
    box.init("cursor");
    expect(box.json(".cursor/mcp.json").mcpServers.tc).toEqual({ command: link, args: ["mcp"] });
  });
});

describe("a settings file", () => {
  test("keeps its comments, order, entries, link and mode, and is backed up", () => {
    const box = home({ "dotfiles/claude.json": SETTINGS, ".claude/x": "" });
    const [real, link] = [join(box.home, "dotfiles/claude.json"), join(box.home, ".claude/settings.json")];
    chmodSync(real, 0o640);
    symlinkSync("../dotfiles/claude.json", link);
    const backup = box.init("claude").stdout.match(/backup: (.*)/)[1];
    const settings = box.json("dotfiles/claude.json");
    expect(Object.keys(settings)).toEqual(["model", "hooks", "permissions", "env"]);
    expect(settings.hooks.PostToolUse.map(({ hooks }) => hooks[0].command)).toEqual(["fmt", TC]);
    expect(settings.permissions).toEqual({ deny: ["Bash(rm *)"], allow: [`Bash(${TC} show *)`] });
    expect(box.text("dotfiles/claude.json")).toStartWith('// my settings\n{\n\t"model": "opus", // the best\n');
    expect(box.text("dotfiles/claude.json")).toContain("}] }, /* keep */\n");
    expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
    expect([readFileSync(backup, "utf8"), statSync(backup).mode & 0o777]).toEqual([SETTINGS, 0o600]);
    expect(existsSync(join(box.home, ".claude.json"))).toBe(false);
  });

  test("keeps a byte order mark and CRLF", () => {
    const box = home({ ".gemini/settings.json": '\ufeff{\r\n  "a": 1\r\n}\r\n' });
    box.init("gemini");
    expect(box.text(".gemini/settings.json")).toStartWith('\ufeff{\r\n  "a": 1,\r\n  "hooks": {\r\n');
    expect(box.text(".gemini/settings.json")).not.toMatch(/[^\r]\n/);
  });

  test("keeps what the user changed after the set-up", () => {
    const original = '{\n  // mine\n  "model": "opus"\n}\n';
    const box = home({ ".claude/settings.json": original });
    box.init("claude");
    box.write(join(box.home, ".claude/settings.json"), box.text(".claude/settings.json").replace("opus", "haiku"));
    box.init("claude", "--uninstall");
    expect(box.text(".claude/settings.json")).toBe(original.replace("opus", "haiku"));
  });

  test("keeps a hook that someone added to tc's group", () => {
    const box = home();
    box.init("claude");
    const theirs = { type: "command", command: "greet" };
    editSettings(box, ({ hooks }) => hooks.SessionStart[0].hooks.push(theirs));
    box.init("claude", "--uninstall");
    expect(box.json(".claude/settings.json")).toEqual({ hooks: { SessionStart: [{ hooks: [theirs] }] } });
  });

  test.each([
    [".claude/settings.json", '{\n"a": 1\n"b": 2}', "claude", "not valid JSON (CommaExpected on line 3)"],
    [".claude/settings.json", "[]", "claude", "its content is not an object"],
    [".claude/settings.json", '{"hooks": {"PreToolUse": {}}}', "claude", '"hooks.PreToolUse" is not a list'],
    [".claude/settings.json", '{"hooks": {}, "hooks": {}}', "claude", 'the key "hooks" twice'],
    [".claude/settings.json", Buffer.from("\ufeff{}", "utf16le"), "claude", "not UTF-8"],
    [".claude/settings.json/x", "", "claude", "settings.json"],
    [".cursor/mcp.json", '{"mcpServers": {"tc": {"command": "teamcity"}}}', "cursor", "not by tc"],
    [".config/opencode/plugins/tc.js", "export const Mine = 1;", "opencode", "not written by tc"],
    [".hermes/config.yaml", "a: [", "hermes", "not valid YAML"],
    [".codex/config.toml", "model = ", "codex", "not valid TOML"],
    [".kiro/steering/tc.md", "<!-- tc rules -->\nmine", "kiro", "do not pair up"],
  ])("that is not understood stops the whole set-up: %s, case %#", (path, content, agent, cause) => {
    const box = home({ [path]: content });
    const before = box.snapshot();
    expect(box.init(agent, "--mcp")).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    expect(box.snapshot()).toEqual(before);
  });
});

describe("optional parts", () => {
  test("stay until they are refused", () => {
    const box = home({ ".codex/AGENTS.md": "Mine.\n" });
    box.init("codex", "--lean");
    box.init("codex");
    expect(box.text(".codex/AGENTS.md")).toMatch(/^Mine\.\n\n<!-- tc lean rules -->\n- Make independent tool calls/);
    box.init("codex", "--no-lean");
    expect(box.text(".codex/AGENTS.md")).toBe("Mine.\n");
  });

  test("the run tool is on only by its flag, and until its last agent goes", () => {
    const box = home();
    const isOn = () => box.tc(["config", "get", "mcp.run"]).stdout.trim();
    box.init("cursor", "kiro");
    expect(isOn()).toBe("false");
    box.init("cursor", "kiro", "--mcp-run");
    box.init("cursor", "--uninstall");
    expect(isOn()).toBe("true");
    box.init("kiro", "--uninstall");
    expect(isOn()).toBe("false");
  });

  test.each([
    ["y", "true"],
    ["", "false"],
  ])("at a terminal, the answer %p to its question gives mcp.run = %s", async (answer, value) => {
    const box = home();
    const data = (terminal, printed) => Buffer.from(printed).includes("[y/N]") && terminal.write(`${answer}\n`);
    await Bun.spawn([TC, "init", "cursor"], { cwd: box.cwd, env: box.env, terminal: { data } }).exited;
    expect(box.json(".cursor/mcp.json").mcpServers.tc.args).toEqual(["mcp"]);
    expect(box.tc(["config", "get", "mcp.run"]).stdout.trim()).toBe(value);
  });

  test.each(["y", ""])("at a terminal, --search is offered after saying what it can read: %p", async (answer) => {
    const box = home();
    let shown = "";
    const data = (terminal, printed) => {
      shown += Buffer.from(printed);
      if (Buffer.from(printed).includes("[y/N]")) terminal.write(`${answer}\n`);
    };
    await Bun.spawn([TC, "init", "claude"], { cwd: box.cwd, env: box.env, terminal: { data } }).exited;
    expect(shown).toMatch(/can read any file.*\[y\/N\]/s);
    expect(box.text(".claude/settings.json").includes(" search *)")).toBe(answer === "y");
  });

  test("--search adds at most 60 tokens and six permissions, which --no-search takes out", () => {
    const box = home();
    putOnPath(box);
    box.init("claude");
    const before = box.snapshot();
    expect(box.init("claude", "--search").stdout).toContain("can read any file");
    expect(countTokens(box.text(".claude/rules/tc.md"))).toBeLessThanOrEqual(60);
    const allowed = box
      .json(".claude/settings.json")
      .permissions.allow.flatMap((it) => it.match(/^Bash\(tokcut (\w+)/)?.[1] ?? []);
    expect(allowed).toEqual(["show", "search", "refs", "symbol", "outline", "read", "map"]);
    box.init("claude", "--no-search");
    expect(box.snapshot()).toEqual(before);
  });
});

describe("Claude Code's shell prefix", () => {
  test("gives way to the user's own again, even without the record of the set-up", () => {
    const original = '{"env": {"CLAUDE_CODE_SHELL_PREFIX": "/opt/audit"}}';
    const box = home({ ".claude/settings.json": original });
    box.init("claude");
    box.init("claude");
    expect(box.json(".claude/settings.json").env.TOKCUT_EARLIER_SHELL_PREFIX).toBe("/opt/audit");
    rmSync(box.env.TC_HOME, { recursive: true });
    box.init("claude", "--uninstall");
    expect(box.text(".claude/settings.json")).toBe(original);
  });

  test("goes on using one from the environment, and does not leave it in the settings", () => {
    const box = home();
    box.env.CLAUDE_CODE_SHELL_PREFIX = "/opt/audit";
    box.init("claude");
    expect(box.json(".claude/settings.json").env.TOKCUT_EARLIER_SHELL_PREFIX).toBe("/opt/audit");
    editSettings(box, (settings) => Object.assign(settings, { model: "opus" }));
    box.init("claude", "--uninstall");
    expect(box.json(".claude/settings.json")).toEqual({ model: "opus" });
  });

  test("keeps its shim while a project still uses it", () => {
    const box = home();
    box.init("claude");
    box.init("claude", "--project");
    box.init("claude", "--uninstall");
    expect(readdirSync(join(box.home, ".claude"))).toEqual(["tokcut-shell"]);
  });
});

describe("wrapped commands", () => {
  test("Aider's keep their meaning and exit status", () => {
    const original = `model: x\ntest-cmd: echo "it's" && exit 3 # mine\nlint-cmd:\n  - "python: echo linted"\n  - echo all\nread:\n  - A.md\n`;
    const box = home({ ".aider.conf.yml": original });
    box.init("aider");
    const settings = Bun.YAML.parse(box.text(".aider.conf.yml"));
    const run = (command) => box.exec(["/bin/sh", "-c", command], { env: { PATH: process.env.PATH } });
    expect(settings["test-cmd"]).toStartWith(`${TC} run`);
    expect(run(settings["test-cmd"])).toMatchObject({ status: 3, stdout: "it's\n" });
    expect(run(`${settings["lint-cmd"][0].replace(/^python: /, "")} 'a b.py'`).stdout).toBe("linted a b.py\n");
    expect(settings.read).toEqual(["A.md"]);
    rmSync(box.env.TC_HOME, { recursive: true });
    box.init("aider", "--uninstall");
    expect(box.text(".aider.conf.yml")).toBe(original);
  });

  test("SWE-agent's tool digests once its bundle holds tc, and runs plainly before", () => {
    const box = home();
    box.init("swe-agent");
    const bin = join(box.home, ".swe-agent/tc/bin");
    const run = () =>
      box.exec([join(bin, "digest"), "seq -f 'step %g done' 3000; exit 3"], { env: { PATH: process.env.PATH } });
    expect(run()).toMatchObject({ status: 3, stdout: expect.stringContaining("step 1500 done") });
    symlinkSync(TC, join(bin, "tokcut"));
    expect(run()).toMatchObject({ status: 3, stdout: expect.stringContaining("[3000 lines in full") });
  });
});

describe("a route that cannot work", () => {
  test.each([
    [["aider"], "no test-cmd or lint-cmd"],
    [["hermes", "--project"], "Leave out --project"],
  ])("is refused, and nothing is written: %p", (args, cause) => {
    const box = home();
    expect(box.init(...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
    expect(box.snapshot()).toEqual([[], []]);
  });

  test.each(["claude", "swe-agent", "continue", "agents"])("is not called set up while %s lacks something", (name) => {
    const box = home({ ".claude/settings.json": '{"disableAllHooks": true}' });
    box.env.PATH = dirname(box.write(join(box.root, "bin/cn"), "", { mode: 0o755 }));
    expect(box.init(name).stdout.split("\n")[0]).toMatch(/: its files are written, but/);
  });
});

describe("lists in YAML and TOML", () => {
  test.each([
    "",
    "# mine\nmodel: x # why\nplugins:\n",
    "plugins:\n  enabled:\n  - a # first\n  disabled: []\n",
    "plugins:\n  enabled:\n    - a # first\n",
    "plugins:\n  enabled: [a]\n",
  ])("Hermes's plugin is enabled among others, and every line stays: %p", (original) => {
    const box = home({ ".hermes/config.yaml": original });
    box.init("hermes");
    const text = box.text(".hermes/config.yaml");
    const others = Bun.YAML.parse(original)?.plugins?.enabled ?? [];
    expect(Bun.YAML.parse(text).plugins.enabled).toEqual([...others, "tc"]);
    expect(text.replace(", tc]", "]").split("\n")).toEqual(expect.arrayContaining(original.split("\n")));
    box.write(join(box.home, ".hermes/config.yaml"), `${text}later: 1\n`);
    box.init("hermes", "--uninstall");
    const { plugins, later } = Bun.YAML.parse(box.text(".hermes/config.yaml"));
    expect([plugins?.enabled ?? [], later]).toEqual([others, 1]);
  });

  test("Continue's server moves into config.yaml once there is one, where its CLI looks", () => {
    const box = home();
    box.init("continue");
    box.write(join(box.home, ".continue/config.yaml"), "name: mine\n");
    box.init("continue");
    expect(Bun.YAML.parse(box.text(".continue/config.yaml")).mcpServers).toEqual([
      { name: "tc", command: TC, args: ["mcp"] },
    ]);
    expect(existsSync(join(box.home, ".continue/mcpServers"))).toBe(false);
  });

  test("the user can add a hook after tc's in Vibe's file, and keeps it", () => {
    const box = home();
    box.init("vibe");
    box.write(join(box.home, ".vibe/hooks.toml"), '\n[[hooks]]\nname = "mine" # why\n', { flag: "a" });
    expect(Bun.TOML.parse(box.text(".vibe/hooks.toml")).hooks.map(({ name }) => name)).toEqual(["tc", "mine"]);
    box.init("vibe", "--uninstall");
    expect(box.text(".vibe/hooks.toml").trim()).toBe('[[hooks]]\nname = "mine" # why');
  });
});

test("`agents` writes a section for the project whose command works, with no path of this machine", () => {
  const box = home();
  putOnPath(box);
  expect(box.init("agents", "--search").stdout).toStartWith("AGENTS.md: set up");
  const text = readFileSync(join(box.cwd, "AGENTS.md"), "utf8");
  expect(text).not.toContain(box.root);
  const command = text.match(/`(.*?) COMMAND`/)[1];
  const env = { PATH: `${box.env.PATH}:${process.env.PATH}` };
  expect(box.exec(["sh", "-c", `${command} seq -f 'step %g done' 3000`], { env }).stdout).toContain(
    "[3000 lines in full",
  );
  expect(box.tc(["doctor"]).stdout.match(/^AGENTS.md/gm)).toHaveLength(1);
});

test("Devin's server goes where its other servers are", () => {
  const box = home();
  box.init("devin");
  expect(box.json(".config/devin/config.json").mcpServers.tc.args).toEqual(["mcp"]);
  const later = home({ ".config/devin/mcp_config.json": "{}" });
  later.init("devin-desktop");
  expect(later.json(".config/devin/mcp_config.json").mcpServers.tc.args).toEqual(["mcp"]);
  expect(later.text(".config/devin/AGENTS.md")).toContain("MCP server");
});
