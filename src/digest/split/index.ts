// Cuts an output into parts, and takes each out of whatever wraps it.
import type { ScannedOutput } from "../scan/scanned-lines.ts";
import type { DigestOptions } from "../types.ts";
import { chainParts } from "./chain.ts";
import { jobPart } from "./ci/index.ts";
import { unwrapEmbeddedLogs } from "./embedded.ts";
import { unwrapEvents } from "./events.ts";
import type { Part } from "./part.ts";
import { unwrapPrefix } from "./prefix.ts";
import { unwrapWebPage } from "./web-page.ts";

function unwrap(part: Part): Part {
  if (part.passes || part.options.lossless) return part;
  const inner = unwrapPrefix(part) ?? part;
  return unwrapEvents(inner) ?? unwrapWebPage(inner) ?? unwrapEmbeddedLogs(inner) ?? inner;
}

/** `original` is the output's bytes, unless it was too large to hold. */
export function split(lines: ScannedOutput, options: DigestOptions, original?: Uint8Array): Part[] {
  const parts = chainParts(lines, options, original);
  const job = parts.length === 1 && !parts[0].passes ? jobPart(lines, options) : undefined;
  return job ? [job] : parts.map(unwrap);
}
