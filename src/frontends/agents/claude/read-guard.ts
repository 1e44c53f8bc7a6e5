// Declines the first whole-file Read of a large file, and offers its outline.
import { loadSettings } from "../../../config/settings.ts";
import type { ClaudeEvent } from "./events.ts";
import { wasOffered } from "./notes.ts";

/** Denser text than this is data, which has no useful outline. */
const LEAST_BYTES_PER_TOKEN = 2.5;
const LARGEST_BYTES = 4 << 20;
/** The client shows these as pictures or cells, which have no line ranges. */
const NOT_BY_LINE = /\.(?:ipynb|pdf|png|jpe?g|gif|webp)$/i;

/** The reason to give the model for declining, or nothing if the Read is to go ahead. */
export async function outlineInstead(event: ClaudeEvent, file: string, bytes: number): Promise<string | undefined> {
  const { read_guard: threshold, raw, lossless } = loadSettings(event.cwd);
  if (!threshold || raw || lossless || bytes < threshold * LEAST_BYTES_PER_TOKEN || bytes > LARGEST_BYTES)
    return undefined;
  if (NOT_BY_LINE.test(file) || wasOffered(event, file)) return undefined;
  return (await import("./outline-offer.ts")).offerOutline(event, file, threshold);
}
