// Tells where a file's text ends and a tool's output begins, when nothing was printed between them.
import type { ReadStep, Step } from "../../shell/chain.ts";
import { GENERIC } from "../formats.ts";
import { indentOf, matchable } from "../lines.ts";
import { firstRules, keywordsIn } from "../mark/match.ts";
import { recognise } from "../recognise.ts";
import type { ScannedLines } from "../scan/scanned-lines.ts";
import type { DigestOptions } from "../types.ts";
import { isCodeLike, isDeclaration } from "../untouched.ts";

/** Files in which nearly every line reads as code, so that plain lines in a row are not theirs. */
const PLAIN_CODE_FILE = /\.(?:[cm]?[jt]sx?|pyi?|go|rs|java|kt|scala|php|[ch](?:pp|xx)?|cc|cs|swift|dart|zig)\b/;
/** The starts of diffs, matches, commits, listings, tables, logs and tracebacks, whichever tool printed them. */
const OUTPUT =
  /^(?:diff --git |@@ -\d|Traceback \(|={5,} |[\w./@-]+\.\w+[:-]\d+[:-]|\d+:\s|commit [0-9a-f]{40}|[-d][-r][-w][-x][-r]\S{5} |[0-9a-f]{7,12} \w+:? |(?:[A-Z][A-Z -]*[A-Z] {2,}){3}|(?:\w[^\t]*\t){5}|[├└]── |\[?(?:\d{4}-\d\d-\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )\d\d:\d\d:\d\d)/;
const JSON_START = /^\[?\{"\w+":|^[[{]\n +["{]/;
const JSON_LINE = /^\s*(?:"|[[\]{}])/;
const JSON_FILE = /\.(?:json[c5l]?|ipynb|lock|webmanifest|\w+rc)\b/;
/** What a shell says of a command that printed nothing else. */
const COMPLAINT = /^(?:\S+: ){1,3}.*(?:such file|denied|not found|cannot)/;
const QUOTES = /"""|'''|```|`|\/\*|\*\//g;
/** Strings, regular expressions and comments that end on their own line, and escaped characters. */
const WITHIN_A_LINE =
  /\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?<!`)`(?:\\.|[^`\\])+`|(?:\/\/|# ).*|\/\*.*?\*\/|(?<=^\s*|[=(,:!&|?] ?)\/(?![*\s])(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+\//g;
const RULER = /^(?:---|===)/;
const LOOK_AHEAD = 6;
const SHORTEST_EVIDENCE = 6;

export interface Edge {
  /** The first row after the source or, for source that comes last, its own first row. */
  row: number;
  isSure: boolean;
}

/** The quote or comment and the brackets that are open. Source can only end where none is. */
class Nesting {
  private closer?: string;
  depth = 0;

  /** `direction` is -1 where lines are taken from the last to the first. */
  constructor(private readonly direction: number) {}

  get isQuoted(): boolean {
    return this.closer !== undefined;
  }

  take(text: string): void {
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

export class SourceFinder {
  private cachedEvidence?: Uint8Array;

  /** `options` has the commands that are no reads. */
  constructor(
    private readonly lines: ScannedLines,
    private readonly options: DigestOptions,
    private readonly reads: readonly ReadStep[],
  ) {}

  /** Per row, 1 if it reads as a tool's output, and 2 if as that of a tool which tc knows. */
  private get evidence(): Uint8Array {
    if (this.cachedEvidence) return this.cachedEvidence;
    const { texts } = this.lines;
    const recognition = recognise(this.lines, this.options);
    const rules = firstRules(texts, keywordsIn(this.lines), recognition);
    const signatures = recognition.builtIns.flatMap((format) => format.signatures ?? []);
    const readsJson = this.reads.some(({ command }) => JSON_FILE.test(command));
    this.cachedEvidence = Uint8Array.from(texts, (whole, row) => {
      const [text, rule] = [matchable(whole), rules[row]];
      if (readsJson && JSON_LINE.test(text) && !/^\[\w/.test(text)) return 0;
      if (OUTPUT.test(text) || JSON_START.test(`${text}\n${texts[row + 1]?.slice(0, 20)}`)) return 2;
      if (signatures.some((signature) => text.startsWith(signature))) return 2;
      if (!rule || rule.spec.action === "heading" || text.trim().length < SHORTEST_EVIDENCE) return 0;
      if (rule.format.name !== GENERIC) return isDeclaration(text) ? 0 : 2;
      return Number(!isCodeLike(text));
    });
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
    let nesting = new Nesting(direction);
    let hasCode = false;
    for (let count = 0; count < Math.min(most, end - first); count++) {
      const row = from + count * direction;
      if (count === inRanges) nesting = new Nesting(direction);
      const isBetween = !nesting.isQuoted && indentOf(texts[row]) >= 0;
      if (isBetween && this.opensOutput(row, direction, first, end)) return edgeAfter(count, true);
      const mayEnd = isBetween && isWholeCode && hasCode && count >= inRanges && !nesting.depth;
      if (mayEnd && this.isPlainFrom(row, direction, first, end)) return edgeAfter(count, false);
      nesting.take(matchable(texts[row]));
      hasCode ||= isDeclaration(matchable(texts[row]));
    }
    return edgeAfter(Math.min(most, end - first), true);
  }

  /** The rows that reads between two other commands may have printed: from the first stretch of code to the last. */
  within(reads: readonly ReadStep[], first: number, end: number): [first: number, end: number] | undefined {
    const isCode = reads.every(({ command }) => PLAIN_CODE_FILE.test(command));
    const mayBeSource = (row: number): boolean => {
      const text = matchable(this.lines.texts[row]);
      return !this.evidence[row] && (isCode ? isCodeLike(text) : text.trim() !== "");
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
      weight >= 4 || (evidence[row] === 2 && !rows.some((next) => isDeclaration(matchable(this.lines.texts[next]))))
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
