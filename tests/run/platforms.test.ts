import { describe, expect, test } from "bun:test";
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { commandLine, shellCommand } from "../../src/system/dialects.ts";
import { LOG } from "../dist/support.ts";
import { sandbox, TC } from "../support/tc.ts";
import { PWSH } from "../support/wine.ts";

test("a set-up made from Homebrew's Cellar survives an upgrade, and footers name a path that does too", () => {
  const box = sandbox();
  const [cellar, opt] = [join(box.root, "Cellar/tokcut"), join(box.root, "opt/tokcut")];
  for (const folder of [join(cellar, "1.0/bin"), join(box.root, "opt")]) mkdirSync(folder, { recursive: true });
  copyFileSync(TC, join(cellar, "1.0/bin/tokcut"));
  symlinkSync(join(cellar, "1.0"), opt);
  const tokcut = (args, input = "") =>
    box.exec([join(opt, "bin/tokcut"), ...args], { input, env: { PATH: "/usr/bin:/bin" } });

  expect(tokcut(["init", "claude"]).status).toBe(0);
  expect(readFileSync(join(box.home, ".claude/settings.json"), "utf8")).not.toContain("Cellar");
  renameSync(join(cellar, "1.0"), join(cellar, "1.1"));
  rmSync(opt);
  symlinkSync(join(cellar, "1.1"), opt);
  expect(tokcut(["doctor"]).status).toBe(0);
  expect(tokcut(["pipe"], LOG).stdout).toContain(`${opt}/bin/tokcut show `);
});

describe.if(process.env.TC_TEST_ALL === "1" && existsSync(PWSH))("in PowerShell", () => {
  const run = (script) =>
    sandbox().exec(shellCommand(script, { path: PWSH, dialect: "powershell" }), {
      env: { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" },
    });

  test.each([
    ["sh -c 'exit 7' # a comment", 7],
    ["sh -c 'exit 7'; echo recovered", 0],
    ["Get-Item no-such-file", 1],
  ])("%s exits with %d", (script, status) => expect(run(script).status).toBe(status));

  test("quoted words arrive as they are", () => {
    const words = ["a b", "", "$HOME", "it's", "it’s", '"x"', "`n", "-a:b", "1e3", "@x", "a,b;c"];
    expect(run(commandLine("powershell", ["printf", "<%s>", ...words])).stdout).toBe(`<${words.join("><")}>`);
  });
});
