export type Span = readonly [start: number, end: number];

export interface SecretRule {
  /** The rule runs only where one of these stands. Spaces separate them, and `␣` is a space. */
  literals: string;
  /** A quick look at the bytes, which spares decoding the text around each hit of a common literal. */
  admits?(bytes: Buffer, at: number): boolean;
  /** It reads `LONGEST_SECRET` to either side. Other rules read the literal's line and the start of the next. */
  spansLines?: boolean;
  /** The secret values at a literal that starts at `at`, in order. `text` has one character for each byte. */
  find(text: string, at: number): Span[] | undefined;
}

/** No rule looks further than this from its literal. */
export const LONGEST_SECRET = 16 << 10;
/** How far back in its line a rule may look. */
export const LONGEST_LEAD = 512;
export const MASK = "[masked]";

/** `pattern` must be sticky. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** Up to `most` characters of the line before `at`. */
export function lineBefore(text: string, at: number, most: number): string {
  const before = text.slice(Math.max(0, at - most), at);
  return before.slice(before.lastIndexOf("\n") + 1);
}
