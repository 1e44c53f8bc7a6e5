import { MASK } from "./rule.ts";

const MOST_CHARS = 256 << 10;
const PIECE = /[^\s"'`,:;=|<>()[\]{}\\\x80-\uffff]{4,}/g;
/** A shorter text may be part of a secret by chance. */
const SHORTEST_FRAGMENT = 8;

/** The values that were masked in one output. A digest may show them clipped, or far from their keys. */
export class KnownSecrets {
  count = 0;
  private readonly values = new Set<string>();
  private chars = 0;

  add(values: readonly string[]): void {
    this.count += values.length;
    for (const value of values) {
      if (this.chars > MOST_CHARS) return;
      if (this.values.has(value)) continue;
      this.values.add(value);
      this.chars += value.length;
    }
  }

  /** The text without any of the values, or nothing if there were too many to remember. */
  maskIn(text: string): string | undefined {
    if (this.chars > MOST_CHARS) return undefined;
    const all = [...this.values].join("\n");
    const pieces = new Set(all.match(PIECE));
    const isSecret = (piece: string): boolean =>
      pieces.has(piece) || (piece.length >= SHORTEST_FRAGMENT && all.includes(piece));
    return text.replace(PIECE, (piece) => (isSecret(piece) ? MASK : piece));
  }
}
