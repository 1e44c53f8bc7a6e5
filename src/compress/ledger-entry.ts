import type { JournalEntry } from "../store/journal.ts";
import { maskSecrets } from "../store/secrets.ts";
import type { Late } from "./compressor.ts";
import type { Decision } from "./decide.ts";
import type { CompressOptions } from "./types.ts";

const NEWLINE = 10;

export interface Measures {
  bytes: number;
  lines: number;
  durationMs: number;
}

/** Of a digest without its footer. It is taken after masking, so that it tells nothing about a secret. */
export function checksumOf(body: string): number {
  return Bun.hash.xxHash32(maskSecrets(body).trimEnd());
}

function recipeOf(content: Uint8Array, hasFooter: boolean, options: CompressOptions): JournalEntry["recipe"] {
  const { budget, stage, tool, maxChars, lossless } = options;
  const body = hasFooter ? content.subarray(0, content.lastIndexOf(NEWLINE, -2) + 1) : content;
  return { checksum: checksumOf(new TextDecoder().decode(body)), budget, stage, tool, maxChars, lossless };
}

/** The ledger's record of a decision. */
export function ledgerEntry(
  { report, content, storedAs }: Decision,
  measures: Measures,
  options: CompressOptions & Late,
): JournalEntry {
  const { format, reason, counter, tokensBefore, tokensAfter, fidelity, gaps, plugin } = report;
  const { via = "library", cwd, session, command, exitCode, model, killed } = options;
  const hostTokens = options.hostTokens?.({ bytes: measures.bytes, tokens: tokensBefore }) ?? tokensBefore;
  const tokensHost = Math.round(hostTokens);
  return {
    kind: "output",
    via,
    cwd,
    session,
    id: storedAs,
    command,
    exitCode,
    format,
    reason,
    model,
    plugin,
    counter,
    tokensBefore,
    tokensHost,
    // The host cuts what passes unchanged just as it would have without tc.
    tokensAfter: report.compressed ? tokensAfter : tokensHost,
    signalKept: fidelity.kept,
    signalFound: fidelity.found,
    gaps,
    hides: report.id ? true : undefined,
    recipe: content && recipeOf(content, report.id !== undefined, options),
    killed,
    ...measures,
  };
}

/** With the ledger off, only what `list` and `recall` need. */
export function storedEntry(
  id: string,
  lines: number,
  { via = "library", cwd, command }: CompressOptions,
): JournalEntry {
  return { kind: "stored", id, lines, via, cwd, command, tokensBefore: 0, tokensHost: 0, tokensAfter: 0 };
}
