import { afterAll, expect, test } from "bun:test";
import { LOG } from "../mcp/support.ts";
import { startServer } from "../support/serve.ts";
import { sandbox } from "../support/tc.ts";

const box = sandbox();
const server = await startServer(box);
afterAll(server.stop);

const JSON_TYPE = { "content-type": "application/json" };
const post = (body) => server.fetch("/compress", { method: "POST", headers: JSON_TYPE, body: JSON.stringify(body) });

test("POST /compress answers as tc pipe --json does, for JSON or a plain body", async () => {
  const piped = JSON.parse(box.tc(["pipe", "--json", "--exit-code", "1", "--budget", "500"], { input: LOG }).stdout);
  const plain = await server.fetch("/compress?exitCode=1&budget=500&query=", { method: "POST", body: LOG });
  expect(piped.compressed).toBe(true);
  expect(await (await post({ content: LOG, exitCode: 1, budget: 500, query: null })).json()).toEqual(piped);
  expect(await plain.json()).toEqual(piped);
});

test("the footer names the caller's own way back, which GET /show serves", async () => {
  const { content, id } = await (await post({ content: LOG, retrieval: "call fetch_output({id})" })).json();
  expect(content).toEndWith(`call fetch_output(${id})]\n`);
  expect(await (await server.fetch(`/show/${id}`)).text()).toBe(LOG);
  expect(await (await server.fetch(`/show/${id}?grep=quota&context=1`)).text()).toStartWith("1700\t");
});

test("bad input is named", async () => {
  const cases = [
    [post({}), "content"],
    [post({ content: "x", budget: "many" }), "budget"],
    [post({ content: "x", stage: "later" }), "stage"],
    [post({ content: "x", exit_code: 1 }), "exit_code"],
    [server.fetch("/compress", { method: "POST", headers: JSON_TYPE, body: "{" }), "not JSON"],
    [server.fetch("/show/00000000"), "00000000"],
    [server.fetch("/show/00000000?context=-1"), "context"],
  ];
  for (const [request, cause] of cases) {
    const response = await request;
    expect([response.status, (await response.json()).error]).toEqual([400, expect.stringContaining(cause)]);
  }
});

test("/mcp answers a lone request, and tells a client when its session is gone", async () => {
  const headers = { ...JSON_TYPE, accept: "application/json, text/event-stream" };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  const ask = (init) => server.fetch("/mcp", { method: "POST", headers, body, ...init });
  expect(await (await ask({})).text()).toContain('"name":"compress"');
  expect((await ask({ headers: { ...headers, "mcp-session-id": "gone" } })).status).toBe(404);
  expect((await (await ask({ body: "{" })).json()).error.code).toBe(-32700);
});

test("past 256 sessions, /mcp closes the one unused for longest", async () => {
  const send = async (message, session = undefined) => {
    const headers = { ...JSON_TYPE, accept: "application/json, text/event-stream", ...session };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, ...message });
    const response = await server.fetch("/mcp", { method: "POST", headers, body });
    await response.text();
    return response;
  };
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "tests", version: "1" } };
  const open = async () => ({
    "mcp-session-id": (await send({ method: "initialize", params })).headers.get("mcp-session-id"),
  });
  const ping = async (session) => (await send({ method: "ping" }, session)).status;
  const [used, idle] = [await open(), await open()];
  await ping(used);
  for (let count = 0; count < 255; count++) await open();
  expect([await ping(used), await ping(idle)]).toEqual([200, 404]);
});
