// Searches a stored output. The pattern runs over whole blocks, and only the lines that it finds are looked at.
import { type Block, cleaned } from "./lines.ts";
import type { Pattern } from "./pattern.ts";

/** A longer line is shown only around its matches. */
const LONG_LINE = 2000;
const AROUND_MATCH = 150;
/** Each piece of a very long line is searched with this much of its neighbours, so that no match is cut in two. */
const OVERLAP = 4096;

/** A block's text. In a piece, only a match that starts between `from` and `to` is its own. */
export interface Searchable extends Omit<Block, "bytes"> {
  text: string;
  from: number;
  to: number;
}

export function* searchable(blocks: Iterable<Block>, raw = false): Generator<Searchable> {
  let carried = "";
  for (const block of blocks) {
    const { first, piece } = block;
    const own = (raw ? block.bytes : cleaned(block)).toString();
    const isOpen = piece !== undefined && !piece.endsLine;
    const text = carried + (isOpen || own.endsWith("\n") ? own : `${own}\n`);
    const from = Math.max(0, carried.length - OVERLAP);
    yield { first, piece, text, from, to: isOpen ? text.length - OVERLAP : text.length };
    carried = isOpen ? text.slice(-2 * OVERLAP) : "";
  }
}

/** A line, or a piece of one, in which the pattern has a match. */
export interface Hit {
  line: number;
  text: string;
  /** Where `text` starts in the block's. */
  start: number;
  /** Where the first match starts in `text`. */
  at: number;
}

export function* hitsIn({ text, first, from, to }: Searchable, pattern: Pattern): Generator<Hit> {
  let [line, start] = [first, 0];
  for (let at = pattern.candidate(text, from); at >= 0 && at < text.length; at = pattern.candidate(text, start)) {
    let end = text.indexOf("\n", start);
    for (; end >= 0 && end < at; end = text.indexOf("\n", start)) [line, start] = [line + 1, end + 1];
    const own = text.slice(start, end < 0 ? undefined : end);
    const match = pattern.match(own, from);
    if (match && start + match[0] < to) yield { line, text: own, start, at: match[0] };
    if (end < 0) return;
    [line, start] = [line + 1, end + 1];
  }
}

/** Part of a line, with `…` where the line goes on. */
export function excerpt(line: string, start: number, end: number): string {
  const isSplit = (at: number): number => Number(at > 0 && (line.codePointAt(at - 1) ?? 0) > 0xffff);
  const [from, to] = [Math.max(0, start - isSplit(start)), end + isSplit(end)];
  return `${from > 0 ? "…" : ""}${line.slice(from, to)}${to < line.length ? "…" : ""}`;
}

/** What surrounds each match in a long line. Neighbouring matches share an excerpt. */
function excerptsOf({ text, at }: Hit, to: number, pattern: Pattern): string[] {
  const windows: [number, number][] = [];
  for (let match = pattern.match(text, at); match && match[0] < to; ) {
    const [start, end] = [match[0], Math.min(match[1], match[0] + LONG_LINE)];
    const last = windows.at(-1);
    if (last && start < last[1] && start - last[0] < LONG_LINE) last[1] = end + AROUND_MATCH;
    else windows.push([start - AROUND_MATCH, end + AROUND_MATCH]);
    const next = match[1] > start ? match[1] : start + AROUND_MATCH;
    match = next < text.length ? pattern.match(text, next) : undefined;
  }
  return windows.map(([start, end]) => excerpt(text, start, end));
}

/** Prints numbered matches with their context. As in grep, `--` separates groups where there is context. */
export class Grep {
  hasClipped = false;
  private printed = "";
  /** The number of the next line that is neither printed nor passed. */
  private line = 0;
  private lastPrinted = 0;
  private lastMatch = Number.NEGATIVE_INFINITY;
  /** The last lines that were passed, in case a match follows. */
  private recent: string[] = [];
  private longLineStart = "";

  constructor(
    private readonly pattern: Pattern,
    private readonly context: number,
  ) {}

  /** What to print for the next block. */
  search(block: Searchable): string {
    const { text, first, piece, to } = block;
    [this.printed, this.line] = ["", first];
    let passed = 0;
    for (const hit of hitsIn(block, this.pattern)) {
      if (!piece) this.pass(text, passed, hit.start);
      const isLong = piece !== undefined || hit.text.length > LONG_LINE;
      this.hasClipped ||= isLong;
      this.printMatch(hit.line, isLong ? excerptsOf(hit, to, this.pattern) : [hit.text]);
      passed = hit.start + hit.text.length + 1;
    }
    if (piece?.startsLine) this.longLineStart = `${text.slice(0, LONG_LINE + 1)}\n`;
    if (!piece) this.pass(text, passed, text.length);
    else if (piece.endsLine && this.lastMatch !== first) this.pass(this.longLineStart, 0, this.longLineStart.length);
    return this.printed;
  }

  private printMatch(line: number, rows: readonly string[]): void {
    const firstShown = line - this.recent.length;
    if (this.context && this.lastPrinted && firstShown > this.lastPrinted + 1) this.printed += "--\n";
    for (const [index, text] of this.recent.splice(0).entries()) this.printContext(firstShown + index, text);
    for (const row of rows) this.printed += `${line}\t${row}\n`;
    [this.lastPrinted, this.lastMatch, this.line] = [line, line, line + 1];
  }

  private printContext(line: number, text: string): void {
    this.hasClipped ||= text.length > LONG_LINE;
    this.printed += `${line}\t${text.length > LONG_LINE ? excerpt(text, 0, 2 * AROUND_MATCH) : text}\n`;
    this.lastPrinted = line;
  }

  /** Passes lines without a match: prints those that follow one, and remembers the last of the others. */
  private pass(text: string, from: number, to: number): void {
    let start = from;
    while (start < to && this.line <= this.lastMatch + this.context) {
      const end = text.indexOf("\n", start);
      this.printContext(this.line++, text.slice(start, end));
      start = end + 1;
    }
    const last: string[] = [];
    for (let end = to; end > start && last.length < this.context; ) {
      const lineStart = end < 2 ? 0 : text.lastIndexOf("\n", end - 2) + 1;
      last.push(text.slice(lineStart, end - 1));
      end = lineStart;
    }
    if (last.length) this.recent = [...this.recent, ...last.reverse()].slice(-this.context);
  }
}
