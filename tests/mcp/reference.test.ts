// Against the protocol's own conformance suite and reference servers, from .ci/install-mcp.sh.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { join } from "node:path";
import { startServer } from "../support/serve.ts";
import { sandbox, TC } from "../support/tc.ts";
import { connect, idIn, installed, LOG } from "./support.ts";

const all = describe.if(process.env.TC_TEST_ALL === "1");

all("the conformance suite", () => {
  // The others call fixed tools, prompts and resources of the suite's own sample server, or features that tc lacks.
  const SCENARIOS = [
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "server-sse-multiple-streams",
    "dns-rebinding-protection",
  ];
  const box = sandbox();
  let server: Awaited<ReturnType<typeof startServer>>;
  let relay: Bun.Server;
  beforeAll(async () => {
    server = await startServer(box);
    // The suite cannot send a token, so this adds one and keeps every other header, Host included.
    relay = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: async (request) =>
        server.fetch("/mcp", {
          method: request.method,
          headers: Object.fromEntries(request.headers),
          body: request.body && (await request.bytes()),
          signal: request.signal,
        }),
    });
  });
  afterAll(async () => {
    await relay.stop(true);
    await server.stop();
  });

  test.each(SCENARIOS)("%s", async (scenario) => {
    const argv = [...installed("conformance"), "server", "--url", `${relay.url}mcp`, "--scenario", scenario];
    const suite = Bun.spawn(argv, { cwd: box.cwd, env: box.env });
    expect(await suite.stdout.text()).toMatch(/Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
    expect(await suite.exited).toBe(0);
  });
});

const proxied = (argv) => [TC, "mcp", "proxy", "--", ...argv];

all("the proxy", () => {
  test("with the filesystem server", async () => {
    const source = Array.from({ length: 200 }, (_, index) => `export const limit${index} = ${index};\n`).join("");
    const box = sandbox({ "job.log": LOG, "limits.ts": source });
    // It gets its folders by asking the client for roots.
    const argv = installed("server-filesystem");
    await using direct = await connect(box, { argv, roots: [box.cwd] });
    await using mcp = await connect(box, { argv: proxied(argv), roots: [box.cwd] });

    const [before, after] = [(await direct.client.listTools()).tools, (await mcp.client.listTools()).tools];
    const withoutDescription = ({ description, ...rest }) => rest;
    expect(after.slice(0, -2).map(withoutDescription)).toEqual(before.map(withoutDescription));
    expect(after[1].description.length).toBeLessThan(before[1].description.length);
    expect((await mcp.call("tc_help", { name: before[1].name })).text).toBe(before[1].description);

    while (!(await mcp.call("list_allowed_directories")).text.includes(box.cwd)) await Bun.sleep(20);
    const read = (client, name) => client.call("read_text_file", { path: join(box.cwd, name) });
    expect((await read(mcp, "limits.ts")).text).toBe(source);
    expect(await read(mcp, "missing")).toEqual(await read(direct, "missing"));
    const { text, structuredContent } = await read(mcp, "job.log");
    expect(text).toContain("disk quota exceeded");
    expect(structuredContent).toEqual({ content: LOG });
    expect((await mcp.call("tc_show", { id: idIn(text) })).text).toBe(LOG);
  });

  test("with the everything server", async () => {
    const box = sandbox();
    const sample = { model: "none", role: "assistant", content: { type: "text", text: "a sampled answer" } };
    const options = {
      capabilities: { sampling: {}, elicitation: {} },
      prepare(client) {
        client.setRequestHandler("sampling/createMessage", () => sample);
        client.setRequestHandler("elicitation/create", () => ({ action: "decline" }));
      },
    };
    const argv = installed("server-everything");
    await using direct = await connect(box, { ...options, argv });
    await using mcp = await connect(box, { ...options, argv: proxied(argv) });

    const unchanged = [
      ({ client }) => client.getServerCapabilities(),
      ({ client }) => client.listPrompts(),
      ({ client }) => client.listResources(),
      ({ client }) => client.getPrompt({ name: "simple-prompt" }),
      ({ call }) => call("get-tiny-image"),
      ({ call }) => call("get-structured-content", { location: "Chicago" }),
      ({ call }) => call("get-sum", { a: "one" }),
      ({ call }) => call("trigger-elicitation-request"),
    ];
    for (const ask of unchanged) expect(await ask(mcp)).toEqual(await ask(direct));
    expect((await mcp.call("trigger-sampling-request", { prompt: "hi" })).text).toContain("a sampled answer");

    const steps = [];
    const onprogress = ({ progress }) => steps.push(progress);
    await mcp.call("trigger-long-running-operation", { duration: 0.3, steps: 3 }, { onprogress });
    expect(steps.slice(0, 2)).toEqual([1, 2]);
    const { text } = await mcp.call("echo", { message: LOG });
    expect((await mcp.call("tc_show", { id: idIn(text) })).text).toBe(`Echo: ${LOG}`);
  });
});
