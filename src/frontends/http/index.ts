/**
 * The HTTP front end: one hono app on loopback. This file puts the guards in order and mounts each
 * `Feature` behind them. A feature is a folder here and a line in features.ts.
 */
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { codeOf, UserError } from "../../system/errors.ts";
import type { Env, Feature, ServeOptions } from "./feature.ts";
import { FEATURES } from "./features.ts";
import { limitRate, limitSize, localOnly, requireKey, requireToken } from "./guards.ts";
import { logRequests } from "./log.ts";
import { linkKey, linkTo, serveToken } from "./token.ts";

export interface RunningServer {
  url: string;
  /** The address of each linked feature, key included, by name. */
  links: Record<string, string>;
  close(): Promise<void>;
}

export function createApp(features: readonly Feature[], token: string, options: ServeOptions): Hono<Env> {
  const app = new Hono<Env>();
  // These come after the credentials, so that a stranger cannot use up the owner's allowance.
  const limits = [limitRate(options.requestsPerMinute), limitSize(options.maxBodyBytes)];

  app.use(logRequests(options.log));
  for (const { observe } of features) if (observe) app.use(observe);
  app.use(localOnly);
  for (const { open } of features) if (open) app.route("/", open);
  for (const { name, routes } of features.flatMap((feature) => feature.linked ?? [])) {
    const base = `/${name}/:key`;
    app.use(`${base}/*`, requireKey(linkKey(token, name)), ...limits);
    // Pages are opened with a closing slash, so that their relative links keep the key.
    app.route(`${base}/`, routes).all(`${base}/*`, (c) => c.notFound());
  }
  app.use(requireToken(token), ...limits);
  app.get("/health", (c) => c.json({ ok: true }));
  for (const { routes } of features) if (routes) app.route("/", routes);

  app.notFound((c) => c.json({ error: `nothing answers ${c.req.method} ${c.get("safePath")}` }, 404));
  app.onError((error, c) => {
    if (error instanceof HTTPException) return c.json({ error: error.message }, error.status);
    if (error instanceof UserError) return c.json({ error: error.message }, 400);
    return c.json({ error: `internal error; the log has it under ${c.get("requestId")}` }, 500);
  });
  return app;
}

function listen(app: Hono<Env>, port: number): Bun.Server<undefined> {
  try {
    // The size guard gives the reason for a refusal, and a stream may be silent for minutes.
    const unlimited = { maxRequestBodySize: Number.MAX_SAFE_INTEGER, idleTimeout: 0 };
    return Bun.serve({ hostname: "127.0.0.1", port, development: false, fetch: app.fetch, ...unlimited });
  } catch (error) {
    if (codeOf(error) !== "EADDRINUSE") throw error;
    throw new UserError(`port ${port} is in use; choose another with --port`);
  }
}

/** Starts the server with every feature that the options turn on. */
export async function serve(options: ServeOptions): Promise<RunningServer> {
  const token = serveToken();
  const features = (await Promise.all(FEATURES.map((create) => create(options)))).filter((feature) => !!feature);
  const server = listen(createApp(features, token, options), options.port);
  const names = features.flatMap((feature) => feature.linked?.name ?? []);
  return {
    url: server.url.origin,
    links: Object.fromEntries(names.map((name) => [name, `${linkTo(name, Number(server.port), token)}/`])),
    async close() {
      await Promise.all(features.map((feature) => feature.close?.()));
      await server.stop(true);
    },
  };
}
