import { expect, test } from "bun:test";
import { createMcpHandler, McpServer, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import * as z from "zod";
import { sandbox, TC } from "../support/tc.ts";
import { connect, idIn, LOG, until } from "./support.ts";

const TOKEN = "made-up-token";
const AUTHORISED = ["--header", `Authorization: Bearer \${TOKEN}`];

function logServer(events) {
  const server = new McpServer({ name: "logs", version: "1.0.0" });
  const inputSchema = z.object({ region: z.string().meta({ "x-mcp-header": "Region" }) });
  server.registerTool("logs", { inputSchema }, () => ({ content: [{ type: "text", text: LOG }] }));
  server.registerTool("wait", {}, ({ mcpReq: { signal } }) => {
    events.push("waiting");
    signal.addEventListener("abort", () => events.push("cancelled"));
    return new Promise(() => {});
  });
  return server;
}

function serve(answer) {
  const requests = [];
  const fetch = (request) => {
    requests.push({ method: request.method, ...Object.fromEntries(request.headers) });
    return request.headers.get("authorization") === `Bearer ${TOKEN}`
      ? answer(request)
      : new Response("no", { status: 401 });
  };
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
  return { url: `${server.url}mcp`, requests, [Symbol.asyncDispose]: () => server.stop(true) };
}

/** The SDK's own server: with a session before revision 2026-07-28, and stateless from then on. */
async function remote(revision, events = []) {
  if (revision === "2026-07-28") return serve(createMcpHandler(() => logServer(events)).fetch);
  const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => "session-1" });
  await logServer(events).connect(transport);
  return serve((request) => transport.handleRequest(request));
}

const through = ({ url }, revision) =>
  connect(sandbox(), { argv: [TC, "mcp", "proxy", ...AUTHORISED, url], env: { TOKEN }, revision });

async function exchange(url, input, options = AUTHORISED) {
  const env = { ...sandbox().env, TOKEN };
  const proxy = Bun.spawn([TC, "mcp", "proxy", ...options, url], { env, stdin: Buffer.from(input), stderr: "pipe" });
  return { stdout: await proxy.stdout.text(), stderr: await proxy.stderr.text(), status: await proxy.exited };
}

const REVISIONS = ["2025-11-25", "2026-07-28"];
const CALL =
  '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":{"n":9007199254740993}}}\n';

test.each(REVISIONS)("a remote server's result is digested, and comes back (%s)", async (revision) => {
  await using server = await remote(revision);
  await using mcp = await through(server, revision);
  expect(await mcp.toolNames()).toEqual(["logs", "wait", "tc_show"]);
  const { text } = await mcp.call("logs", { region: "Zürich" });
  expect(text).toContain("disk quota exceeded");
  expect(text.length).toBeLessThan(LOG.length / 10);
  expect((await mcp.call("tc_show", { id: idIn(text) })).text).toBe(LOG);
  expect(server.requests.findLast(({ method }) => method === "POST")["mcp-protocol-version"]).toBe(revision);
});

test.each(REVISIONS)("a slow call holds up no other, and can be cancelled (%s)", async (revision) => {
  const [events, cancel] = [[], new AbortController()];
  await using server = await remote(revision, events);
  await using mcp = await through(server, revision);
  await mcp.toolNames();
  mcp.call("wait", {}, { signal: cancel.signal }).catch(() => {});
  await until(() => events.includes("waiting"));
  expect((await mcp.call("logs", { region: "eu" })).text).toContain("disk quota exceeded");
  cancel.abort();
  await until(() => events.includes("cancelled"));
});

test("the session ends with the client", async () => {
  await using server = await remote("2025-11-25");
  await (await through(server)).close();
  expect(server.requests.at(-1)).toMatchObject({ method: "DELETE", "mcp-session-id": "session-1" });
});

test.each(["application/json", "text/event-stream"])("long numbers stay exact both ways, in %s", async (type) => {
  await using server = serve(async (request) => {
    const answer = `{"jsonrpc":"2.0","id":1,"result":{"content":[],"structuredContent":${await request.text()}}}`;
    return new Response(type === "application/json" ? answer : `data: ${answer}\r\n\r\n`, {
      headers: { "content-type": type },
    });
  });
  expect((await exchange(server.url, CALL)).stdout).toContain('"arguments":{"n":9007199254740993}');
});

test("each way to fail answers the request, and names the cause", async () => {
  const errorOf = async (url, options = AUTHORISED) =>
    JSON.parse((await exchange(url, CALL, options)).stdout).error.message;
  const silent = serve(() => new Response(": nothing\n\n", { headers: { "content-type": "text/event-stream" } }));
  expect(await errorOf(silent.url)).toContain("no answer");
  expect(await errorOf(silent.url, [])).toMatch(/HTTP 401.*--header/);
  await silent[Symbol.asyncDispose]();
  expect(await errorOf(silent.url)).toMatch(/127\.0\.0\.1.*connect/i);
});

test("a redirect to another origin does not get the token", async () => {
  await using other = serve(() => new Response());
  await using server = serve(() => Response.redirect(other.url, 307));
  expect((await exchange(server.url, CALL)).stdout).toContain('"error"');
  expect(other.requests).toEqual([]);
});

test("a faulty header is refused, without its value", async () => {
  await using server = serve(() => new Response());
  const unset = await exchange(server.url, CALL, ["--header", `Key: \${MISSING}`]);
  expect(unset).toMatchObject({ status: 2, stderr: expect.stringContaining("MISSING") });
  const broken = await exchange(server.url, CALL, ["--header", "Key: secret\nOther: x"]);
  expect([broken.status, broken.stderr.includes("secret"), server.requests]).toEqual([2, false, []]);
});
