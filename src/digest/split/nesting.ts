// Which quote, comment and brackets are open at a line of source. Source can only end where none is.

const QUOTES = /"""|'''|```|`|\/\*|\*\//g;
/** Strings, regular expressions and comments that end on their own line, and escaped characters. */
const WITHIN_A_LINE =
  /\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<!`)`(?:\\.|[^`\\])+`|(?:\/\/|# ).*|\/\*.*?\*\/|(?<=^\s*|[=(,:!&|?] ?)\/(?![*\s])(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+\//g;
const FENCE = "```";
const OPENING_FENCE = /^\s*```\w/;

export class Nesting {
  private closer?: string;
  depth = 0;

  /**
   * `direction` is -1 where lines are taken from the last to the first. A range may stop inside a block of Markdown,
   * which the first fence among its lines then tells.
   */
  constructor(
    private readonly direction: number,
    range: readonly string[] = [],
  ) {
    if (direction < 0 && OPENING_FENCE.test(range.find((text) => text.includes(FENCE)) ?? "")) this.closer = FENCE;
  }

  get isQuoted(): boolean {
    return this.closer !== undefined;
  }

  take(text: string): void {
    if (OPENING_FENCE.test(text) && (this.closer ?? FENCE) === FENCE) {
      this.closer = this.direction > 0 ? FENCE : undefined;
      return;
    }
    const bare = /"""|'''/.test(text) ? text : text.replace(WITHIN_A_LINE, "");
    const wasQuoted = this.isQuoted;
    const [opening, closing] = this.direction > 0 ? ["/*", "*/"] : ["*/", "/*"];
    for (const [mark] of bare.matchAll(QUOTES)) {
      if (mark === this.closer) this.closer = undefined;
      else if (mark !== closing) this.closer ??= mark === opening ? closing : mark;
    }
    if (!wasQuoted || !this.isQuoted) this.depth += bare.split(/[([{]/).length - bare.split(/[)\]}]/).length;
  }
}
