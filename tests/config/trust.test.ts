import { expect, test } from "bun:test";
import { cpSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { sandbox } from "../support/tc.ts";

function project() {
  const box = sandbox({
    ".tc/config.toml": "budget = 77\n",
    ".tc/plugins/sim.toml": 'run = ["sh", "tools/sim.sh"]\ncommands = ["sim"]\n',
    "tools/sim.sh": "true",
    "src/deep/a.txt": "",
  });
  const applies = (cwd = box.cwd) => box.tc(["config", "get", "budget"], { cwd }).stdout === "77\n";
  return { ...box, applies };
}

test("a project's files count only between trust and revoke, in any of its folders", () => {
  const box = project();
  expect(box.tc(["trust", "--dry-run"]).stdout).toContain("is not trusted");
  expect(box.applies()).toBe(false);
  expect(box.tc(["trust"]).stdout).toMatch(/budget = 77[\s\S]*run = \["sh"[\s\S]*^tools\/sim\.sh$/m);
  expect(box.applies(join(box.cwd, "src/deep"))).toBe(true);
  expect(box.tc(["trust", "--list"]).stdout).toBe(`${box.cwd}\n`);
  box.tc(["trust", "--revoke"]);
  expect(box.applies()).toBe(false);
});

test.each([".tc/config.toml", ".tc/filters/new.toml", ".tc/plugins/lib/helper.py", "tools/sim.sh"])(
  "writing %s ends the trust until it is given again",
  (path) => {
    const box = project();
    box.tc(["trust"]);
    box.write(path, "budget = 77 # edited\n");
    expect(box.applies()).toBe(false);
    expect(box.tc(["config"]).stderr).toContain(`${path} changed`);
    expect(box.tc(["trust"]).stdout).toContain(`${path} (changed)`);
    expect(box.applies()).toBe(true);
  },
);

test("a removed file ends the trust, and a change to the project's other files does not", () => {
  const box = project();
  box.tc(["trust"]);
  box.write("src/deep/a.txt", "new");
  expect(box.applies()).toBe(true);
  rmSync(join(box.cwd, ".tc/plugins/sim.toml"));
  expect(box.applies()).toBe(false);
});

test("trust follows a link to the project, but not a copy of it", () => {
  const box = project();
  box.tc(["trust"]);
  symlinkSync(box.cwd, join(box.root, "link"));
  cpSync(box.cwd, join(box.root, "copy"), { recursive: true });
  expect([box.applies(join(box.root, "link")), box.applies(join(box.root, "copy"))]).toEqual([true, false]);
});

test("ignored files are mentioned by tc config, and not beside a command's output", () => {
  const box = project();
  expect(box.tc(["config"]).stderr).toContain("is not trusted");
  expect(box.tc(["pipe"], { input: "a\n" }).stderr).toBe("");
});

test("even a trusted project cannot keep secrets or send output away", () => {
  const box = sandbox({ ".tc/config.toml": "keep_secrets = true\nanthropic_counting = true\n" });
  box.tc(["trust"]);
  const { stdout, stderr } = box.tc(["config", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ keep_secrets: false, anthropic_counting: false });
  expect(stderr).toContain("cannot be set by a project");
});

test("the review shows terminal controls as text", () => {
  const { stdout } = sandbox({ ".tc/config.toml": "budget = 1 # \x1b[2K\r" }).tc(["trust", "--dry-run"]);
  expect(stdout).toContain("\\u{1b}[2K\\u{d}");
});

test("a folder that links to itself is refused", () => {
  const box = project();
  symlinkSync(".", join(box.cwd, ".tc/loop"));
  expect(box.tc(["trust"]).status).toBe(2);
});
