/** The gateway's link stands for the upstream URL: whatever is asked below it is asked there. */
import { Hono } from "hono";
import { Gateway, type Rewritten } from "../../../conversation/gateway/index.ts";
import { protocolOf } from "../../../conversation/protocols.ts";
import { BOUND_ELSEWHERE } from "../../../conversation/thinking.ts";
import { UserError } from "../../../system/errors.ts";
import type { Env, FeatureFactory } from "../feature.ts";
import { decoded } from "./encodings.ts";
import { refusal, relay } from "./relay.ts";

const LINK = /^\/[^/]+\/[^/]+\/*/;
/** A change to the body would make these wrong. */
const BODY_HASHES = ["content-digest", "content-md5", "digest", "x-amz-content-sha256", "x-amz-date"];

/** The URL without a closing slash. An error does not repeat it, since it may hold a key. */
function baseOf(upstream: string): string {
  const url = URL.parse(upstream);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UserError("--upstream takes an http or https URL, such as https://api.openai.com/v1.");
  }
  if (url.username || url.password || url.search || url.hash) {
    throw new UserError("--upstream takes a URL with no user, query or fragment. Let the client send those.");
  }
  return url.origin + url.pathname.replace(/\/+$/, "");
}

export const gatewayFeature: FeatureFactory = ({ upstream, retrieval, maxBodyBytes }) => {
  if (retrieval && !(upstream && retrieval.includes("{id}"))) {
    throw new UserError("--retrieval needs --upstream, and a text with {id} in it.");
  }
  if (!upstream) return undefined;
  const base = baseOf(upstream);
  const gateway = new Gateway(retrieval);

  async function forward(request: Request, target: string, search: string): Promise<Response> {
    const { method, headers } = request;
    if (method === "GET" || method === "HEAD") return relay(request, target + search);
    const original = Buffer.from(await request.arrayBuffer());
    const protocol = method === "POST" && !BODY_HASHES.some((name) => headers.has(name)) && protocolOf(target);
    const body = protocol && decoded(original, headers, maxBodyBytes);
    if (!protocol || !body) return relay(request, target + search, original);

    const send = ({ bytes, beta }: Rewritten): Promise<Response> =>
      relay(request, target + search, bytes ? body.encode(bytes) : original, beta);
    const rewritten = await gateway.rewrite(protocol, body.plain).catch((): Rewritten => ({}));
    const answer = await send(rewritten);
    if (answer.status !== 400 || !rewritten.mend) return answer;
    const refused = await answer
      .clone()
      .arrayBuffer()
      .then(
        (bytes) => Buffer.from(bytes),
        () => Buffer.alloc(0),
      );
    const isForThinking = decoded(refused, answer.headers, maxBodyBytes)?.plain.includes(BOUND_ELSEWHERE);
    return isForThinking ? send(rewritten.mend()) : answer;
  }

  const routes = new Hono<Env>().all("*", async ({ req: { raw: request } }) => {
    // On this status, Codex turns to plain requests at once.
    if (/websocket/i.test(request.headers.get("upgrade") ?? "")) return refusal(426, "WebSockets are not carried");
    const { pathname, search } = new URL(request.url);
    const path = pathname.replace(LINK, "");
    const target = path ? `${base}/${path}` : base;
    return forward(request, target, search);
  });
  return { linked: { name: "gateway", routes } };
};
