import type { ScannedLines } from "../scan/scanned-lines.ts";
import type { DigestOptions, LineRange } from "../types.ts";
import type { Job } from "./ci/index.ts";

/** Lines that have no rows, and what a gap among them is called. */
export interface Region {
  lines: LineRange;
  label: string;
}

/** A stretch of the output that is digested as if it stood alone, or passed as it is. */
export interface Part {
  lines: ScannedLines;
  /** The lines of the original that it stands for. */
  span: LineRange;
  /** With the part's own command and exit status. */
  options: DigestOptions;
  /** Why all of it is shown. The rows of `source` are the original's bytes. */
  passes?: "source" | "small";
  /** Whether its first and its last lines may belong to source beside it, and so have to stay. */
  unsureEdges?: readonly [start: boolean, end: boolean];
  /** Per row, what was taken off its front and is printed once above it. */
  headings?: readonly (string | undefined)[];
  /** Whether its rows are in another order than the original's lines, or skip lines that say nothing. */
  isRearranged?: boolean;
  /** Whether its rows lack text of their lines, such as timestamps. */
  dropsText?: boolean;
  regions?: readonly Region[];
  job?: Job;
}
