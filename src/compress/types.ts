import type { DigestOptions, LineRange, Reason } from "../digest/types.ts";
import type { JournalEntry } from "../store/journal.ts";

export interface CompressOptions
  extends Omit<DigestOptions, "filters" | "formats" | "baseline" | "explain" | "looseness" | "trial" | "weights"> {
  /** One agent's current context. With it, text that this agent already has is referred to. */
  session?: string;
  /**
   * The text is a read that the client will number itself. The result is then the whole text, one unbroken run of
   * its lines (with `startLine` and `note`), or the words that all of it is the same as before.
   */
  numberedByHost?: boolean;
  /** Count tokens exactly for this model. */
  model?: string;
  /** The model that reads the result, for the ledger's prices. Unlike `model`, it loads no tokenizer. */
  readerModel?: string;
  /** Decide and report, but store and record nothing. */
  dryRun?: boolean;
  /** Change nothing, and record the output as a baseline. */
  raw?: boolean;
  /** The project's folder, for its settings and for `recall`. Defaults to the current one. */
  cwd?: string;
  /** The front end, for the ledger: pipe, run, ci, mcp, http, gateway, library, or an agent's name. */
  via?: string;
  /** How many tokens the host would really have shown without tc, given the output's size. Defaults to all. */
  hostTokens?: (original: { bytes: number; tokens: number }) => number;
  /** Takes the ledger's record, for a caller that does not know yet whether the content will be used. */
  record?: (entry: JournalEntry) => void;
  /** How this reader gets the original back, for the footer. Defaults to the `tc show` command. */
  retrieval?: (id: string) => string;
}

export type CompressReason =
  | Reason
  | "raw"
  | "excluded"
  | "plugin"
  /** The agent already has some or all of this text. */
  | "remembered"
  /** Nothing was hidden, since it could not have been given back. */
  | "not-stored"
  | "internal-error";

/** What became of the plugin that applied to an output. */
export interface PluginUse {
  name: string;
  outcome: "used" | "declined" | "too-large" | "error" | "killed";
}

/** What `--json` prints beside `content`. */
export interface CompressReport {
  /** Whether the content differs from the original. */
  compressed: boolean;
  reason: CompressReason;
  format: string;
  tokensBefore: number;
  /** Footer included. */
  tokensAfter: number;
  /** `estimate`, or the name of the tokenizer that counted exactly. */
  counter: string;
  fidelity: { kept: number; found: number };
  gaps: LineRange[];
  /** The stored original, when something is hidden. */
  id?: string;
  plugin?: PluginUse;
  /** With `numberedByHost`, where the content starts within the given text, from 1, if it is only a part. */
  startLine?: number;
  /** What the reader must then be told beside it: what the other lines are the same as, and the footer. */
  note?: string;
}

export interface CompressResult extends CompressReport {
  content: string;
}
