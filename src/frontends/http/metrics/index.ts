/** Prometheus metrics at `/metrics`: the ledger's, read at each scrape, and those of this server's own requests. */
import { Hono } from "hono";
import { Counter, Histogram, Registry } from "prom-client";
import type { Env, Feature } from "../feature.ts";
import { DURATION_BUCKETS, requestLabels } from "../request-labels.ts";
import { ledgerRegistry } from "./registry.ts";

export function metricsFeature(): Feature {
  const own = new Registry();
  const requests = new Counter({
    name: "tc_http_requests_total",
    help: "Requests since the server started.",
    labelNames: ["method", "route", "status"],
    registers: [own],
  });
  const durations = new Histogram({
    name: "tc_http_request_duration_seconds",
    help: "Time until the response started.",
    labelNames: ["route"],
    buckets: DURATION_BUCKETS,
    registers: [own],
  });
  return {
    routes: new Hono<Env>().get("/metrics", async (c) => {
      const all = Registry.merge([own, await ledgerRegistry()]);
      return c.body(await all.metrics(), 200, { "Content-Type": all.contentType });
    }),
    async observe(c, next) {
      const stop = durations.startTimer();
      await next();
      const labels = requestLabels(c);
      stop({ route: labels.route });
      requests.inc(labels);
    },
  };
}
