// What the gateway adds to a 1 MB request whose results it has seen, beside the same request sent directly.
// Run with `bun tests/bench/gateway.ts` after `bun run build`. The two are interleaved.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { APIS, step } from "../gateway/support.ts";
import { startServer } from "../support/serve.ts";
import { FIXTURES, sandbox } from "../support/tc.ts";
import { quantile } from "./measure.ts";

const SIZE = 1_000_000;
const [WARM_ROUNDS, ROUNDS] = [30, 300];
const TARGET_MS = 5;
/** About what Codex leaves of an output. */
const LONGEST = 40_000;

const folder = join(FIXTURES, "tools");
const captures = readdirSync(folder)
  .filter((name) => name.endsWith(".txt"))
  .sort()
  .map((name) => readFileSync(join(folder, name), "utf8").slice(-LONGEST).toWellFormed());

const box = sandbox();
const upstream = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: async (request) => new Response(String((await request.arrayBuffer()).byteLength)),
});
const gateway = await startServer(box, ["--upstream", upstream.url.origin]);

async function post(url, body) {
  const started = performance.now();
  const received = Number(await (await fetch(url, { method: "POST", body })).text());
  return { received, ms: performance.now() - started };
}

const rows = [];
const CASES = [
  ...Object.keys(APIS).map((name) => [name, name, captures]),
  ["responses, short results", "responses", captures.map((text) => text.slice(-900).toWellFormed())],
];
for (const [title, name, outputs] of CASES) {
  const api = APIS[name];
  const [direct, through] = [upstream.url.href, gateway.links.gateway].map((base) => base + api.path);
  // The conversation grows by one result a request, as a real one does.
  const steps = [];
  let [body, received] = [Buffer.alloc(0), 0];
  while (body.length < SIZE) {
    steps.push(step(`${title} ${steps.length}`, outputs[steps.length % outputs.length]));
    body = Buffer.from(JSON.stringify(api.body(steps)));
    ({ received } = await post(through, body));
  }
  const [directly, added] = [[], []];
  for (let round = -WARM_ROUNDS; round < ROUNDS; round++) {
    const [bare, relayed] = [await post(direct, body), await post(through, body)];
    if (round < 0) continue;
    directly.push(bare.ms);
    added.push(relayed.ms - bare.ms);
  }
  rows.push({
    request: title,
    results: steps.length,
    "KB in": Math.round(body.length / 1000),
    "KB out": Math.round(received / 1000),
    "direct ms": quantile(directly, 0.5),
    "added ms": quantile(added, 0.5),
    "added ms, p90": quantile(added, 0.9),
  });
}
await gateway.stop();
upstream.stop(true);
rmSync(box.root, { recursive: true });
console.log(`Medians of ${ROUNDS} pairs. The target is to add under ${TARGET_MS} ms.`);
console.table(rows);
