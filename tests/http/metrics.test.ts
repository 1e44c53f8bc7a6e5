import { expect, setDefaultTimeout, test } from "bun:test";
import { homedir } from "node:os";
import { join } from "node:path";
import { connect } from "../mcp/support.ts";
import { checkOutput, pipeThrough, statsIn } from "../support/ledger.ts";
import { startServer } from "../support/serve.ts";
import { sandbox } from "../support/tc.ts";

setDefaultTimeout(60_000);

const CACHE = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
const PROMTOOL = join(process.env.TC_TEST_PROMTOOL ?? join(CACHE, "tokcut-test", "promtool"), "promtool");

const samplesIn = (text) =>
  Object.fromEntries([...text.matchAll(/^(tc_.*) (\S+)$/gm)].map(([, key, value]) => [key, Number(value)]));

function usedBox() {
  const box = sandbox();
  const { id } = pipeThrough(box, checkOutput(500), "./check", ["--session", "one"]);
  box.tc(["show", id, "1-5"]);
  return { ...box, id };
}

/** Takes OTLP over HTTP. Protobuf holds names and values as plain text. */
function collector() {
  const received = { "/v1/traces": "", "/v1/metrics": "" };
  async function fetch(request) {
    received[new URL(request.url).pathname] += Buffer.from(await request.bytes()).toString("latin1");
    return new Response("");
  }
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
  return { url: server.url.origin, received, [Symbol.dispose]: () => server.stop(true) };
}

test("tc metrics has the figures of tc stats", () => {
  const box = usedBox();
  const { saved, p95Ms } = statsIn(box).total;
  const samples = samplesIn(box.tc(["metrics"]).stdout);
  expect(samples).toMatchObject({
    'tc_outputs{format="generic"}': 1,
    'tc_saved_tokens{format="generic"}': saved,
    'tc_fetch_backs{format="generic"}': 1,
    'tc_digest_duration_seconds{percentile="95"}': p95Ms / 1000,
    tc_fidelity_ratio: 1,
    tc_stored_outputs: 1,
    tc_active_sessions: 1,
    tc_plugin_errors: 0,
  });
  expect(samples.tc_stored_bytes).toBeGreaterThan(100);
  expect(samplesIn(sandbox().tc(["metrics"]).stdout)).not.toHaveProperty("tc_fidelity_ratio");
});

test("plugin errors and killed processes are counted", async () => {
  const box = sandbox();
  for (const [name, script] of [
    ["broken", "exit 1"],
    ["slow", "sleep 60"],
  ]) {
    box.write(name, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    expect(box.tc(["plugins", "add", name, `./${name}`, "--timeout-ms", "1000"]).stderr).toBe("");
    pipeThrough(box, checkOutput(500), name);
  }
  box.write(join(box.home, ".config/tc/config.toml"), '[mcp]\nrun = true\nallow = ["sleep"]\ntimeout_seconds = 1\n');
  await using mcp = await connect(box);
  await mcp.call("run", { argv: ["sleep", "60"] });
  expect(samplesIn(box.tc(["metrics"]).stdout)).toMatchObject({
    tc_plugin_errors: 2,
    'tc_killed_processes{kind="plugins"}': 1,
    'tc_killed_processes{kind="commands"}': 1,
  });
});

test("/metrics needs the token, and counts requests by route with no id or key", async () => {
  const box = usedBox();
  await using server = await startServer(box);
  expect((await fetch(`${server.url}/metrics`)).status).toBe(401);
  for (const path of [`/show/${box.id}`, `/show/${box.id}?range=1`, "/unheard-of"]) await server.fetch(path);
  await fetch(server.links.dashboard);
  const text = await (await server.fetch("/metrics")).text();
  expect(samplesIn(text)).toMatchObject({
    'tc_http_requests_total{method="GET",route="/show/:id",status="200"}': 2,
    'tc_http_requests_total{method="GET",route="/*",status="401"}': 1,
    'tc_http_request_duration_seconds_count{route="/show/:id"}': 2,
    'tc_fetch_backs{format="generic"}': 3,
  });
  for (const word of [box.id, "unheard-of", server.links.dashboard.split("/").at(-2)]) expect(text).not.toContain(word);
});

test.if(process.env.TC_TEST_ALL === "1")("promtool accepts the metrics", async () => {
  const box = usedBox();
  await using server = await startServer(box);
  await server.fetch("/health");
  const texts = [
    await (await server.fetch("/metrics")).text(),
    ...[box, sandbox()].map((one) => one.tc(["metrics"]).stdout),
  ];
  for (const input of texts) {
    expect(input).toContain("tc_stored_outputs");
    expect(box.exec([PROMTOOL, "check", "metrics"], { input })).toMatchObject({ status: 0, stdout: "", stderr: "" });
  }
});

test("traces and metrics go to the OTLP endpoint, with no key, command or output", async () => {
  using otlp = collector();
  const server = await startServer(usedBox(), [], {
    OTEL_EXPORTER_OTLP_ENDPOINT: otlp.url,
    OTEL_SERVICE_NAME: "tc-on-laptop",
  });
  const trace = "0af7651916cd43dd8448eb211c80319c";
  const headers = { traceparent: `00-${trace}-b7ad6b7169203331-01`, "x-request-id": "job-7" };
  await server.fetch("/compress?command=private-command", { method: "POST", body: checkOutput(500), headers });
  await fetch(server.links.dashboard);
  await server.stop();

  const { "/v1/traces": traces, "/v1/metrics": metrics } = otlp.received;
  for (const part of ["POST /compress", "job-7", "tc-on-laptop", Buffer.from(trace, "hex").toString("latin1")])
    expect(traces).toContain(part);
  for (const part of ["http.server.request.duration", "tc_saved_tokens", "tc_fidelity_ratio"])
    expect(metrics).toContain(part);
  for (const part of [server.token, server.links.dashboard.split("/").at(-2), "private-command", "catalogue"])
    expect(traces + metrics).not.toContain(part);
});

test("nothing is sent without that variable, or with the SDK disabled", async () => {
  using otlp = collector();
  const others = {
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${otlp.url}/v1/traces`,
    OTEL_EXPORTER_OTLP_METRICS_ENDPOINT: `${otlp.url}/v1/metrics`,
  };
  for (const env of [others, { OTEL_EXPORTER_OTLP_ENDPOINT: otlp.url, OTEL_SDK_DISABLED: "true" }]) {
    await using server = await startServer(sandbox(), [], env);
    await server.fetch("/health");
  }
  expect(otlp.received).toEqual({ "/v1/traces": "", "/v1/metrics": "" });
});

test("a collector that refuses is logged and harms no request, and an endpoint that is no URL is an error", async () => {
  using refusing = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("", { status: 400 }) });
  const box = sandbox();
  const server = await startServer(box, [], { OTEL_EXPORTER_OTLP_ENDPOINT: refusing.url.origin });
  expect((await server.fetch("/health")).status).toBe(200);
  expect(await server.stop()).toBe(0);
  expect(server.log()).toContain("OTLP export failed");
  const { status, stderr } = box.tc(["serve", "--port", "0"], { env: { OTEL_EXPORTER_OTLP_ENDPOINT: "not a url" } });
  expect([status, stderr]).toEqual([2, expect.stringContaining("must be a URL")]);
});
