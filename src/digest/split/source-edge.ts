// Tells where a file's text ends and a tool's output begins, when nothing was printed between them.
import type { ReadStep, Step } from "../../shell/chain.ts";
import { GENERIC } from "../formats.ts";
import { indentOf, matchable } from "../lines.ts";
import { isInCodeFrame } from "../mark/code-frame.ts";
import { firstRules, keywordsIn } from "../mark/match.ts";
import { recognise } from "../recognise.ts";
import type { ScannedLines } from "../scan/scanned-lines.ts";
import { readHunk } from "../shapes/git/diff-reader.ts";
import type { DigestOptions } from "../types.ts";
import { isCodeLike, isDeclaration } from "../untouched.ts";
import { Nesting } from "./nesting.ts";
import { withoutAnyPrefix } from "./prefix-words.ts";

/** Files in which nearly every line reads as code, so that plain lines in a row are not theirs. */
const PLAIN_CODE_FILE = /\.(?:[cm]?[jt]sx?|pyi?|go|rs|java|kt|scala|php|[ch](?:pp|xx)?|cc|cs|swift|dart|zig|json)\b/;
/** The starts of diffs, matches, commits, listings, tables, logs and tracebacks, whichever tool printed them. */
const OUTPUT =
  /^(?:diff -\S+ \S+ \S+$|(?:---|\+\+\+) \S+\t\d|@@ -\d|\^?[0-9a-f]{7,12} (?:\S+ +)?\(.* \d{4}-\d\d-|[*|][*|/\\ ]* [0-9a-f]{7,12} |Traceback \(|={5,} |[\w./@-]+\.\w+[:-]\d+[:-]|\d+:\s|commit [0-9a-f]{40}|[-d][-r][-w][-x][-r]\S{5} |[0-9a-f]{7,12} \w+:? |(?:[A-Z][A-Z -]*[A-Z] {2,}){3}|(?:\w[^\t]*\t){5}|[├└]── |\[?(?:\d{4}-\d\d-\d\d[T ]|[A-Z][a-z]{2} [ \d]\d )\d\d:\d\d:\d\d)/;
/** Paths, system calls, packages and rows of values. A script has a few such lines too, so only many count. */
const LISTED =
  /^(?:\.\/\S+$|(?:\d+ +|\[pid +\d+\] )?\w+\(.*\) += [-\d?]|[a-z]{2} {2}\S+ {2,}\d|(?:[^\s,]*,){5}[^\s,]*$|(?: [^|]+ \|){3})/;
const MANIFEST_START = /^apiVersion: \S+$/;
const JSON_START = /^\[?\{"\w+":|^[[{]\n +["{]/;
const JSON_END = /^[\]}]$/;
const CAT_OF_JSON = /\bcat [\w./@-]+\.json$/;
const JSON_LINE = /^\s*(?:"|[[\]{}])/;
const JSON_FILE = /\.(?:json[c5l]?|ipynb|lock|webmanifest|\w+rc)\b/;
/** What a shell says of a command that printed nothing else. */
const COMPLAINT = /^(?:\S+: ){1,3}.*(?:such file|denied|not found|cannot)/;
const STARTS_WITH_FILE = /^[\w./-]*[./][\w-]+: \S/;
/** As `parallel --tag` prints it. */
const TAG = /^[A-Za-z./]\S*\t/;
const RULER = /^(?:---|===)/;
const LOOK_AHEAD = 6;
const MOST_UNPAIRED_QUOTES = 2;
const SHORTEST_EVIDENCE = 6;

export interface Edge {
  /** The first row after the source or, for source that comes last, its own first row. */
  row: number;
  isSure: boolean;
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
    const bare = texts.map((text) => withoutAnyPrefix(text).replace(TAG, ""));
    const rules = firstRules(bare, keywordsIn(this.lines), recognition);
    const signatures = recognition.builtIns.flatMap((format) => format.signatures ?? []);
    const readsJson = this.reads.some(({ command }) => JSON_FILE.test(command));
    const readsNumbered = this.reads.some(({ command }) => /\b(?:e?grep|rg) /.test(command));
    const readsYaml = this.reads.some(({ command }) => /\.(?:ya?ml|tpl)\b/.test(command));
    this.cachedEvidence = Uint8Array.from(texts, (whole, row) => {
      const [text, rule] = [matchable(whole), rules[row]];
      if (readsNumbered && /^\d+:/.test(text)) return 0;
      if (readsJson && JSON_LINE.test(text) && !/^\[\w/.test(text)) return 0;
      if (OUTPUT.test(text) || this.startsJson(row)) return 2;
      if (!readsYaml && MANIFEST_START.test(text)) return 2;
      if (signatures.some((signature) => text.startsWith(signature))) return 2;
      if (!rule) return Number(LISTED.test(text));
      if (rule.spec.action === "heading" || text.trim().length < SHORTEST_EVIDENCE) return 0;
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

  /** The row after the JSON document that starts at `row`, or `row` itself if none does. */
  afterJson(row: number, end: number): number {
    const { texts } = this.lines;
    if (row >= end || !this.startsJson(row)) return row;
    if (texts[row].length > 1) return row + 1;
    let last = row + 1;
    while (last < end && indentOf(texts[last]) !== 0) last++;
    return last < end && JSON_END.test(texts[last]) ? last + 1 : row;
  }

  /** A hunk's rows read as source, but its `@@` row says how many it has. */
  private hunkRowsAfter(row: number, end: number): number {
    return (readHunk(this.lines.texts, row, (next) => next < end)?.last ?? row) - row;
  }

  private startsJson(row: number): boolean {
    const { texts } = this.lines;
    return JSON_START.test(`${matchable(texts[row])}\n${texts[row + 1]?.slice(0, 20)}`);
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
