import type { Format } from "../formats/schema.ts";
import type { Tier, UnitKind } from "./unit.ts";

export const STAGES = ["explore", "edit", "debug", "verify"] as const;
export type Stage = (typeof STAGES)[number];

export const DEFAULT_BUDGET = 2000;

export interface FormatSettings {
  enabled?: boolean;
  budget?: number;
}

export interface DigestOptions {
  /** The command that printed the output. It is a hint, except that a file read passes unchanged. */
  command?: string;
  exitCode?: number;
  /** What the reader is looking for. */
  query?: string;
  /** A guessed query only ranks: it hides nothing that would be shown without it. */
  queryIsGuess?: boolean;
  /** A format's name, `code` to pass the bytes through, or the name of an agent's tool such as `Read`. */
  tool?: string;
  /** Tokens for context. Failures and summaries are shown even beyond it. */
  budget?: number;
  stage?: Stage;
  /** How full the reader's context is, from 0 to 1. A nearly full one tightens the budget. */
  contextUsed?: number;
  /** Each step doubles the budget; from the first, traces are whole. Memory sets it for a reader who went back. */
  looseness?: number;
  /** Only clean and factor: hide no line. */
  lossless?: boolean;
  /** The text is the user's own words and passes unchanged. */
  userInput?: boolean;
  /** The host's hard limit on the digest, footer included. */
  maxChars?: number;
  /** Users' filters, which come before the built-in formats. */
  filters?: readonly Format[];
  /** Settings by format name. */
  formats?: Readonly<Record<string, FormatSettings>>;
  /** For a CI job's log: the `steadyKey` of each line that a passing run printed. */
  baseline?: ReadonlySet<string>;
  /** Other weights for the score, for the script that fits them. */
  weights?: Readonly<Record<string, readonly number[]>>;
  /** Fill in `Digest.explanation`. */
  explain?: boolean;
  /** Give a body however little it saves, to try a filter on a small sample. */
  trial?: boolean;
}

export type Reason =
  | "digested"
  /** Only terminal controls were removed, or repeated text factored out. */
  | "cleaned"
  | "small"
  | "little-saving"
  | "user-input"
  | "source"
  | "file-read"
  | "stack-trace"
  | "help"
  | "binary";

/** Line numbers of the original, from 1, both ends included. */
export type LineRange = readonly [first: number, last: number];

export interface Failure {
  /** The test's name, or the message where there is none. */
  name: string;
  message: string;
  /** Such as `src/app.ts:12:5`. */
  place?: string;
  /** Its message without its own name and place. It is equal for failures that are the same. */
  cause: string;
  /** Its innermost exception, such as `TypeError: x is not a function`. */
  rootCause?: string;
  lines: LineRange;
}

/** What a CI job's log says of its steps. */
export interface JobReport {
  /** Such as `github`, or `plain` for a log without a service's marks. */
  provider: string;
  /** False if the log stops without a result. Its last step then stands in for the failing one. */
  hasResult: boolean;
  failedSteps: { job?: string; title?: string; lines: LineRange }[];
}

export interface LineExplanation {
  line: number;
  text: string;
  shown: boolean;
  /** The format or shape that marked it, and as what. */
  why: string;
  tier: Tier;
  kind: UnitKind;
  /** For an optional line, the logarithm of the chance that it is needed, and the features that added or took away most. */
  score?: number;
  features?: Record<string, number>;
}

/** One line of a digest's body, or several that belong together. */
export interface PrintedLine {
  text: string;
  /** The lines of the original that it shows, or that it marks as a gap. */
  first: number;
  last: number;
  /** Those lines, if all that they say is shown. */
  source?: string;
  /** What is printed above it, unless the line before has the same. */
  heading?: string;
  isGap?: boolean;
  /** tc's own remark, such as the names of the failures with the same cause. */
  isNote?: boolean;
}

export interface Digest {
  /** The digest without its footer, or nothing if the original is to pass unchanged. */
  body?: string;
  reason: Reason;
  /** The main format's name, or `generic`. */
  format: string;
  /** Whether the body lacks text of the original, which must then be stored and named in a footer. */
  hidesText: boolean;
  lineCount: number;
  /** Set if references give a file's own numbers, and the output starts at this one rather than at 1. */
  firstLine?: number;
  /** Estimates, without terminal controls. `tokensAfter` is the body's. */
  tokensBefore: number;
  tokensAfter: number;
  /** The lines of failures, summaries, lists and diffs, and the values of data, that are shown, of those found. */
  fidelity: { kept: number; found: number };
  /** The lines that are not shown in full. */
  gaps: LineRange[];
  /** The body line by line, where the renderer wrote all of it. */
  printed?: readonly PrintedLine[];
  /** The digest that was not used, since it saved too little. */
  draft?: Pick<Digest, "body" | "printed" | "gaps" | "hidesText" | "tokensAfter">;
  /** The command that printed most of the output. In a chain, that is one of its commands. */
  command?: string;
  /** Set for a chain whose commands' lines were told apart. */
  parts?: { command?: string; lines: LineRange; isSource: boolean }[];
  failures: Failure[];
  /** The names of all formats that were recognised. */
  formats?: string[];
  /** The tool's own summary lines. */
  summary: string[];
  job?: JobReport;
  explanation?: LineExplanation[];
}
