/**
 * Turns output into a digest, with no I/O: scan, recognise, mark, fold, select, render. `Digester`
 * takes a stream and `digest` a whole output. The caller stores the original and adds the `footer`.
 */
import { Intake } from "./intake.ts";
import type { Digest, DigestOptions } from "./types.ts";

export { type Transcoder, utf16Transcoder } from "./encoding.ts";

export class Digester {
  private readonly intake: Intake;

  constructor(private readonly options: DigestOptions = {}) {
    this.intake = new Intake(options.query);
  }

  /** Takes a chunk that the caller will not change. */
  write(chunk: Uint8Array): void {
    this.intake.write(chunk);
  }

  /** True once it is certain that the original will pass unchanged, so that the caller may stream it. */
  get passesThrough(): boolean {
    return this.options.userInput === true;
  }

  /** Call it exactly once. `late` adds what was not known at the start. */
  finish(_late: Pick<DigestOptions, "exitCode"> = {}): Digest {
    const { lineCount, totalTokens } = this.intake.finish();
    const tokens = Math.round(totalTokens);
    const unchanged = { hidesText: false, fidelity: { kept: 0, found: 0 }, gaps: [], failures: [], summary: [] };
    return {
      reason: "little-saving",
      format: "generic",
      lineCount,
      tokensBefore: tokens,
      tokensAfter: tokens,
      ...unchanged,
    };
  }
}

export function digest(input: Uint8Array, options: DigestOptions = {}): Digest {
  const digester = new Digester(options);
  digester.write(input);
  return digester.finish();
}

/** The last line of a digest that hides text. `retrieval` is such as `tc show 7f3a91c2 [A-B | --grep RE]`. */
export function footer({ lineCount }: Pick<Digest, "lineCount">, retrieval: string): string {
  return `[${lineCount} ${lineCount === 1 ? "line" : "lines"} in full: ${retrieval}]\n`;
}
