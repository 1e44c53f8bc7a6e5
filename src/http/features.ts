import { compressFeature } from "./compress/index.ts";
import type { FeatureFactory } from "./feature.ts";
import { mcpFeature } from "./mcp/index.ts";

export const FEATURES: readonly FeatureFactory[] = [
  // Each is a folder beside this file.
  compressFeature,
  mcpFeature,
];
