/**
 * Turns output into a digest, with no I/O: scan, split, recognise, mark, fold, score, select, render. `Digester`
 * takes a stream and `digest` a whole output. The caller stores the original and adds the `footer`.
 */
import { Flag } from "../kernel/scanner.ts";
import { GENERIC } from "./formats.ts";
import { digestLines } from "./pipeline.ts";
import { OVERWRITTEN } from "./render/markers.ts";
import { Intake } from "./scan/intake.ts";
import type { ScannedOutput } from "./scan/scanned-lines.ts";
import type { Digest, DigestOptions, LineRange, Reason } from "./types.ts";
import { untouchedByContent, untouchedByRequest, untouchedByStart } from "./untouched.ts";

/** Terminal controls are worth removing once they are this share of the bytes. */
const CONTROL_SHARE = 0.05;
/** An agent that says what it is about to do has asked no question, so its words must hide nothing. */
const STATED_INTENT =
  /\b(?:[Ll]et(?: me|['’]s| us)|I['’](?:ll|m|ve)|I (?:will|need|am|want|should|can|have|see))\b|^Now\b/;

function untouched({ totalTokens, lineCount }: ScannedOutput, reason: Reason): Digest {
  const tokens = Math.round(totalTokens);
  const nothing = { hidesText: false, fidelity: { kept: 0, found: 0 }, gaps: [], failures: [], summary: [] };
  return { ...nothing, reason, format: GENERIC, lineCount, tokensBefore: tokens, tokensAfter: tokens };
}

/** The output without its terminal controls. What a redraw wiped out counts as hidden. */
function cleaned(digest: Digest, { texts, flags }: ScannedOutput): Digest {
  const gaps = [...flags.keys()].filter((row) => flags[row] & Flag.Redrawn).map((row): LineRange => [row + 1, row + 1]);
  const body = texts.map((text, row) => `${flags[row] & Flag.Overwritten ? OVERWRITTEN : ""}${text}\n`).join("");
  return { ...digest, body, reason: "cleaned", gaps, hidesText: gaps.length > 0 };
}

export class Digester {
  private readonly options: DigestOptions;
  private readonly intake: Intake;
  private reason?: Reason;
  private hasSeenStart = false;

  constructor(given: DigestOptions = {}) {
    const options = { ...given, queryIsGuess: given.queryIsGuess || STATED_INTENT.test(given.query ?? "") };
    this.options = options;
    this.intake = new Intake(options);
    this.reason = untouchedByRequest(options);
  }

  /** Takes a chunk that the caller will not change. */
  write(chunk: Uint8Array): void {
    this.intake.write(chunk);
    this.checkStart();
  }

  /** True once it is certain that the original will pass unchanged, so that the caller may stream it. */
  get passesThrough(): boolean {
    return this.reason !== undefined;
  }

  /** Call it exactly once. `late` adds what was not known at the start. */
  finish(late: Pick<DigestOptions, "exitCode"> = {}): Digest {
    const options = { ...this.options, exitCode: late.exitCode ?? this.options.exitCode };
    const lines = this.intake.finish();
    this.checkStart();
    const reason = this.reason ?? untouchedByContent(lines, options);
    if (reason) return untouched(lines, reason);
    const digest = lines.lineCount ? digestLines(lines, options, this.intake.whole) : untouched(lines, "small");
    return digest.body === undefined && digest.reason !== "source" && this.isWorthCleaning(lines)
      ? cleaned(digest, lines)
      : digest;
  }

  private checkStart(): void {
    if (this.hasSeenStart || !this.intake.head) return;
    this.hasSeenStart = true;
    this.reason ??= untouchedByStart(this.intake.head);
  }

  /** Colour codes and redrawn progress cost tokens even where no line can go. Line ends alone are left as they are. */
  private isWorthCleaning(lines: ScannedOutput): boolean {
    const removed = this.intake.size - lines.bytes.length - lines.lineCount;
    return lines.isComplete && (this.intake.isUtf16 || removed > this.intake.size * CONTROL_SHARE);
  }
}

export function digest(input: Uint8Array, options: DigestOptions = {}): Digest {
  const digester = new Digester(options);
  digester.write(input);
  return digester.finish();
}
