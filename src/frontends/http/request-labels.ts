// What metrics and traces say of a request. Each label has few values, whatever a caller sends.
import type { Context } from "hono";
import { routePath } from "hono/route";
import type { Env } from "./feature.ts";

export const DURATION_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];

const METHOD = /^(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)$/;

/** Call it once the request is answered. The route is a pattern, such as `/show/:id`, so it holds no id or key. */
export function requestLabels(c: Context<Env>): { method: string; route: string; status: number } {
  return { method: METHOD.test(c.req.method) ? c.req.method : "_OTHER", route: routePath(c), status: c.res.status };
}
