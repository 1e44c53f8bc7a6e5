import { type Line, valueSignature } from "../text.ts";
import type { Found } from "../types.ts";

/** A definition that is shown by its first line, and ends there until a reader extends it. */
export function entry(kind: string, name: string, { text, from, to }: Line): Found {
  return { kind, name, signature: valueSignature(text), from, signatureTo: to, to };
}

/** Collects entries that each run until the next one of the same or a lower level. */
export class Sections {
  readonly found: Found[] = [];
  private readonly open: { item: Found; level: number }[] = [];

  get depth(): number {
    return this.open.length;
  }

  /** Ends the entries of this level and deeper ones. */
  close(level: number): void {
    while (this.open.length && this.open[this.open.length - 1].level >= level) this.open.pop();
  }

  begin(level: number, item: Found): void {
    this.close(level);
    this.open.push({ item, level });
    this.found.push(item);
  }

  /** Adds a line to all open entries. */
  extend(line: Line): void {
    for (const { item } of this.open) item.to = line.to;
  }
}
