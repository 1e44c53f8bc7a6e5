import type { MiddlewareHandler } from "hono";
import { maskSecrets } from "../../store/secrets.ts";
import type { Env } from "./feature.ts";

const REQUEST_ID = "X-Request-Id";
const USABLE_ID = /^[\w.-]{1,64}$/;
/** Longer than a stored output's id: the token, a link's key, or most of a mistyped one. */
const KEY = /[0-9a-f]{24,}/gi;

function mask(text: string): string {
  return maskSecrets(text).replace(KEY, "[key]");
}

/** Gives each request an id and logs it as one line of JSON. Queries, headers and bodies are left out. */
export function logRequests(log: (line: string) => void): MiddlewareHandler<Env> {
  return async (c, next) => {
    const started = performance.now();
    const offered = c.req.header(REQUEST_ID) ?? "";
    const requestId = USABLE_ID.test(offered) ? offered : crypto.randomUUID();
    c.set("requestId", requestId);
    c.set("safePath", mask(c.req.path));
    await next();
    // A relayed response keeps its own id.
    if (!c.res.headers.has(REQUEST_ID)) c.header(REQUEST_ID, requestId);
    const { status } = c.res;
    const entry = {
      time: new Date().toISOString(),
      level: status >= 500 ? "error" : status >= 400 ? "warn" : "info",
      requestId: maskSecrets(requestId),
      method: c.req.method,
      path: c.get("safePath"),
      status,
      ms: Number((performance.now() - started).toFixed(2)),
      error: c.error && mask(c.error.message),
    };
    log(`${JSON.stringify(entry)}\n`);
  };
}
