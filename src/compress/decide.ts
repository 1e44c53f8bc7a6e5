// What becomes of a finished digest. Promises 1 (stored first) and 4 (never larger) are kept here.
import { encodeDigest } from "../digest/encoding.ts";
import { footer } from "../digest/render/markers.ts";
import type { Digest } from "../digest/types.ts";
import { estimateTokens } from "../kernel/index.ts";
import type { Spool } from "../store/spool.ts";
import { programName } from "../system/shell.ts";
import type { CompressOptions, CompressReason, CompressReport } from "./types.ts";

export interface Decision {
  /** What the reader gets in place of the original, if anything. */
  content?: Uint8Array;
  /** The stored original. The report names it only if text is hidden. */
  storedAs?: string;
  report: CompressReport;
}

/** The adapter for the Claude Agent SDK names its own tool in the variable, which reaches hooks and the shell prefix. */
function showCommand(id: string, format: string): string {
  const ways = `A-B | --grep RE${format === "json" ? " | --field PATH" : ""}`;
  return process.env.TOKCUT_RETRIEVAL?.replaceAll("{id}", id) || `${programName()} show ${id} [${ways}]`;
}

/** The decision to pass the original. */
export function unchanged(
  reason: CompressReason,
  digest: Pick<Digest, "format" | "tokensBefore" | "fidelity">,
): Decision {
  const { format, tokensBefore } = digest;
  const fidelity = { kept: digest.fidelity.found, found: digest.fidelity.found };
  const counts = { tokensBefore, tokensAfter: tokensBefore, counter: "estimate" };
  return { report: { compressed: false, reason, format, ...counts, fidelity, gaps: [] } };
}

function isLarger(content: Uint8Array, { tokensBefore, tokensAfter }: CompressReport, original: Spool): boolean {
  if (content.length > original.size) return true;
  if (tokensAfter <= tokensBefore) return false;
  // `tokensBefore` leaves out terminal controls, which the reader of the original would pay for.
  return tokensAfter > original.replay().reduce((sum, part) => sum + estimateTokens(part), 0);
}

/** Stores the original and completes the digest with its footer, or else decides to pass the original. */
export async function decide(digest: Digest, original: Spool, options: CompressOptions): Promise<Decision> {
  const { body, hidesText, reason, format, tokensBefore, fidelity, gaps } = digest;
  if (body === undefined) return unchanged(reason, digest);
  const id = await original.commit().catch(() => undefined);
  if (!id) return unchanged("not-stored", digest);

  const lineBreak = body === "" || body.endsWith("\n") ? "" : "\n";
  const ending = hidesText ? lineBreak + footer(digest, options.retrieval?.(id) ?? showCommand(id, format)) : "";
  const counts = { tokensBefore, tokensAfter: digest.tokensAfter + estimateTokens(ending), counter: "estimate" };
  const report = { compressed: true, reason, format, ...counts, fidelity, gaps, ...(hidesText && { id }) };
  const content = encodeDigest(body + ending);
  return isLarger(content, report, original) ? unchanged("little-saving", digest) : { content, storedAs: id, report };
}
