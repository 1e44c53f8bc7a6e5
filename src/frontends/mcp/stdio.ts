import { Readable } from "node:stream";
import type { JSONRPCMessage, McpServerFactory } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { MAX_MESSAGE_BYTES, messageLines } from "./wire.ts";

/** How long calls may go on after the client has closed its side. */
const GRACE_MS = 5000;

/** Serves one client on the standard streams, until it closes them. */
export async function serveOnStdio(factory: McpServerFactory, onerror: (error: Error) => void): Promise<void> {
  // The SDK drops what is unanswered when its input ends, and copies its buffer for each chunk of a
  // message. So it gets a stream of whole messages that never ends.
  const input = new Readable({ objectMode: true, read() {} });
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize: 2 * MAX_MESSAGE_BYTES });
  const connection = serveStdio(factory, { transport, onerror });

  const unanswered = new Set<unknown>();
  const [receive, send] = [transport.onmessage, transport.send.bind(transport)];
  transport.onmessage = (message: JSONRPCMessage) => {
    if ("method" in message) {
      if ("id" in message && message.method !== "subscriptions/listen") unanswered.add(message.id);
      if (message.method === "notifications/cancelled") unanswered.delete(message.params?.requestId);
    }
    receive?.(message);
  };
  transport.send = async (message) => {
    await send(message);
    if (!("method" in message)) unanswered.delete(message.id);
  };

  for await (const line of messageLines(process.stdin)) input.push(line);
  // The last message may lack its line break.
  input.push(Buffer.from("\n"));
  const deadline = performance.now() + GRACE_MS;
  do await Bun.sleep(5);
  while (unanswered.size && performance.now() < deadline);
  await connection.close();
  await new Promise((flushed) => process.stdout.write("", flushed));
}
