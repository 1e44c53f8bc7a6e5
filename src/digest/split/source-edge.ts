// Tells where a file's text ends and a tool's output begins, when nothing was printed between them.
import type { ReadStep, Step } from "../../shell/chain.ts";
import { indentOf, matchable } from "../lines.ts";
import { isInCodeFrame } from "../mark/code-frame.ts";
import type { ScannedLines } from "../scan/scanned-lines.ts";
import { readHunk } from "../shapes/git/diff-reader.ts";
import type { DigestOptions } from "../types.ts";
import { isCodeLike, isDeclaration } from "../untouched.ts";
import { Evidence, evidenceIn, startsJson } from "./evidence.ts";
import { Nesting } from "./nesting.ts";

/** Files in which nearly every line reads as code, so that plain lines in a row are not theirs. */
const PLAIN_CODE_FILE = /\.(?:[cm]?[jt]sx?|pyi?|go|rs|java|kt|scala|php|[ch](?:pp|xx)?|cc|cs|swift|dart|zig|json)\b/;
const JSON_END = /^[\]}]$/;
const CAT_OF_JSON = /\bcat [\w./@-]+\.json$/;
/** What a shell says of a command that printed nothing else. */
const COMPLAINT = /^(?:\S+: ){1,3}.*(?:such file|denied|not found|cannot)/;
const STARTS_WITH_FILE = /^[\w./-]*[./][\w-]+: \S/;
const RULER = /^(?:---|===)/;
const LOOK_AHEAD = 6;
const MOST_UNPAIRED_QUOTES = 2;

export interface Edge {
  /** The first row after the source or, for source that comes last, its own first row. */
  row: number;
  isSure: boolean;
}

export class SourceFinder {
  private cachedEvidence?: Uint8Array;

  /** The arguments are those of `evidenceIn`. */
  constructor(
    private readonly lines: ScannedLines,
    private readonly options: DigestOptions,
    private readonly reads: readonly ReadStep[],
    private readonly ignoresListings = false,
  ) {}

  private get evidence(): Uint8Array {
    this.cachedEvidence ??= evidenceIn(this.lines, this.options, this.reads, this.ignoresListings);
    return this.cachedEvidence;
  }

  /** Where the source ends that `steps` printed at the start of the rows (`direction` 1) or at their end (-1). */
  edge(steps: readonly Step[], first: number, end: number, direction: 1 | -1): Edge {
    const from = direction > 0 ? first : end - 1;
    const edgeAfter = (count: number, isSure: boolean): Edge => ({
      row: direction > 0 ? first + count : end - count,
      isSure,
    });
    if (!steps.some(({ kind }) => kind === "read")) return edgeAfter(0, true);
    const { texts } = this.lines;
    const afterFiles = direction > 0 ? this.afterJsonFiles(steps, first, end) : undefined;
    if (afterFiles) return { row: afterFiles, isSure: true };
    let most = steps.reduce((sum, step) => sum + (step.kind === "read" ? (step.mostLines ?? end) : 2), 0);
    for (let row = first; direction > 0 && COMPLAINT.test(texts[row] ?? ""); row++) most++;
    // A range may start or stop inside a string or a block, so only whole files say when their brackets are closed.
    const reads = steps.filter((step) => step.kind === "read");
    const inOrder = direction > 0 ? reads : reads.toReversed();
    const firstWhole = inOrder.findIndex(({ mostLines }) => mostLines === undefined);
    const inRanges = inOrder.slice(0, Math.max(firstWhole, 0)).reduce((sum, { mostLines = 0 }) => sum + mostLines, 0);
    const isWholeCode = inOrder
      .slice(Math.max(firstWhole, 0))
      .every(({ command }) => PLAIN_CODE_FILE.test(command) && !/ -n '?(?!1,)\d|tail/.test(command));
    const [size, isRange] = [Math.min(most, end - first), firstWhole !== 0];
    const lineAt = (count: number): string => matchable(texts[from + count * direction]);
    const range = Array.from({ length: isRange ? Math.min(size, inRanges || most) : 0 }, (_, count) => lineAt(count));
    // A quote that never closes was the end of one that opened before a range began, so the search is made without it.
    for (const unpaired: number[] = []; unpaired.length <= MOST_UNPAIRED_QUOTES; ) {
      let nesting = new Nesting(direction, range);
      let [hasCode, lastUnquoted] = [false, 0];
      for (let count = 0; count < size; count++) {
        const row = from + count * direction;
        if (count === inRanges && count) nesting = new Nesting(direction);
        if (!nesting.isQuoted) lastUnquoted = count;
        const isBetween = !nesting.isQuoted && indentOf(texts[row]) >= 0;
        if (isBetween && this.opensOutput(row, direction, first, end))
          return edgeAfter(count - (direction < 0 ? this.hunkRowsAfter(row, end) : 0), true);
        const mayEnd = isBetween && isWholeCode && hasCode && count >= inRanges && !nesting.depth;
        if (mayEnd && this.isPlainFrom(row, direction, first, end)) return edgeAfter(count, false);
        if (!unpaired.includes(count)) nesting.take(lineAt(count));
        hasCode ||= isDeclaration(lineAt(count)) || JSON_END.test(texts[row]);
      }
      if (!nesting.isQuoted || firstWhole < 0) break;
      unpaired.push(lastUnquoted);
    }
    return edgeAfter(size, true);
  }

  /** Where a tool's output begins (`direction` 1) or ends (-1), past any number of lines of source and of listings. */
  edgeOfTool(first: number, end: number, direction: 1 | -1): number {
    return this.edge([{ kind: "read", command: "", readKind: "exact" }], first, end, direction).row;
  }

  /** The row after the JSON document that starts at `row`, or `row` itself if none does. */
  afterJson(row: number, end: number): number {
    const { texts } = this.lines;
    if (row >= end || !startsJson(texts, row)) return row;
    if (texts[row].length > 1) return row + 1;
    let last = row + 1;
    while (last < end && indentOf(texts[last]) !== 0) last++;
    return last < end && JSON_END.test(texts[last]) ? last + 1 : row;
  }

  /** A hunk's rows read as source, but its `@@` row says how many it has. */
  private hunkRowsAfter(row: number, end: number): number {
    return (readHunk(this.lines.texts, row, (next) => next < end)?.last ?? row) - row;
  }

  /** Where the steps' output ends, if each printed one whole JSON file. */
  private afterJsonFiles(steps: readonly Step[], first: number, end: number): number | undefined {
    let row = first;
    for (const step of steps) {
      const next = step.kind === "read" && CAT_OF_JSON.test(step.command) ? this.afterJson(row, end) : row;
      if (next === row) return undefined;
      row = next;
    }
    return row;
  }

  /** The rows that reads between two other commands may have printed: from the first stretch of code to the last. */
  within(reads: readonly ReadStep[], first: number, end: number): [first: number, end: number] | undefined {
    const isCode = reads.every(({ command }) => PLAIN_CODE_FILE.test(command));
    const mayBeSource = (row: number): boolean => {
      const text = matchable(this.lines.texts[row]);
      if (this.evidence[row] || isInCodeFrame(text) || STARTS_WITH_FILE.test(text)) return false;
      return isCode ? isCodeLike(text) : text.trim() !== "";
    };
    let [start, stop] = [first, end];
    while (start < end && !mayBeSource(start)) start++;
    if (start === end) return undefined;
    while (!mayBeSource(stop - 1)) stop--;
    while (start > first && !this.evidence[start - 1]) start--;
    while (stop < end && !this.evidence[stop]) stop++;
    return [start, stop];
  }

  /** The next few rows with text, from `row` on. */
  private ahead(row: number, direction: number, first: number, end: number): number[] {
    const rows: number[] = [];
    for (; row >= first && row < end && rows.length < LOOK_AHEAD; row += direction)
      if (indentOf(this.lines.texts[row]) >= 0) rows.push(row);
    return rows;
  }

  /** One such line may be a file's own. It opens a tool's output if more follow, or no code does. */
  private opensOutput(row: number, direction: number, first: number, end: number): boolean {
    const { evidence } = this;
    if (!evidence[row]) return false;
    const rows = this.ahead(row, direction, first, end);
    const weight = rows.reduce((sum, next) => sum + evidence[next], 0);
    return (
      weight >= 4 ||
      (evidence[row] === Evidence.Strong && !rows.some((next) => isDeclaration(matchable(this.lines.texts[next]))))
    );
  }

  private isPlainFrom(row: number, direction: number, first: number, end: number): boolean {
    if (RULER.test(this.lines.texts[row])) return true;
    const rows = this.ahead(row, direction, first, end);
    const codeLike = rows.filter((next) => !this.evidence[next] && isCodeLike(matchable(this.lines.texts[next])));
    const isAtMargin = direction < 0 || indentOf(this.lines.texts[row]) === 0;
    return isAtMargin && rows.length === LOOK_AHEAD && codeLike.length <= 1 && codeLike[0] !== row;
  }
}
