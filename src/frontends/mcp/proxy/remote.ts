// A server on Streamable HTTP. The SDK's transport keeps the session, resumes streams and follows safe redirects.
import { Readable } from "node:stream";
import {
  type JSONRPCMessage,
  PROTOCOL_VERSION_META_KEY,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { messageOf } from "../../../system/errors.ts";
import { isObject, type Json, lineOf, membersOf, parseExactly } from "../wire.ts";
import { fetchKeepingNumbers, restoreNumbers } from "./exact-numbers.ts";
import { ParameterHeaders } from "./headers.ts";
import type { Upstream } from "./upstream.ts";

const INTERNAL_ERROR = -32603;
const GOODBYE_MS = 1000;
const MAX_REASON_CHARS = 500;

interface OpenRequest {
  message: Json;
  cancel: AbortController;
}

function reasonOf(error: unknown): string {
  const text = messageOf(error).slice(0, MAX_REASON_CHARS);
  if (!(error instanceof SdkHttpError)) return text;
  const advice = error.status === 401 ? " tc does not sign in with OAuth: pass a token with --header." : "";
  return `HTTP ${error.status}.${advice} ${text}`;
}

/** From revision 2026-07-28 on, each request names its revision, and there is no session. */
const isStateless = ({ params }: Json): boolean => PROTOCOL_VERSION_META_KEY in membersOf(membersOf(params)._meta);

export class RemoteServer implements Upstream {
  private readonly stopped = Promise.withResolvers<number>();
  readonly exited = this.stopped.promise;
  private readonly transport: StreamableHTTPClientTransport;
  private readonly inbox = new Readable({ objectMode: true, read() {} });
  private readonly parameterHeaders = new ParameterHeaders();
  /** The unanswered requests, by their id as JSON. */
  private readonly open = new Map<string, OpenRequest>();
  private handshake?: PromiseWithResolvers<void>;
  private hasEnded = false;
  private stopping?: Promise<void>;

  constructor(
    private readonly url: URL,
    headers: Headers,
  ) {
    this.transport = new StreamableHTTPClientTransport(url, { requestInit: { headers }, fetch: fetchKeepingNumbers });
    this.transport.onmessage = (message) => this.receive(Buffer.from(restoreNumbers(lineOf(message))));
    this.transport.start();
  }

  messages(): AsyncIterable<Buffer> {
    return this.inbox;
  }

  async send(line: Buffer | string): Promise<void> {
    for (const message of [parseExactly(Buffer.from(line))].flat().filter(isObject)) {
      if (message.id === undefined || message.method === undefined) await this.notify(message);
      else await this.request(message);
    }
  }

  end(): void {
    this.hasEnded = true;
    if (!this.open.size) this.stop();
  }

  stop(): void {
    const goodbye = (): Promise<unknown> => this.transport.terminateSession().catch(() => {});
    this.stopping ??= Promise.race([goodbye(), Bun.sleep(GOODBYE_MS)]).then(async () => {
      await this.transport.close();
      this.inbox.push(null);
      this.stopped.resolve(0);
    });
  }

  /** Requests run side by side, except that all wait for `initialize`, whose answer names the session. */
  private async request(message: Json): Promise<void> {
    const [key, cancel] = [JSON.stringify(message.id), new AbortController()];
    this.open.set(key, { message, cancel });
    if (message.method === "initialize") this.handshake = Promise.withResolvers();
    const fail = (reason: string): void => {
      const error = { code: INTERNAL_ERROR, message: `tc mcp proxy: ${this.url.host}: ${reason}` };
      if (this.open.has(key)) this.receive(Buffer.from(lineOf({ jsonrpc: "2.0", id: message.id, error })));
    };
    this.transport
      .send(message as JSONRPCMessage, {
        requestSignal: cancel.signal,
        headers: isStateless(message) ? this.parameterHeaders.of(message) : undefined,
        onRequestStreamEnd: () => fail("the connection ended with no answer"),
      })
      .catch((error) => fail(reasonOf(error)));
    await this.handshake?.promise;
  }

  /** A notification or an answer, which gets no answer even if it cannot be delivered. */
  private async notify(message: Json): Promise<void> {
    const key = message.method === "notifications/cancelled" ? JSON.stringify(membersOf(message.params).requestId) : "";
    const cancelled = this.open.get(key);
    this.open.delete(key);
    // With no session to send the notice to, closing the request's stream is what cancels it.
    if (cancelled && isStateless(cancelled.message)) return cancelled.cancel.abort();
    const report = (error: unknown): void => console.error(`tc: ${this.url.host}: ${reasonOf(error)}`);
    await this.transport.send(message as JSONRPCMessage).catch(report);
  }

  private receive(line: Buffer): void {
    this.inbox.push(line);
    const { id, method, result } = membersOf(parseExactly(line));
    if (method !== undefined) return;
    const asked = this.open.get(JSON.stringify(id))?.message.method;
    this.open.delete(JSON.stringify(id));
    const { protocolVersion, tools } = membersOf(result);
    if (asked === "tools/list") this.parameterHeaders.learn(tools);
    if (asked === "initialize") {
      if (typeof protocolVersion === "string") this.transport.setProtocolVersion(protocolVersion);
      this.handshake?.resolve();
    }
    if (this.hasEnded) this.end();
  }
}
