// Everything but the tool results passes untouched, in both directions.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import * as zlib from "node:zlib";
import { filesUnder } from "../support/outputs.ts";
import { sandbox } from "../support/tc.ts";
import { APIS, fakeUpstream, startGateway, step } from "./support.ts";

const BODY = JSON.stringify(APIS.responses.body([step("a")]));
const KEY = "the-users-own-key";
const post = (gateway, init = {}) => fetch(`${gateway.link}v1/responses`, { method: "POST", body: BODY, ...init });

/** Sends these very header lines, and resolves to the start of the answer. */
function rawRequest(link, lines) {
  const { port, host, pathname } = new URL(link);
  const socket = connect(Number(port), "127.0.0.1");
  socket.write([`GET ${pathname}v1/responses HTTP/1.1`, `Host: ${host}`, ...lines, "", ""].join("\r\n"));
  return new Promise((resolve) => socket.once("data", resolve)).then(String).finally(() => socket.destroy());
}

test("methods, paths, queries and headers reach the upstream, and keys stay nowhere", async () => {
  const box = sandbox();
  using upstream = fakeUpstream();
  await using gateway = await startGateway(box, { url: `${upstream.url}/base/` });
  const headers = { authorization: `Bearer ${KEY}`, "x-api-key": KEY, "anthropic-beta": "a,b" };
  for (const method of ["GET", "HEAD", "DELETE", "PUT", "POST"]) {
    const body = method.startsWith("P") ? BODY : undefined;
    await fetch(`${gateway.link}/v1/a%2Fb/responses?beta=true&key=${KEY}&x=%20`, { method, headers, body });
    const path = `/base/v1/a%2Fb/responses?beta=true&key=${KEY}&x=%20`;
    expect(upstream.requests.at(-1)).toMatchObject({ method, path, headers });
    expect(upstream.requests.at(-1).bytes.includes("lines in full")).toBe(method === "POST");
  }
  expect(upstream.requests[0].headers.host).toBe(new URL(upstream.url).host);
  await rawRequest(gateway.link, [
    "Connection: X-Hop",
    "X-Hop: 1",
    "TE: trailers",
    "Proxy-Authorization: p",
    "X-End: 1",
  ]);
  expect(Object.keys(upstream.requests.at(-1).headers).filter((name) => /^(?:x-|te|proxy)/.test(name))).toEqual([
    "x-end",
  ]);
  for (const file of filesUnder(box.root)) expect(readFileSync(file, "latin1")).not.toContain(KEY);
});

test.each([
  ["gzip", zlib.gzipSync, zlib.gunzipSync],
  ["deflate", zlib.deflateSync, zlib.inflateSync],
  ["br", zlib.brotliCompressSync, zlib.brotliDecompressSync],
  ["zstd", zlib.zstdCompressSync, zlib.zstdDecompressSync],
])("a %s body is digested, unless it is damaged or unpacks past the limit", async (encoding, encode, decode) => {
  using upstream = fakeUpstream();
  await using gateway = await startGateway(sandbox(), upstream, { args: ["--max-body", "1"] });
  const headers = { "content-encoding": encoding };
  const bodies = [encode(BODY), encode(BODY).subarray(0, 50), encode(BODY + " ".repeat(2 ** 20))];
  for (const body of bodies) await post(gateway, { body, headers });
  const [first, ...rest] = upstream.requests;
  expect(first.headers).toMatchObject(headers);
  expect(decode(first.bytes).toString()).toContain("lines in full");
  expect(rest.map(({ bytes }) => bytes)).toEqual(bodies.slice(1));
});

test("a body that is signed or in an unknown encoding goes as it is", async () => {
  using upstream = fakeUpstream();
  await using gateway = await startGateway(sandbox(), upstream);
  for (const name of ["content-digest", "content-encoding"]) await post(gateway, { headers: { [name]: "other" } });
  expect(upstream.requests.map(({ bytes }) => bytes.toString())).toEqual([BODY, BODY]);
});

test("errors and redirects come back as they are", async () => {
  using elsewhere = fakeUpstream();
  const packed = zlib.gzipSync('{"error":"slow down"}');
  const headers = { "content-encoding": "gzip", "retry-after": "7", "x-request-id": "theirs" };
  const answers = [new Response(packed, { status: 429, headers }), Response.redirect(elsewhere.url, 307)];
  using upstream = fakeUpstream(() => answers.shift());
  await using gateway = await startGateway(sandbox(), upstream);
  const refused = await post(gateway, { decompress: false });
  expect([refused.status, Buffer.from(await refused.bytes())]).toEqual([429, packed]);
  expect(refused.headers.toJSON()).toMatchObject(headers);
  expect((await post(gateway, { redirect: "manual" })).status).toBe(307);
  expect(elsewhere.requests).toEqual([]);
});

test("a stream arrives as it is sent, and a client that leaves stops it", async () => {
  const cancelled = Promise.withResolvers();
  let events = {};
  const start = (controller) => {
    events = controller;
    controller.enqueue("data: 1\n\n");
  };
  using upstream = fakeUpstream(() => new Response(new ReadableStream({ start, cancel: cancelled.resolve })));
  await using gateway = await startGateway(sandbox(), upstream);
  const leaving = new AbortController();
  const reader = (await post(gateway, { signal: leaving.signal })).body
    .pipeThrough(new TextDecoderStream())
    .getReader();
  expect((await reader.read()).value).toBe("data: 1\n\n");
  events.enqueue("data: 2\n\n");
  expect((await reader.read()).value).toBe("data: 2\n\n");
  leaving.abort();
  await cancelled.promise;
  expect((await gateway.fetch("/health")).status).toBe(200);
});

test("a stream that breaks off does not look complete, and no answer is a 502", async () => {
  const sockets = [];
  const server = createServer((socket) =>
    socket.once("data", () => {
      if (sockets.push(socket) > 1) return socket.destroy();
      socket.write("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nab\r\n");
    }),
  );
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  await using gateway = await startGateway(sandbox(), { url: `http://127.0.0.1:${server.address().port}` });
  const reader = (await fetch(`${gateway.link}models?key=${KEY}`)).body.getReader();
  await reader.read();
  sockets[0].destroy();
  expect(await reader.read().catch(() => "broken")).toBe("broken");

  const failed = await fetch(`${gateway.link}models?key=${KEY}`);
  server.close();
  expect([failed.status, (await failed.json()).error.message]).toEqual([
    502,
    expect.stringContaining("no answer from"),
  ]);
  expect(gateway.log()).not.toContain(KEY);
  expect(gateway.log().trim().split("\n").map(JSON.parse)).toHaveLength(2);
});

test("WebSockets and a wrong link are refused without asking the upstream", async () => {
  using upstream = fakeUpstream();
  await using gateway = await startGateway(sandbox(), upstream);
  expect(await rawRequest(gateway.link, ["Connection: Upgrade", "Upgrade: websocket"])).toStartWith("HTTP/1.1 426");
  expect((await fetch(`${gateway.url}/gateway/wrong/v1/models`)).status).toBe(403);
  expect(upstream.requests).toEqual([]);
});

test("a bad upstream is named, and not repeated", () => {
  for (const url of ["localhost", "ftp://localhost", `http://me:${KEY}@localhost`, `http://localhost/?key=${KEY}`]) {
    const { status, stderr } = sandbox().tc(["serve", "--port", "0", "--upstream", url]);
    expect([status, stderr.includes("--upstream takes"), stderr.includes(KEY)]).toEqual([2, true, false]);
  }
});
