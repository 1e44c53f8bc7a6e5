import { estimateTokens } from "../../kernel/index.ts";
import { READING_BUDGET } from "../request.ts";

export interface PageOptions {
  /** The folder that relative paths start from. */
  cwd?: string;
  /** How many matches or entries to pass over, to go on where a page ended. */
  skip?: number;
}

/** Takes the items after the first `skip` until it is full, and counts all that it is offered. */
export class Page {
  text = "";
  shown = 0;
  total = 0;
  private tokens = 0;

  constructor(
    private readonly skip: number = 0,
    private readonly limit: number = Number.POSITIVE_INFINITY,
  ) {}

  get isFull(): boolean {
    return this.tokens >= READING_BUDGET || this.shown >= this.limit;
  }

  /** `render` is called only for an item that is shown. */
  offer(render: () => string): void {
    if (this.total++ < this.skip || this.isFull) return;
    const item = render();
    this.text += item;
    this.tokens += estimateTokens(item);
    this.shown++;
  }

  /** Which of the `items` these are, unless they are all. */
  notes(items: string): string[] {
    if (this.shown === this.total) return [];
    if (!this.shown) return [`skip=${this.skip} is past the end: there are ${this.total} ${items}`];
    const last = this.skip + this.shown;
    return [`${items} ${this.skip + 1}-${last} of ${this.total}${last < this.total ? `; the next: skip=${last}` : ""}`];
  }

  render(notes: readonly string[]): string {
    return this.text + notes.map((note) => `[${note}]\n`).join("");
  }
}

/** A name that could pass for several lines, or for one of tc's notes, is quoted. */
export function printable(name: string): string {
  return /[\0-\x1f]|^[\s"]|^\[.*\]$/.test(name) ? JSON.stringify(name) : name;
}
