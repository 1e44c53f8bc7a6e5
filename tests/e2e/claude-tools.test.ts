// Claude Code's tools other than Bash, after `tc init claude`.
import { expect } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { bash, clientTest, editSettings, play, read, subagent } from "../support/claude-session.ts";
import { describeWithClients, mergeJson } from "../support/clients.ts";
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

  clientTest("the read guard offers an outline once, and never for a range", async () => {
    const box = noisyProject(["claude"], { files: { "big.ts": largeModule(200), "small.ts": largeModule(50) } });
    const [big, small] = ["big.ts", "small.ts"].map((name) => join(box.cwd, name));
    const { ranged, first, second, little } = await play(box, [
      read("ranged", big, { offset: 601, limit: 2 }),
      read("first", big),
      read("second", big),
      read("little", small),
    ]);
    expect(ranged.text).toContain("601\texport function priceOf100(");
    expect(first.text).toContain("repeat this Read");
    expect(first.text).toMatch(/601-605.*priceOf100/);
    expect(first.text).not.toContain("subtotal");
    expect(second.text).toContain("1198\t  return Math.round(subtotal - discount + shippingFor(cart.address, 199));");
    expect(little.text).toContain("1\texport function priceOf0(");
  });

  clientTest("a file that the user's rules protect yields no outline", async () => {
    const source = largeModule(200);
    const files = { "secret/a.ts": source, "asked.ts": source, "flagged.ts": source };
    const box = noisyProject(["claude"], { files });
    const outside = box.write(join(box.home, "outside.ts"), source);
    symlinkSync("secret/a.ts", join(box.cwd, "link.ts"));
    editSettings(box, ({ permissions }) =>
      Object.assign(permissions, { deny: ["Read(./secret/**)"], ask: ["Read(asked.ts)"] }),
    );
    const paths = [...["secret/a.ts", "link.ts", "asked.ts"].map((name) => join(box.cwd, name)), outside];
    const bySettings = await play(
      box,
      paths.map((path) => read(path, path)),
    );
    const byFlag = await play(box, [read("flagged", join(box.cwd, "flagged.ts"))], {
      args: ["--disallowedTools", "Read(./flagged.ts)"],
    });
    for (const result of [...paths.map((path) => bySettings[path]), byFlag.flagged]) {
      expect(result.isError).toBe(true);
      expect(result.text).not.toContain("priceOf");
    }
  });
});
