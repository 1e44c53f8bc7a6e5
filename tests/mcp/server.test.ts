import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { sandbox } from "../support/tc.ts";
import { connect, idIn, LOG, ROUTES } from "./support.ts";

const FILES = {
  "src/cart.py": "class Cart:\n    def total(self):\n        return sum(self.prices)\n",
  "README.md": "# Shop\n",
};

describe.each(ROUTES)("over %s, revision %s", (via, revision) => {
  const box = sandbox(FILES);
  const outside = box.write(join(box.root, "project-private", "notes.txt"), "private words\n");
  const roots = [box.cwd];
  let mcp: Awaited<ReturnType<typeof connect>>;
  beforeAll(async () => {
    symlinkSync(outside, join(box.cwd, "file-link"));
    symlinkSync(join(outside, ".."), join(box.cwd, "folder-link"));
    mcp = await connect(box, { via, revision, roots });
  });
  afterAll(() => mcp.close());

  test("the standard tools are listed, and run is not", async () => {
    expect(mcp.client.getNegotiatedProtocolVersion()).toBe(revision);
    expect(await mcp.toolNames()).toEqual([
      "compress",
      "show",
      "recall",
      "search",
      "refs",
      "read",
      "map",
      "grep",
      "list_directory",
    ]);
    await expect(mcp.call("run", { argv: ["npm", "test"] })).rejects.toThrow("run");
  });

  test("a digest keeps the failure and names the show tool, which gives everything back", async () => {
    const { text, _meta } = await mcp.call("compress", { content: LOG, exit_code: 1, query: null });
    const id = idIn(text);
    expect(text).toContain("disk quota exceeded");
    expect(text).toContain("show tool");
    expect(_meta["tokcut/report"]).toMatchObject({ compressed: true, id });
    expect((await mcp.call("show", { id })).text).toBe(LOG);
    expect((await mcp.call("show", { id, range: "8" })).text).toBe("INFO worker: handled job 7 in 4 ms\n");
    expect((await mcp.call("show", { id, grep: "job 2999" })).text).toStartWith("3000\t");
    expect((await mcp.call("recall", { words: "quota" })).text).toContain(id);
    expect((await mcp.call("compress", { content: LOG, exit_code: 1 })).text).toBe(text);
    expect((await mcp.call("compress", { content: LOG, passthrough: true })).text).toBe(LOG);
  });

  test("resources give the session, its outputs and the settings", async () => {
    const id = idIn((await mcp.call("compress", { content: LOG })).text);
    const read = async (uri) => (await mcp.client.readResource({ uri })).contents[0].text;
    expect((await mcp.client.listResources()).resources.map(({ uri }) => uri)).toContain(`tc://outputs/${id}`);
    expect(await read(`tc://outputs/${id}`)).toBe(LOG);
    expect(JSON.parse(await read("tc://session")).recentIds).toEqual([id]);
    expect(JSON.parse(await read("tc://settings"))).toMatchObject({ budget: 2000, "mcp.run": false });
    await expect(read("tc://outputs/00000000")).rejects.toThrow("00000000");
  });

  test("the file tools answer", async () => {
    const text = async (name, args) => (await mcp.call(name, args)).text;
    expect(await text("read", { path: "src/cart.py", range: "2-2" })).toBe("2\t    def total(self):\n");
    expect(await text("read", { path: "src/cart.py", outline: true })).toContain("def total(self)");
    expect(await text("read", { symbol: "Cart.total" })).toContain("return sum(self.prices)");
    expect(await text("map", {})).toContain("src/cart.py");
    expect(await text("grep", { pattern: "(?i)^CLASS" })).toBe("src/cart.py\n1\tclass Cart:\n");
    expect(await text("list_directory", {})).toBe("README.md\nfile-link@\nfolder-link@\nsrc/\n");
  });

  test("the file tools stay inside the roots", async () => {
    for (const path of [outside, "../project-private", "file-link", "folder-link", "folder-link/missing"]) {
      for (const [name, args] of [["read"], ["map"], ["list_directory"], ["grep", { pattern: "." }]]) {
        const refused = { isError: true, text: expect.stringContaining("outside the allowed folders") };
        expect(await mcp.call(name, { ...args, path })).toMatchObject(refused);
      }
    }
    expect((await mcp.call("grep", { pattern: "private" })).text).toStartWith("[no match");
  });

  test("bad arguments are named", async () => {
    const cases = [
      ["compress", {}, "content"],
      ["compress", { content: "x", budget: 0 }, "budget"],
      ["read", { path: "README.md", lines: "1-2" }, "lines"],
      ["read", { path: "missing.txt" }, "no such file"],
      ["show", { id: "00000000" }, "00000000"],
      ["grep", { pattern: "(" }, "missing closing )"],
    ];
    for (const [name, args, cause] of cases) {
      expect(await mcp.call(name, args)).toMatchObject({ isError: true, text: expect.stringContaining(cause) });
    }
  });

  test("changed roots take effect", async () => {
    roots[0] = join(outside, "..");
    if (revision < "2026") await mcp.client.sendRootsListChanged();
    expect((await mcp.call("read", { path: "notes.txt" })).text).toBe("1\tprivate words\n");
    expect((await mcp.call("read", { path: join(box.cwd, "README.md") })).isError).toBe(true);
  });
});

test("all schemas, run included, take under 800 tokens", async () => {
  await using mcp = await connect(sandbox(), { env: { TC_MCP_RUN: "1" } });
  const { tools } = await mcp.client.listTools();
  expect(tools).toHaveLength(10);
  expect(countTokens(JSON.stringify(tools))).toBeLessThan(800);
});

test("without roots the starting folder is the root, unless it is the home folder", async () => {
  const box = sandbox(FILES);
  await using inProject = await connect(box);
  expect((await inProject.call("read", { path: "README.md" })).text).toBe("1\t# Shop\n");
  await using atHome = await connect(box, { cwd: box.home });
  expect((await atHome.call("list_directory")).text).toContain("--root");
  expect((await atHome.call("compress", { content: "ok" })).text).toBe("ok");
  await using withoutAnswer = await connect(box, { capabilities: { roots: {} } });
  expect((await withoutAnswer.call("read", { path: "README.md" })).text).toBe("1\t# Shop\n");
});

test("--root wins over the client's roots", async () => {
  const box = sandbox(FILES);
  await using mcp = await connect(box, { args: ["--root", "src"], roots: [box.root] });
  expect((await mcp.call("list_directory")).text).toBe("cart.py\n");
  expect((await mcp.call("read", { path: "../README.md" })).isError).toBe(true);
  expect(box.tc(["mcp", "--root", "missing"]).stderr).toContain("not a folder");
});

test("optional tools are listed when the settings name them", async () => {
  const box = sandbox();
  const tools = '[mcp]\ntools = ["detect", "health", "list_outputs", "register_plugin"]\nallow = ["cat"]\n';
  box.write(join(box.home, ".config/tc/config.toml"), tools);
  await using mcp = await connect(box);
  expect(JSON.parse((await mcp.call("detect", { content: LOG })).text).reason).toBe("digested");
  expect(JSON.parse((await mcp.call("health")).text)).toMatchObject({ roots: [box.cwd], faults: [] });
  const id = idIn((await mcp.call("compress", { content: LOG })).text);
  expect((await mcp.call("list_outputs")).text).toContain(id);
  const register = (argv) => mcp.call("register_plugin", { name: "mine", argv, commands: ["deploy"] });
  expect((await register(["sh"])).text).toContain("not allowed");
  expect((await register(["cat"])).text).toContain("mine.toml");
  expect(box.tc(["mcp"], { env: { TC_MCP_TOOLS: "detcet" } }).stderr).toContain('"detcet"');
});

test("a changed filter applies to the next call", async () => {
  const box = sandbox();
  await using mcp = await connect(box);
  const digest = async () => (await mcp.call("compress", { content: LOG, command: "worker" })).text;
  for (const job of ["job 1234 ", "job 2345 "]) {
    expect(await digest()).not.toContain(job);
    const filter = `commands = ["worker"]\n[[rules]]\nmatch = "${job}"\naction = "summary"\n`;
    box.write(join(box.home, ".config/tc/filters/worker.toml"), filter);
    expect(await digest()).toContain(job);
  }
});

test("a reply too large for a client is cut at a line, and says so", async () => {
  await using mcp = await connect(sandbox());
  const id = idIn((await mcp.call("compress", { content: LOG.repeat(100) })).text);
  const lines = (await mcp.call("show", { id })).text.trimEnd().split("\n");
  expect(lines.at(-1)).toStartWith(`[cut after ${lines.length - 1} lines`);
});

test("requests piped in are answered although the input has ended", () => {
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "sh", version: "1" } };
  const messages = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "read", arguments: { path: "src/cart.py", outline: true } } },
  ].map((message) => JSON.stringify({ jsonrpc: "2.0", ...message }));
  const { stdout, status } = sandbox(FILES).tc(["mcp"], { input: ["not json", ...messages].join("\r\n") });
  expect(status).toBe(0);
  expect(JSON.parse(stdout.trim().split("\n").at(-1)).result.content[0].text).toContain("class Cart");
});
