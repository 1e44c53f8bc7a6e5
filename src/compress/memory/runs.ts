// Decides which runs of known lines are worth a reference, and what that reference says.
import { type Reference, rangeOf, type SameLines, sameLinesWords } from "../../digest/references.ts";
import type { LineRange } from "../../digest/types.ts";
import { estimateTokens } from "../../kernel/index.ts";
import type { Entry, Known, Passage } from "./history.ts";
import { bareLines, type Run, runsIn } from "./matching.ts";
import { isRerunOf, originName, type Source, shortPath } from "./origins.ts";
import { DIFF_SIGNS } from "./prefixes.ts";
import { commandPassageOf, type Section, TIMED } from "./sections.ts";
import type { View } from "./view.ts";

/**
 * What a reference must replace and save to be worth the reader's trip back. Code suffers more from holes than a log
 * does, and most from holes that only another file's text fills.
 */
const LEAST = {
  sameFile: { lines: 5, saving: 40 },
  otherFile: { lines: 12, saving: 100 },
  diff: { lines: 6, saving: 50 },
  output: { lines: 3, saving: 20 },
};
/** Anchors are the lines that stay at the ends of a run to show where it is. At most this many have words. */
const MOST_ANCHORS = 2;
/** A letter, or a digit that is not part of a line's number. */
const HAS_WORDS = /[A-Za-z\u00c0-\u1fff\u3040-\uffff]|\d[^\t→]*$/;

/** A reference, and the entry that it depends on. */
export interface KnownText extends Reference {
  entry?: Entry;
}

/** Makes the references of one section. */
class Referrer {
  private readonly lineCounts = new Map<Source, Map<number, number>>();

  constructor(
    private readonly view: View,
    private readonly section: Section,
    /** Every passage in sight, whose paths a reference's must not be confused with. */
    private readonly passages: readonly Passage[],
  ) {}

  /** `isTaken` marks the section's lines that are part of no run, and gains those that are now referred to. */
  referTo(sources: readonly Source[], isTaken: Uint8Array): KnownText[] {
    const { section } = this;
    // A file is read to see what is really in it, so a read rests only on outputs, in their own bytes.
    const isUsable = ({ passage }: Source): boolean =>
      section.kind !== "read" || (passage.isVerbatim && passage.kind !== "command");
    const ownFirst = sources.filter(isUsable).sort((a, b) => Number(this.isOwn(b)) - Number(this.isOwn(a)));
    const runs = ownFirst.length ? Array.from(runsIn(section, ownFirst, isTaken)) : [];
    const references = runs.flatMap((run) => this.referenceFor(this.withoutAnchors(run)) ?? []);
    for (const { from, to } of references) isTaken.fill(1, from - section.start, to - section.start);
    return references;
  }

  private isSameFile({ passage }: Source): boolean {
    return this.section.file !== undefined && this.section.file === passage.file;
  }

  private isRerun({ passage, entry, isOutdated }: Source): boolean {
    return !isOutdated && passage.kind === this.section.kind && isRerunOf(this.view, entry);
  }

  /** Whether the source is an earlier state of this same file or output. */
  private isOwn(source: Source): boolean {
    return this.isSameFile(source) || this.isRerun(source);
  }

  private leastFor({ from, source }: Run): { lines: number; saving: number } {
    if (this.section.kind === "read") return this.isOwn(source) ? LEAST.sameFile : LEAST.otherFile;
    return DIFF_SIGNS.includes(this.section.groups[from]) ? LEAST.diff : LEAST.output;
  }

  private referenceFor(run: Run): KnownText | undefined {
    const least = this.leastFor(run);
    if (run.to - run.from < least.lines) return undefined;
    const { printed } = this.view;
    const [from, to] = [run.from, run.to].map((index) => this.section.start + index);
    const words = sameLinesWords(this.describe(run, rangeOf(printed, { from, to })));
    const replaced = printed.slice(from, to).map(({ text }) => text);
    const saving = estimateTokens(replaced.join("\n")) - estimateTokens(`[${words}]`);
    return saving >= least.saving ? { from, to, words, entry: run.source.entry } : undefined;
  }

  /** Leaves anchors at each end, except where the reader knows without them where the run starts or stops. */
  private withoutAnchors(run: Run): Run {
    const { section } = this;
    const { from, to, source, at } = run;
    const { firstLine, exact } = source.passage;
    const isRerun = this.isRerun(source);
    const isPlaced = this.isSameFile(source) && !source.isOutdated && section.firstLine && firstLine;
    const isUnmoved = isPlaced ? (section.firstLine ?? 0) + from === firstLine + at : isRerun && at === 0;
    const endsWithSource = (isRerun || isPlaced) && at + to - from === exact.length;
    const endsAsAsked = isPlaced && isUnmoved && !isRerun && section.isRange;
    // In plain output, the line after the run is no change that needs the line before it.
    const isPlain = section.kind === "output" && !isRerun && !DIFF_SIGNS.includes(section.groups[from]);
    const hasKnownEnd = isPlain || (to === section.exact.length && (endsWithSource || endsAsAsked));
    // If the prefixes are new, an anchor has to show them.
    const hasOldPrefix = section.exact[from] === exact[at] || section.groups[from] === TIMED;
    const start = from === 0 && isUnmoved && hasOldPrefix ? from : from + this.anchorLength(run, from, 1);
    const end = hasKnownEnd ? to : to - this.anchorLength(run, to - 1, -1);
    return { from: start, to: end, source, at: at + start - from };
  }

  /** How many lines it takes, from one end of the run inwards, to reach one that the source has only once. */
  private anchorLength({ from, to, source, at }: Run, edge: number, step: number): number {
    const known = bareLines(this.section, source.passage);
    const counts = this.lineCounts.getOrInsertComputed(source, () =>
      known.reduce((tally, hash) => tally.set(hash, (tally.get(hash) ?? 0) + 1), new Map<number, number>()),
    );
    let [length, anchors] = [0, 0];
    for (let index = edge; length < to - from && anchors < MOST_ANCHORS; index += step) {
      length++;
      if (!HAS_WORDS.test(this.view.printed[this.section.start + index].text.slice(0, 200))) continue;
      anchors += counts.get(known[at + index - from]) === 1 ? MOST_ANCHORS : 1;
    }
    return length;
  }

  private describe({ from, to, source, at }: Run, outputLines: LineRange): SameLines {
    const { view, section, passages } = this;
    const { firstLine, exact, groups } = section;
    const { passage } = source;
    const counted = (first: number): LineRange => [first, first + to - from - 1];
    const indexes = Array.from({ length: to - from }, (_, offset) => from + offset);
    const differing = indexes.filter((index) => exact[index] !== passage.exact[at + index - from]);
    const apartFrom = differing.every((index) => groups[index] === TIMED) ? "times" : "prefixes";
    const needsPath = firstLine && view.sections.length > 1 && !this.isSameFile(source);
    // One long line of JSON may be printed as many, and its number would then claim too much.
    const [before, after] = [view.printed[section.start + from - 1], view.printed[section.start + to]];
    const isWithinLine = before?.last === outputLines[0] || after?.first === outputLines[1];
    return {
      count: isWithinLine ? to - from : undefined,
      lines: firstLine ? counted(firstLine + from) : outputLines,
      numbering: firstLine ? "file" : section.kind,
      path: needsPath ? shortPath(section, passages) : undefined,
      origin: originName(view, source, passages),
      originLines: passage.file && passage.firstLine ? counted(passage.firstLine + at) : undefined,
      apartFrom: differing.length ? apartFrom : undefined,
      sign: differing.length ? DIFF_SIGNS.find((sign) => sign === groups[from]) : undefined,
      isAll: to - from === exact.length,
    };
  }
}

function sourcesIn(entries: readonly Entry[], isOutdated: boolean): Source[] {
  return entries.flatMap((entry) => entry.passages.map((passage) => ({ passage, entry, isOutdated })));
}

/** References for the runs of lines that the agent has. `isTaken` marks printed lines to leave, and gains these. */
export function knownRuns(view: View, { latest, outdated }: Known, isTaken: Uint8Array): KnownText[] {
  const current = [...commandPassageOf(view).map((passage) => ({ passage })), ...sourcesIn(latest, false)];
  const passages = [...view.sections, ...[...latest, ...outdated].flatMap((entry) => entry.passages)];
  return view.sections.flatMap((section) => {
    const referrer = new Referrer(view, section, passages);
    const taken = isTaken.subarray(section.start, section.start + section.exact.length);
    // The latest state comes first, or an edit that was undone would pass for no change.
    const references = [...referrer.referTo(current, taken), ...referrer.referTo(sourcesIn(outdated, true), taken)];
    return references.sort((a, b) => a.from - b.from);
  });
}
