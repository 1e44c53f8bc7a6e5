import type { Hono, MiddlewareHandler } from "hono";

export const DEFAULT_PORT = 7483;

export interface Env {
  Variables: {
    requestId: string;
    /** The path without its query or any key. Logs, metrics and traces use this, never `c.req.path`. */
    safePath: string;
  };
}

export interface ServeOptions {
  /** 0 takes any free port. */
  port: number;
  /** Folders that MCP's file tools may read, in place of the client's roots. */
  roots: string[];
  /** The base URL of a model's API, which turns the gateway on. */
  upstream?: string;
  /** How the gateway's footers tell the model to get an original, with `{id}` for its id. */
  retrieval?: string;
  maxBodyBytes: number;
  requestsPerMinute: number;
  /** Takes one line of JSON for each request. */
  log(line: string): void;
}

/** One part of the server. Whatever it serves is behind the Host, Origin, size and rate guards. */
export interface Feature {
  /** Routes for callers that send the bearer token. */
  routes?: Hono<Env>;
  /**
   * Routes for callers that cannot send it, such as a browser or a client of a model API. They are
   * served below `/NAME/KEY`, where the key opens these routes and no others. `c.req.param("key")`
   * is the key. A page there links to its parts by relative URLs.
   */
  linked?: { name: string; routes: Hono<Env> };
  /** Routes that need no token or key, and so must give nothing away. */
  open?: Hono<Env>;
  /** Runs around every request, refused ones too. */
  observe?: MiddlewareHandler<Env>;
  close?(): void | Promise<void>;
}

/** Sets a feature up, or returns nothing if the options leave it off. */
export type FeatureFactory = (options: ServeOptions) => Feature | undefined | Promise<Feature | undefined>;
