import { defaultTextMapGetter, type Meter, ROOT_CONTEXT, SpanKind, SpanStatusCode } from "@opentelemetry/api";
import { setGlobalErrorHandler, W3CTraceContextPropagator } from "@opentelemetry/core";
import { OTLPMetricExporter } from "@opentelemetry/exporter-metrics-otlp-proto";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { version } from "../../../../package.json";
import { ledgerGauges } from "../../../store/ledger/index.ts";
import { maskSecrets } from "../../../store/secrets.ts";
import { messageOf } from "../../../system/errors.ts";
import type { Feature } from "../feature.ts";
import { DURATION_BUCKETS, requestLabels } from "../request-labels.ts";

/** A collector that is down must not keep the server from stopping. */
const LAST_EXPORT_MS = 3000;

async function observeLedger(meter: Meter): Promise<void> {
  const instruments = (await ledgerGauges()).map(({ name, help }) =>
    meter.createObservableGauge(name, { description: help }),
  );
  meter.addBatchObservableCallback(async (result) => {
    for (const [index, { samples }] of (await ledgerGauges()).entries()) {
      for (const { labels, value } of samples) result.observe(instruments[index], value, labels);
    }
  }, instruments);
}

/** A span and a duration for each request, and the ledger's gauges. None holds a command or any output. */
export async function exportTelemetry(warn: (message: string) => void): Promise<Feature> {
  const report = (error: unknown): void => warn(maskSecrets(`OTLP export failed: ${messageOf(error)}`));
  setGlobalErrorHandler(report);
  const resource = resourceFromAttributes({ "service.name": "tc", "service.version": version }).merge(
    detectResources({ detectors: [envDetector] }),
  );
  const spanProcessors = [new BatchSpanProcessor(new OTLPTraceExporter())];
  const traces = new BasicTracerProvider({ resource, spanProcessors });
  const readers = [new PeriodicExportingMetricReader({ exporter: new OTLPMetricExporter() })];
  const metrics = new MeterProvider({ resource, readers });
  const [tracer, meter] = [traces.getTracer("tc", version), metrics.getMeter("tc", version)];
  const durations = meter.createHistogram("http.server.request.duration", {
    unit: "s",
    advice: { explicitBucketBoundaries: DURATION_BUCKETS },
  });
  await observeLedger(meter);
  const propagator = new W3CTraceContextPropagator();

  return {
    async observe(c, next) {
      const started = performance.now();
      const parent = propagator.extract(ROOT_CONTEXT, c.req.header(), defaultTextMapGetter);
      const span = tracer.startSpan("request", { kind: SpanKind.SERVER }, parent);
      await next();
      const { method, route, status } = requestLabels(c);
      const attributes = { "http.request.method": method, "http.route": route, "http.response.status_code": status };
      durations.record((performance.now() - started) / 1000, attributes);
      const own = { "url.path": c.get("safePath"), "tc.request_id": maskSecrets(c.get("requestId")) };
      span.updateName(`${method} ${route}`).setAttributes({ ...attributes, ...own });
      if (status >= 500) span.setStatus({ code: SpanStatusCode.ERROR });
      span.end();
    },
    async close() {
      const flushes = [traces, metrics].map((provider) => provider.shutdown().catch(report));
      await Promise.race([Promise.all(flushes), Bun.sleep(LAST_EXPORT_MS)]);
    },
  };
}
