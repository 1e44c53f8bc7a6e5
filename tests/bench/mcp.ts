// What the MCP server costs: tokens for its schemas, and the time of a warm compress of 10 KB beside a bare round trip.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { connect, installed, ROUTES } from "../mcp/support.ts";
import { FIXTURES, sandbox, TC } from "../support/tc.ts";
import { quantile } from "./measure.ts";

const SIZE = 10_000;
const [WARM_ROUNDS, ROUNDS] = [3, 5];

const folder = join(FIXTURES, "tools");
// Both ends of each real capture that is long enough, since a tool's summary is at its end.
const inputs = readdirSync(folder)
  .filter((name) => name.endsWith(".txt"))
  .map((name) => readFileSync(join(folder, name), "utf8"))
  .filter((text) => text.length >= SIZE)
  .map((text) => (text.slice(0, SIZE / 2) + text.slice(-SIZE / 2)).toWellFormed());

async function timed(call) {
  const started = performance.now();
  await call();
  return performance.now() - started;
}

const rows = [];
for (const [via, revision] of ROUTES) {
  const box = sandbox();
  const mcp = await connect(box, { via, revision, env: { TC_MCP_RUN: "1" } });
  const [digests, bare] = [[], []];
  for (let round = -WARM_ROUNDS; round < ROUNDS; round++) {
    for (const input of inputs) {
      // A new text each time, so that each call stores its original.
      const content = `run ${round}\n${input}`;
      const digest = await timed(() => mcp.call("compress", { content }));
      const trip = await timed(() => mcp.client.readResource({ uri: "tc://session" }));
      if (round < 0) continue;
      digests.push(digest);
      bare.push(trip);
    }
  }
  rows.push({
    route: `${via} ${revision}`,
    "schema tokens": countTokens(JSON.stringify((await mcp.client.listTools()).tools)),
    "median ms": quantile(digests, 0.5),
    "p90 ms": quantile(digests, 0.9),
    "bare round trip ms": quantile(bare, 0.5),
  });
  await mcp.close();
  rmSync(box.root, { recursive: true });
}
console.log(`${inputs.length} captures, ${ROUNDS} rounds, timed in the official client`);
console.table(rows);

if (process.env.TC_TEST_ALL === "1") {
  const box = sandbox();
  const sizes = {};
  for (const name of ["server-filesystem", "server-everything"]) {
    const server = [...installed(name), ...(name === "server-filesystem" ? [box.cwd] : [])];
    sizes[name] = {};
    for (const style of ["direct", "short", "brief"]) {
      const argv = style === "direct" ? server : [TC, "mcp", "proxy", "--descriptions", style, "--", ...server];
      await using mcp = await connect(box, { argv });
      sizes[name][style] = countTokens(JSON.stringify((await mcp.client.listTools()).tools));
    }
  }
  rmSync(box.root, { recursive: true });
  console.log("Tokens in the tool list, with the proxy's own tools");
  console.table(sizes);
}
