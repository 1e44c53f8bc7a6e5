/** The gateway's link stands for the upstream URL: whatever is asked below it is asked there. */
import { Hono } from "hono";
import { Gateway } from "../../../conversation/gateway/index.ts";
import { protocolOf } from "../../../conversation/protocols.ts";
import { UserError } from "../../../system/errors.ts";
import type { Env, FeatureFactory } from "../feature.ts";
import { withDecoded } from "./encodings.ts";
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

  async function bodyFor(request: Request, path: string): Promise<Buffer | undefined> {
    const { method, headers } = request;
    if (method === "GET" || method === "HEAD") return undefined;
    const original = Buffer.from(await request.arrayBuffer());
    const protocol = method === "POST" && !BODY_HASHES.some((name) => headers.has(name)) && protocolOf(path);
    if (!protocol) return original;
    const rewrite = (plain: Buffer): Promise<Buffer | undefined> => gateway.rewrite(protocol, plain);
    const changed = withDecoded(original, headers.get("content-encoding"), maxBodyBytes, rewrite);
    return (await changed.catch(() => undefined)) ?? original;
  }

  const routes = new Hono<Env>().all("*", async ({ req: { raw: request } }) => {
    // On this status, Codex turns to plain requests at once.
    if (/websocket/i.test(request.headers.get("upgrade") ?? "")) return refusal(426, "WebSockets are not carried");
    const { pathname, search } = new URL(request.url);
    const path = pathname.replace(LINK, "");
    const target = path ? `${base}/${path}` : base;
    return relay(request, target + search, await bodyFor(request, target));
  });
  return { linked: { name: "gateway", routes } };
};
