/**
 * Stands between an MCP client on stdio and another server. Every message is relayed as the bytes it
 * came in, except the few that `Interceptor` rewrites: tool lists and tools' text results.
 */
import type { Writable } from "node:stream";
import { messageLines } from "../wire.ts";
import { Interceptor, type ProxyOptions } from "./interceptor.ts";
import type { Upstream } from "./upstream.ts";

/** How long the server has to end by itself once the client has closed its side. */
const GRACE_MS = { idle: 1000, answering: 30_000 };

/** Resolves once the data is written or its reader has gone, which holds a fast sender back. */
function send(stream: Writable, data: string | Uint8Array): Promise<unknown> {
  return new Promise((resolve) => stream.write(data, resolve));
}

/** Relays until either side ends or `stopped` resolves, and returns the server's exit status. */
export async function proxy(
  server: Upstream,
  options: ProxyOptions,
  stopped: Promise<NodeJS.Signals>,
): Promise<number> {
  const interceptor = new Interceptor(options, (answer) => send(process.stdout, answer));
  stopped.then((signal) => server.stop(signal));
  process.stdout.on("error", () => server.stop());

  async function relayRequests(): Promise<number> {
    for await (const line of messageLines(process.stdin)) {
      const forwarded = await interceptor.fromClient(line);
      if (forwarded) await server.send(forwarded);
    }
    server.end();
    setTimeout(() => server.stop(), interceptor.awaitsAnswers ? GRACE_MS.answering : GRACE_MS.idle);
    return new Promise(() => {});
  }

  async function relayAnswers(): Promise<number> {
    for await (const line of server.messages()) await send(process.stdout, await interceptor.fromServer(line));
    // A server that has closed its output can do nothing more for the client.
    setTimeout(() => server.stop(), GRACE_MS.idle);
    return server.exited;
  }

  try {
    return await Promise.race([relayRequests(), relayAnswers()]);
  } catch (error) {
    server.stop();
    await server.exited;
    throw error;
  }
}
