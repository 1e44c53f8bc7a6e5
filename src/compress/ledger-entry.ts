import type { JournalEntry } from "../store/journal.ts";
import type { Spool } from "../store/spool.ts";
import type { Late } from "./compressor.ts";
import type { Decision } from "./decide.ts";
import type { CompressOptions } from "./types.ts";

export interface Measures {
  bytes: number;
  lines: number;
  durationMs: number;
}

/** The ledger's record of a decision. */
export function ledgerEntry(
  { report, content, storedAs }: Decision,
  measures: Measures,
  options: CompressOptions & Late,
  original: Spool,
): JournalEntry {
  const { format, reason, counter, tokensBefore, tokensAfter, fidelity, gaps, plugin } = report;
  const { via = "library", cwd, session, command, exitCode, model = options.readerModel, killed } = options;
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
    sent: content && (original.maskExcerpt(new TextDecoder().decode(content) + (report.note ?? "")) ?? null),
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
