/**
 * MCP over Streamable HTTP at `/mcp`. The SDK's handler serves each request alone. Revisions before
 * 2026-07-28 need a session to ask for roots and to cancel a call, so their clients get one.
 */
import {
  createMcpHandler,
  isInitializeRequest,
  WebStandardStreamableHTTPServerTransport as SessionTransport,
} from "@modelcontextprotocol/server";
import { Hono } from "hono";
import { mcpServerFactory } from "../../mcp/index.ts";
import type { Env, Feature, ServeOptions } from "../feature.ts";

/** Few clients end their sessions, so past this many the one unused for longest is closed. */
const MAX_SESSIONS = 256;
const UNKNOWN_SESSION = { jsonrpc: "2.0", id: null, error: { code: -32001, message: "Session not found" } };

export function mcpFeature({ roots, maxBodyBytes: maxRequestBodySize }: ServeOptions): Feature {
  const factory = mcpServerFactory(roots);
  const sessionless = createMcpHandler(factory, { maxRequestBodySize });
  const sessions = new Map<string, SessionTransport>();

  function markUsed(id: string, transport: SessionTransport): void {
    sessions.delete(id);
    sessions.set(id, transport);
    if (sessions.size > MAX_SESSIONS) void sessions.values().next().value?.close();
  }

  async function openSession(): Promise<SessionTransport> {
    const transport: SessionTransport = new SessionTransport({
      maxRequestBodySize,
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => markUsed(id, transport),
    });
    transport.onclose = () => sessions.delete(transport.sessionId ?? "");
    await factory({ era: "legacy" }).connect(transport);
    return transport;
  }

  const routes = new Hono<Env>().all("/mcp", async (c) => {
    const id = c.req.header("mcp-session-id");
    if (id !== undefined) {
      const transport = sessions.get(id);
      if (!transport) return c.json(UNKNOWN_SESSION, 404);
      markUsed(id, transport);
      return transport.handleRequest(c.req.raw);
    }
    // The SDK words the answer to a body that is not JSON, so it must still be able to read it.
    const parsedBody: unknown = await c.req.raw
      .clone()
      .json()
      .catch(() => undefined);
    if (isInitializeRequest(parsedBody)) return (await openSession()).handleRequest(c.req.raw, { parsedBody });
    return sessionless.fetch(c.req.raw, { parsedBody });
  });

  return {
    routes,
    async close() {
      await Promise.all([sessionless.close(), ...[...sessions.values()].map((transport) => transport.close())]);
    },
  };
}
