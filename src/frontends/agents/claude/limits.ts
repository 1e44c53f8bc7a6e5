import { PREVIEW_CHARS } from "./events.ts";

const SUCCESS_CHARS = 30_000;

/** The tokens that the client shows, by default, of what a successful command prints. */
export function shownOfSuccess({ bytes, tokens }: { bytes: number; tokens: number }): number {
  return bytes > SUCCESS_CHARS ? Math.round((tokens * PREVIEW_CHARS) / bytes) : tokens;
}
