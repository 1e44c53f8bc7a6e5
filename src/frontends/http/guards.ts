import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Env } from "./feature.ts";

type Guard = MiddlewareHandler<Env>;

const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/;
const MINUTE_MS = 60_000;

/** Hashing first makes the lengths equal, so that the time taken tells nothing about the secret. */
function matches(given: string, secret: string): boolean {
  const hash = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(hash(given), hash(secret));
}

/** Refuses a foreign name that was pointed at loopback, and any page but the server's own. */
export const localOnly: Guard = async (c, next) => {
  const host = c.req.header("host")?.toLowerCase() ?? "";
  if (!LOOPBACK_HOST.test(host)) return c.json({ error: "the Host header must be 127.0.0.1 or localhost" }, 403);
  const origin = c.req.header("origin")?.toLowerCase();
  if (origin !== undefined && origin !== `http://${host}`) {
    return c.json({ error: "requests from another origin are refused" }, 403);
  }
  return next();
};

export function requireToken(token: string): Guard {
  return async (c, next) => {
    const given = c.req.header("authorization")?.match(/^bearer +(\S+)$/i)?.[1] ?? "";
    if (matches(given, token)) return next();
    const error = "send the header `Authorization: Bearer TOKEN`; `tc serve token` prints the token";
    return c.json({ error }, 401, { "WWW-Authenticate": 'Bearer realm="tc"' });
  };
}

export function requireKey(key: string): Guard {
  return async (c, next) => {
    if (matches(c.req.param("key") ?? "", key)) return next();
    return c.json({ error: "this link's key is wrong; use the link that `tc serve` prints" }, 403);
  };
}

export function limitSize(maxSize: number): Guard {
  const error = `the request is larger than ${maxSize} bytes; --max-body raises the limit`;
  // The rest of the body is never read, so the connection cannot carry another request.
  return bodyLimit({ maxSize, onError: (c) => c.json({ error }, 413, { Connection: "close" }) });
}

/** A bucket that holds one minute's requests and refills evenly. */
export function limitRate(perMinute: number): Guard {
  let allowance = perMinute;
  let refilledAt = performance.now();
  return async (c, next) => {
    const now = performance.now();
    allowance = Math.min(perMinute, allowance + ((now - refilledAt) * perMinute) / MINUTE_MS);
    refilledAt = now;
    if (allowance < 1) {
      const seconds = Math.ceil(((1 - allowance) * 60) / perMinute);
      const error = `more than ${perMinute} requests a minute; --rate raises the limit`;
      return c.json({ error }, 429, { "Retry-After": String(seconds) });
    }
    allowance--;
    return next();
  };
}
