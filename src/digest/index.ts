/**
 * Turns output into a digest, with no I/O: scan, recognise, mark, fold, select, render. `Digester`
 * takes a stream and `digest` a whole output. The caller stores the original and adds the `footer`.
 */
import { GENERIC } from "./formats.ts";
import { Intake } from "./intake.ts";
import type { Page } from "./page.ts";
import { digestPage } from "./pipeline.ts";
import type { Digest, DigestOptions, Reason } from "./types.ts";
import { untouchedByContent, untouchedByRequest, untouchedByStart } from "./untouched.ts";

/** Terminal controls are worth removing once they are this share of the bytes. */
const CONTROL_SHARE = 0.05;

function untouched(page: Page, reason: Reason): Digest {
  const tokens = Math.round(page.totalTokens);
  const nothing = { hidesText: false, fidelity: { kept: 0, found: 0 }, gaps: [], failures: [], summary: [] };
  return { ...nothing, reason, format: GENERIC, lineCount: page.lineCount, tokensBefore: tokens, tokensAfter: tokens };
}

export class Digester {
  private readonly intake: Intake;
  private reason?: Reason;
  private hasSeenStart = false;

  constructor(private readonly options: DigestOptions = {}) {
    this.intake = new Intake(options.query, options.wholeBytes);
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
    const page = this.intake.finish();
    this.checkStart();
    const reason = this.reason ?? untouchedByContent(page, options);
    if (reason) return untouched(page, reason);
    const digest = digestPage(page, options);
    return digest.body === undefined && this.isWorthCleaning(page)
      ? { ...digest, body: new TextDecoder().decode(page.bytes), reason: "cleaned" }
      : digest;
  }

  private checkStart(): void {
    if (this.hasSeenStart || !this.intake.head) return;
    this.hasSeenStart = true;
    this.reason ??= untouchedByStart(this.intake.head);
  }

  /** Colour codes and redrawn progress cost tokens even where no line can go. Line ends alone are left as they are. */
  private isWorthCleaning(page: Page): boolean {
    const removed = this.intake.size - page.bytes.length - page.lineCount;
    return page.isComplete && (this.intake.isUtf16 || removed > this.intake.size * CONTROL_SHARE);
  }
}

export function digest(input: Uint8Array, options: DigestOptions = {}): Digest {
  const digester = new Digester(options);
  digester.write(input);
  return digester.finish();
}
