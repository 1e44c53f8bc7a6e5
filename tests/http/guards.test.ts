import { afterAll, describe, expect, test } from "bun:test";
import { chmodSync, statSync } from "node:fs";
import { join } from "node:path";
import { Hono } from "hono";
import { createApp } from "../../src/frontends/http/index.ts";
import { linkKey } from "../../src/frontends/http/token.ts";
import { startServer } from "../support/serve.ts";
import { sandbox } from "../support/tc.ts";

const box = sandbox();
const server = await startServer(box, ["--max-body", "1"]);
afterAll(server.stop);

describe("the token", () => {
  test("is needed on every path", async () => {
    expect((await server.fetch("/health")).status).toBe(200);
    for (const path of ["/health", "/compress", "/mcp", "/show/00000000", "/nothing"]) {
      for (const authorization of ["", "Bearer wrong", `Bearer ${server.token}0`, server.token]) {
        expect((await server.fetch(path, { headers: { authorization } })).status).toBe(401);
      }
    }
  });

  test("is the owner's alone, and is refused once it is not", () => {
    const other = sandbox();
    const token = other.tc(["serve", "token"]).stdout;
    const path = join(other.home, ".local/share/tc/serve-token");
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(other.tc(["serve", "token"]).stdout).toBe(token);
    expect(token.trim()).not.toBe(server.token);
    chmodSync(path, 0o644);
    expect(other.tc(["serve", "--port", "0"]).stderr).toContain("open to other users");
  });
});

test("only loopback names and the server's own origin get in", async () => {
  const status = async (headers) => (await server.fetch("/health", { headers })).status;
  expect(server.url).toStartWith("http://127.0.0.1:");
  expect(await status({ host: "LOCALHOST:1234" })).toBe(200);
  expect(await status({ origin: server.url })).toBe(200);
  for (const host of ["site.example", "127.0.0.1.site.example"]) expect(await status({ host })).toBe(403);
  for (const origin of ["https://site.example", "null", "http://127.0.0.1:1"]) {
    expect(await status({ origin })).toBe(403);
  }
});

test("a body over the limit is refused, with or without a length", async () => {
  const large = "x".repeat(2 ** 20 + 1);
  const streamed = (async function* () {
    yield large;
  })();
  for (const body of [large, streamed]) {
    const response = await server.fetch("/compress", { method: "POST", body });
    expect(response.status).toBe(413);
    expect((await response.json()).error).toContain("--max-body");
  }
  expect((await server.fetch("/compress", { method: "POST", body: large.slice(1) })).status).toBe(200);
});

test("the rate is limited, and refused strangers do not use it up", async () => {
  await using slow = await startServer(box, ["--rate", "3"]);
  for (let count = 0; count < 5; count++) await fetch(`${slow.url}/health`);
  for (let count = 0; count < 3; count++) expect((await slow.fetch("/health")).status).toBe(200);
  const refused = await slow.fetch("/health");
  expect(refused.status).toBe(429);
  expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);
});

test("each request is logged as JSON under its id, without secrets", async () => {
  const secret = `ghp_${"aB3dE5gH7".repeat(4)}`;
  const response = await server.fetch(`/${server.token}/${secret}?password=hunter2`);
  await server.fetch("/health", { headers: { "x-request-id": "job-7" } });
  const entries = server.log().trim().split("\n").map(JSON.parse);
  expect(entries.at(-2)).toMatchObject({ requestId: response.headers.get("x-request-id"), status: 404, level: "warn" });
  expect(entries.at(-1)).toMatchObject({ requestId: "job-7", method: "GET", path: "/health", status: 200 });
  for (const hidden of [server.token, secret, "hunter2"]) expect(server.log() + server.banner).not.toContain(hidden);
});

test("a port in use is named, and a signal stops the server", async () => {
  const second = await startServer(box);
  expect(box.tc(["serve", "--port", new URL(second.url).port]).stderr).toContain("is in use");
  expect(await second.stop()).toBe(0);
});

test("a link's key opens its own feature and nothing else, and is never logged", async () => {
  const lines = [];
  const routes = new Hono()
    .get("/", (c) => c.text("page"))
    .post("/v1/echo", (c) => c.text(c.req.header("authorization")));
  const features = ["page", "relay"].map((name) => ({ linked: { name, routes } }));
  const options = { log: (line) => lines.push(line), maxBodyBytes: 100, requestsPerMinute: 100 };
  const app = createApp(features, server.token, options);
  const key = linkKey(server.token, "page");
  const ask = (path, init = {}) => app.request(path, { ...init, headers: { host: "localhost", ...init.headers } });

  expect(await (await ask(`/page/${key}/`)).text()).toBe("page");
  const echoed = await ask(`/page/${key}/v1/echo`, { method: "POST", headers: { authorization: "Bearer own" } });
  expect(await echoed.text()).toBe("Bearer own");
  expect((await ask(`/page/${key}/missing`)).status).toBe(404);
  expect((await ask(`/page/${key}/v1/echo`, { method: "POST", body: "x".repeat(101) })).status).toBe(413);
  for (const path of [`/relay/${key}/`, "/page/wrong/", "/page/wrong"]) expect((await ask(path)).status).toBe(403);
  expect((await ask("/health", { headers: { authorization: `Bearer ${key}` } })).status).toBe(401);
  expect(lines.join("")).not.toContain(key);
});
