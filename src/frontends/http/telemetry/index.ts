/**
 * OpenTelemetry traces and metrics over OTLP. Unless `OTEL_EXPORTER_OTLP_ENDPOINT` is set, the SDK is not even
 * loaded, and nothing leaves the machine.
 */
import { UserError } from "../../../system/errors.ts";
import type { Feature, ServeOptions } from "../feature.ts";

export async function telemetryFeature({ log }: ServeOptions): Promise<Feature | undefined> {
  const { OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_PROTOCOL, OTEL_SDK_DISABLED } = process.env;
  const endpoint = OTEL_EXPORTER_OTLP_ENDPOINT?.trim();
  if (!endpoint || OTEL_SDK_DISABLED?.toLowerCase() === "true") return undefined;
  // The exporters would quietly send to localhost instead.
  if (!/^https?:$/.test(URL.parse(endpoint)?.protocol ?? "")) {
    throw new UserError("OTEL_EXPORTER_OTLP_ENDPOINT must be a URL that starts with http:// or https://");
  }
  const warn = (error: string): void =>
    log(`${JSON.stringify({ time: new Date().toISOString(), level: "warn", error })}\n`);
  if (OTEL_EXPORTER_OTLP_PROTOCOL === "grpc") warn("OTLP is sent as http/protobuf: tc does not speak gRPC");
  return (await import("./export.ts")).exportTelemetry(warn);
}
