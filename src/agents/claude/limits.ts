// How much of a successful command's output the client shows by default.

const SUCCESS_CHARS = 30_000;
/** Above its limit, the client saves a result and shows only a preview of about this length. */
export const PREVIEW_CHARS = 2200;

export function shownOfSuccess({ bytes, tokens }: { bytes: number; tokens: number }): number {
  return bytes > SUCCESS_CHARS ? Math.round((tokens * PREVIEW_CHARS) / bytes) : tokens;
}
