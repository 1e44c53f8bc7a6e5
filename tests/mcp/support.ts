import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { startServer } from "../support/serve.ts";
import { TC } from "../support/tc.ts";

/** Every way to reach the server: both transports, before and since the stateless revision. */
export const ROUTES = ["stdio", "http"].flatMap((via) => ["2025-11-25", "2026-07-28"].map((rev) => [via, rev]));

/** A long log with one line that matters. */
export const LOG = Array.from({ length: 3000 }, (_, index) =>
  index === 1700 ? "ERROR worker: disk quota exceeded on /srv/data\n" : `INFO worker: handled job ${index} in 4 ms\n`,
).join("");

export const idIn = (digest) => digest.match(/ id=([0-9a-f]{8,})/)?.[1];

/** The command of a package that .ci/install-mcp.sh installs. */
export function installed(name) {
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
  const folder = process.env.TC_TEST_MCP ?? join(cache, "tokcut-test", "mcp");
  return [process.execPath, join(folder, "node_modules", "@modelcontextprotocol", name, "dist", "index.js")];
}

/** The official client, connected. `roots` is an array of folders that the test may change. */
export async function connect(box, options = {}) {
  const { via = "stdio", revision, args = [], argv = [TC, "mcp", ...args], env = {}, roots, prepare } = options;
  const client = new Client(
    { name: "tests", version: "1.0.0" },
    {
      capabilities: { ...options.capabilities, ...(roots && { roots: { listChanged: true } }) },
      versionNegotiation: { mode: revision === "2026-07-28" ? { pin: revision } : "legacy" },
    },
  );
  if (roots) {
    client.setRequestHandler("roots/list", () => ({ roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) }));
  }
  prepare?.(client);
  const server = via === "http" ? await startServer(box, args, env) : undefined;
  const [command, ...rest] = argv;
  const cwd = options.cwd ?? box.cwd;
  await client.connect(
    server
      ? new StreamableHTTPClientTransport(new URL("/mcp", server.url), {
          requestInit: { headers: { authorization: `Bearer ${server.token}` } },
        })
      : new StdioClientTransport({ command, args: rest, cwd, env: { ...box.env, ...env }, stderr: "ignore" }),
  );
  const close = async () => {
    await client.close();
    await server?.stop();
  };
  const call = async (name, args = {}, options = undefined) => {
    const result = await client.callTool({ name, arguments: args }, options);
    return { ...result, text: result.content[0]?.text };
  };
  const toolNames = async () => (await client.listTools()).tools.map(({ name }) => name);
  return { client, call, toolNames, close, [Symbol.asyncDispose]: close };
}

/** Waits for a condition. The test's own time limit ends the wait. */
export async function until(condition) {
  while (!condition()) await Bun.sleep(10);
}

/** The process id that a program writes to `path`. */
export async function pidFrom(path) {
  await until(() => existsSync(path) && readFileSync(path, "utf8").endsWith("\n"));
  return Number(readFileSync(path, "utf8"));
}

/** A dead process that nobody has collected counts as gone. */
export function isRunning(pid) {
  return /^\s*[^Z\s]/.test(Bun.spawnSync(["ps", "-o", "stat=", "-p", String(pid)]).stdout.toString());
}
