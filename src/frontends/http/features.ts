import { compressFeature } from "./compress/index.ts";
import { dashboardFeature } from "./dashboard/index.ts";
import type { FeatureFactory } from "./feature.ts";
import { gatewayFeature } from "./gateway/index.ts";
import { mcpFeature } from "./mcp/index.ts";
import { metricsFeature } from "./metrics/index.ts";
import { telemetryFeature } from "./telemetry/index.ts";

export const FEATURES: readonly FeatureFactory[] = [
  // Each is a folder beside this file.
  compressFeature,
  mcpFeature,
  dashboardFeature,
  gatewayFeature,
  metricsFeature,
  telemetryFeature,
];
