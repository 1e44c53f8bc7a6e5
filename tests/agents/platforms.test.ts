// What set-up does differently on macOS, on Windows and under Homebrew.
import { describe, expect, test } from "bun:test";
import { copyFileSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { powerShellHook } from "../../src/frontends/agents/setup/hook-command.ts";
import { expectDigestOfCheck, noisyProject } from "../support/noisy-project.ts";
import { ROOT, sandbox, TC } from "../support/tc.ts";
import { describeWine, PWSH, windowsPath, wineBox } from "../support/wine.ts";

const jsonAt = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

test("on macOS, Zed's settings do not follow XDG_CONFIG_HOME", () => {
  const box = sandbox();
  const script = `Object.defineProperty(process, "platform", { value: "darwin" });
    const zed = (await import("${ROOT}/src/frontends/agents/zed.ts")).default;
    console.log(zed.layout({ home: "/Users/ann", program: "/tc" }).mcp.file);`;
  const { stdout } = box.exec([process.execPath, "-e", script], { env: { XDG_CONFIG_HOME: "/elsewhere" } });
  expect(stdout).toBe("/Users/ann/.config/zed/settings.json\n");
});

test("hooks and the footer's permission outlive a Homebrew upgrade, with brew's bin not on PATH", () => {
  const box = noisyProject([]);
  const [brew, opt] = [join(box.root, "brew"), join(box.root, "brew/opt/tokcut")];
  const install = (version) => {
    const program = join(brew, "Cellar/tokcut", version, "bin/tokcut");
    rmSync(brew, { recursive: true, force: true });
    for (const path of [program, opt]) mkdirSync(dirname(path), { recursive: true });
    copyFileSync(TC, program);
    symlinkSync(dirname(dirname(program)), opt);
    return program;
  };
  box.exec([install("1.0"), "init", "claude", "gemini", "pi"]);
  const upgraded = install("2.0");
  expect(box.exec([upgraded, "doctor"]).stdout).not.toMatch(/\bfault|would write/);
  const { hooks, permissions } = jsonAt(box.home, ".claude/settings.json");
  const tool_response = { stdout: box.exec(["./check", "400", "0"]).stdout };
  const event = { hook_event_name: "PostToolUse", session_id: "s", cwd: box.cwd, tool_name: "Bash", tool_response };
  const { stdout } = box.exec([hooks.PostToolUse[0].hooks[0].command, "hook"], { input: JSON.stringify(event) });
  expect(permissions.allow).toContain(`Bash(${stdout.match(/in full: (\S+ show)/)[1]} *)`);
});

describe("Cursor's hook", () => {
  const box = noisyProject(["cursor"]);
  const text = box.exec(["./check", "400", "0"]).stdout;
  const [{ command, matcher }] = jsonAt(box.home, ".cursor/hooks.json").hooks.postToolUse;
  // As @cursor/sdk 1.5.3 builds the event and runs the hook. Cursor itself cannot run without its servers.
  const answer = (tool_name, result) => {
    const event = JSON.stringify({ tool_name, tool_output: JSON.stringify(result), workspace_roots: [box.cwd] });
    expect(tool_name).toMatch(new RegExp(matcher));
    return box.exec(["sh", "-c", `${command} <<'CURSOR_HOOK_EOF'\n${event}\nCURSOR_HOOK_EOF`]).stdout;
  };

  test("digests an MCP result, and keeps its error flag", () => {
    const { content, isError } = JSON.parse(
      answer("MCP:logs", { content: [{ type: "text", text }], isError: true }),
    ).updated_mcp_tool_output;
    expectDigestOfCheck(content[0].text, 400, 0);
    expect(isError).toBe(true);
  });

  test("leaves alone a picture, a refusal, and what tc's own server returns", () => {
    expect(
      answer("MCP:shot", {
        content: [
          { type: "text", text },
          { type: "image", data: "AA" },
        ],
      }),
    ).toBe("");
    expect(answer("MCP:logs", { rejected: true, reason: text })).toBe("");
    expect(answer("MCP:show", { content: [{ type: "text", text }] })).toBe("");
  });
});

describeWine("on Windows", () => {
  test("a PowerShell hook passes the event on, answers in ASCII, and exits 0 even once tc is gone", () => {
    const box = noisyProject([]);
    const program = box.write("it's $here/tc", readFileSync(TC), { mode: 0o755 });
    const output = `${box.exec(["./check", "400", "0"]).stdout}error: 価格 is missing\n`;
    const input = `\ufeff${JSON.stringify({ cwd: box.cwd, command: "./check", output, exitCode: 1 })}`;
    const run = () =>
      box.exec([PWSH, "-NoProfile", "-Command", powerShellHook({ program }, "hermes")], {
        input,
        env: { BUN_BE_BUN: "1" },
      });
    const { stdout } = run();
    expect(stdout).toMatch(/^[ -~]+\n$/);
    expect(JSON.parse(stdout).output).toContain("error: 価格 is missing");
    rmSync(program);
    expect(run()).toMatchObject({ status: 0, stdout: "" });
  });

  async function windowsHome() {
    const box = await wineBox();
    // Wine sets these itself, so a batch file has to change them.
    const variables = {
      USERPROFILE: box.home,
      HOME: box.home,
      APPDATA: `${box.home}/Roaming`,
      LOCALAPPDATA: `${box.home}/Local`,
    };
    const lines = Object.entries(variables).map(([name, path]) => `set ${name}=${windowsPath(path)}`);
    return { ...box, run: (line) => box.cmd([...lines, line]) };
  }

  test("init writes each host's own shell and folders", async () => {
    const box = await windowsHome();
    const { stdout } = box.run("tc init claude gemini codex cursor zed");
    expect(stdout).toContain("a command that fails is not digested");
    expect(jsonAt(box.home, ".claude/settings.json").env).toBeUndefined();
    const program = windowsPath(join(box.bin, "tc.exe"));
    expect(jsonAt(box.home, ".gemini/settings.json").hooks.AfterTool[0].hooks[0].command).toBe(
      powerShellHook({ program }, "gemini"),
    );
    expect(jsonAt(box.home, ".codex/hooks.json").hooks.PostToolUse[0].hooks[0].command).toBe(
      powerShellHook({ program }, "codex"),
    );
    expect(jsonAt(box.home, ".cursor/hooks.json").hooks.postToolUse[0].command).toBe(`& ${program} hook cursor`);
    expect(jsonAt(box.home, "Roaming/Zed/settings.json").context_servers.tc.command).toBe(program);
  }, 180_000);

  test("doctor tries the routes without sh, Aider's wrapper among them", async () => {
    const box = await windowsHome();
    box.write(join(box.home, ".aider.conf.yml"), 'test-cmd: pytest -q\nlint-cmd: "python: flake8"\n');
    box.run("tc init claude aider vibe copilot zed");
    expect(Bun.YAML.parse(readFileSync(join(box.home, ".aider.conf.yml"), "utf8"))["lint-cmd"]).toMatch(
      /^python: \S+ run -- flake8$/,
    );
    const { stdout } = box.run("tc doctor");
    expect(stdout).not.toContain("fault");
    expect(stdout.match(/gives a digest|MCP server answers/g)).toHaveLength(5);
  }, 180_000);

  test("a policy in the registry that turns hooks off is found", async () => {
    const box = await windowsHome();
    const key = "HKCU\\SOFTWARE\\Policies\\ClaudeCode";
    box.exec(["wine", "reg", "add", key, "/v", "Settings", "/d", '{"disableAllHooks":true}', "/f"]);
    const { stdout } = box.run("tc init claude");
    box.exec(["wine", "reg", "delete", key, "/f"]);
    expect(stdout).toContain(`${key} turns tc's hooks off`);
  }, 180_000);
});
