// When data may be taken from the formats' rules.
import type { ShapeInput } from "../index.ts";

/** A launcher's banner, or a closing message. */
const FEW_OTHER_LINES = 4;

/** Whether a test runner or a compiler is speaking, so that any data is part of what it says. */
export function isReport({ formats }: ShapeInput): boolean {
  return formats.some(({ shape }) => shape === "test-report" || shape === "diagnostics");
}

/** Whether data of this size is what the command was run for, and not an aside in a log or a failure. */
export function isMainContent(input: ShapeInput, rows: number, tokens: number): boolean {
  let [freeRows, freeTokens] = [0, 0];
  for (let row = 0; row < input.texts.length; row++) {
    if (!input.isFree(row) || !input.texts[row]) continue;
    freeRows++;
    freeTokens += input.lines.tokens[row];
  }
  if (isReport(input) && freeRows - rows > FEW_OTHER_LINES) return false;
  return tokens >= freeTokens * (input.options.exitCode ? 0.7 : 0.3);
}
