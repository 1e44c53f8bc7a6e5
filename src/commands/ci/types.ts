import type { Digest, DigestOptions, JobReport } from "../../digest/types.ts";

export const CI_FORMATS = ["text", "markdown", "json", "github"] as const;
export type CiFormat = (typeof CI_FORMATS)[number];

export interface CiLog {
  /** What reports call it: a file's name, a name in an archive, or a command. */
  name: string;
  bytes: Uint8Array;
  /** Set where the log is the output of the command that `name` spells. */
  exitCode?: number;
}

export interface CiOptions extends Pick<DigestOptions, "query" | "budget"> {
  /** Logs of passing runs. What they printed too is noise. */
  baseline?: Iterable<CiLog>;
  /** Names or paths of filters to apply beside those in force. */
  filters?: readonly string[];
  /** The project's folder, for its settings. Defaults to the current one. */
  cwd?: string;
}

/** One log's digest, with its secrets masked. Line numbers are the log's own. */
export interface LogReport
  extends JobReport,
    Pick<Digest, "failures" | "summary" | "lineCount" | "gaps" | "tokensBefore" | "tokensAfter"> {
  name: string;
  exitCode?: number;
  content: string;
  /** An earlier log with the same failures, as the jobs of a matrix often have. */
  sameAs?: string;
}
