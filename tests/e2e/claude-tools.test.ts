// Claude Code's tools other than Bash, after `tc init claude`.
import { expect } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { bash, clientTest, editSettings, play, read, subagent } from "../support/claude-session.ts";
import { describeWithClients, mergeJson } from "../support/clients.ts";
import { earlierSetUp } from "../support/earlier-set-up.ts";
import { expectDigestOfCheck, footerCommand, largeModule, noisyProject } from "../support/noisy-project.ts";
import { ROOT } from "../support/tc.ts";

const log = (as, lines) => ({ as, name: "mcp__rows__log", input: { lines } });
const WITH_MCP = { args: ["--allowedTools", "Bash,mcp__rows,mcp__tc"], env: { ENABLE_TOOL_SEARCH: "false" } };

function projectWithServer(...flags) {
  const box = noisyProject([]);
  const rows = { command: process.execPath, args: [join(ROOT, "tests", "support", "rows-server.ts")] };
  mergeJson(box, join(box.home, ".claude.json"), { mcpServers: { rows } });
  box.tc(["init", "claude", ...flags]);
  return box;
}

describeWithClients("tools in Claude Code", () => {
  clientTest("MCP results of every size are digested, and the way back is one that the agent has", async () => {
    const box = projectWithServer();
    box.write(
      ".claude/agents/bare.md",
      "---\nname: bare\ndescription: Has one tool\ntools: mcp__rows__log\n---\nHelp.\n",
    );
    const pathIn = ({ text }) => text.match(/in full: Read (.*)\]/)[1];
    const turns = [
      log("first", 500),
      ({ first }) => read("copy", pathIn(first), { offset: 250, limit: 2 }),
      subagent("Be Ann.", "bare"),
      bash("shell", "true"),
      log("previewed", 2000),
      log("oversize", 30000),
      ({ oversize }) => bash("fetched", `${footerCommand(oversize.text)} 20000`),
    ];
    const results = await play(box, turns, { ...WITH_MCP, subagents: { "Be Ann.": [log("bare", 400)] } });
    expectDigestOfCheck(results.first.text, 500, 0);
    expect(results.copy.text).toContain("250\tchecked item 250 of");
    expect(results.bare.text.match(/checked item/g)).toHaveLength(400);
    expectDigestOfCheck(results.previewed.text, 2000, 0);
    expectDigestOfCheck(results.oversize.text, 30000, 0);
    expect(results.fetched.text).toContain("checked item 20000 of");
  });

  clientTest("tc's own MCP server, rules and skill appear only when asked for", async () => {
    const offered = async (box) => JSON.stringify((await play(box, [bash("wait", "sleep 1")], WITH_MCP)).requests);
    const [plain, asked] = [
      await offered(projectWithServer()),
      await offered(projectWithServer("--mcp", "--lean", "--skill")),
    ];
    for (const sign of ["mcp__tc__show", "Reply briefly, result first.", "that a tc digest hid"]) {
      expect([plain.includes(sign), asked.includes(sign)]).toEqual([false, true]);
    }
    expect(asked).not.toContain("mcp__tc__run");
    expect(await offered(projectWithServer("--mcp-run"))).toContain("mcp__tc__run");
  });

  clientTest("Grep and Glob results are shortened, and name every file", async () => {
    const folder = "packages/storefront/src/components/checkout";
    const names = Array.from({ length: 60 }, (_, index) => `step${index}.ts`);
    const files = Object.fromEntries(
      names.map((name) => [`${folder}/${name}`, "needle(1);\nneedle(2);\nneedle(3);\n"]),
    );
    const turns = [
      { as: "grep", name: "Grep", input: { pattern: "needle", output_mode: "content" } },
      { as: "glob", name: "Glob", input: { pattern: "**/*.ts" } },
    ];
    const args = ["--allowedTools", "Grep,Glob"];
    const without = await play(noisyProject([], { files }), turns, { args });
    const withTc = await play(noisyProject(["claude"], { files }), turns, { args });
    for (const tool of ["grep", "glob"]) {
      expect(withTc[tool].text.length).toBeLessThan(without[tool].text.length * 0.8);
      for (const name of names) expect(withTc[tool].text).toContain(name);
    }
  });

  clientTest("the read guard offers an outline once, with what was searched for, and never for a range", async () => {
    const files = { "big.ts": largeModule(200), "small.ts": largeModule(50), "paged.ts": largeModule(700) };
    const box = noisyProject(["claude"], { files });
    const [big, small, paged] = Object.keys(files).map((name) => join(box.cwd, name));
    const edit = { name: "Edit", input: { file_path: big, old_string: "priceOf7(", new_string: "costOf7(" } };
    const turns = [
      read("ranged", big, { offset: 601, limit: 2 }),
      bash("search", "grep -l priceOf42 *.ts"),
      // The transcript is written a moment after a call, which a real model's delay covers.
      () => Bun.sleep(500).then(() => read("first", big)),
      edit,
      read("second", big),
      read("paged", paged),
    ];
    const { ranged, first, second, ...rest } = await play(box, turns, { args: ["--allowedTools", "Bash,Edit"] });
    expect(ranged.text).toContain("601\texport function priceOf100(");
    expect(first.isError).toBe(false);
    expect(first.text).toContain("repeat this Read");
    expect(first.text).toMatch(/^601-605.*priceOf100/m);
    expect(first.text.match(/^\d+\t.*/gm)).toEqual(
      [253, 254, 255, 256, 257].map((line) => `${line}\t${files["big.ts"].split("\n")[line - 1]}`),
    );
    expect(readFileSync(big, "utf8")).toContain("costOf7(");
    expect(second.text.match(/^\d+\t {2}const subtotal/gm)).toHaveLength(200);
    expect(rest.paged.text).toMatch(/\b4\d{3} lines/);
    expect((await play(box, [read("little", small)])).little.text).toContain("1\texport function priceOf0(");
  });

  const SET_UPS = { "this version": (files) => noisyProject(["claude"], { files }), "version 0.1.0": earlierSetUp };
  for (const [version, setUp] of Object.entries(SET_UPS)) {
    clientTest(`a protected file yields no outline, as set up by ${version}`, async () => {
      const names = ["secret/a.ts", "asked.ts", "flagged.ts", "hooked.ts", "open.ts"];
      const box = setUp(Object.fromEntries(names.map((it) => [it, largeModule(200)])));
      const outside = box.write(join(box.home, "outside.ts"), largeModule(200));
      symlinkSync("secret/a.ts", join(box.cwd, "link.ts"));
      editSettings(box, ({ permissions }) => {
        Object.assign(permissions, { deny: ["Read(./secret/**)"], ask: ["Read(asked.ts)"] });
      });
      const plugin = join(box.home, ".claude/skills/guard");
      const refusal = [{ matcher: "Read", hooks: [{ type: "command", command: "! grep -q hooked.ts || exit 2" }] }];
      box.write(join(plugin, ".claude-plugin/plugin.json"), '{"name":"guard"}');
      box.write(join(plugin, "hooks/hooks.json"), JSON.stringify({ hooks: { PreToolUse: refusal } }));
      const [open, ...paths] = [...["link.ts", ...names].map((name) => join(box.cwd, name)).reverse(), outside];
      const turns = [open, ...paths].map((path) => read(path, path));
      const results = await play(box, turns, { args: ["--disallowedTools", "Read(./flagged.ts)"] });
      expect(results[open].text).toContain("repeat this Read");
      for (const path of paths) expect(results[path].isError).toBe(true);
      const received = JSON.stringify(results.requests.at(-1).body.messages);
      expect(received.match(/outline of/g)).toHaveLength(1);
    });
  }
});
