// Writes the digest's lines. Promise 2: they are the tool's own words, every gap is marked, and tc's are in brackets.
import { Flag } from "../../kernel/scanner.ts";
import type { FoldedPart } from "../fold/index.ts";
import { headingAfter } from "../lines.ts";
import type { LineRange, PrintedLine } from "../types.ts";
import type { Unit } from "../unit.ts";
import { captionEntries } from "./captions.ts";
import { clip } from "./clip.ts";
import { type Gap, GapCaptions } from "./gaps.ts";
import { JsonWriter } from "./json.ts";
import { gapMarker, OVERWRITTEN, remark } from "./markers.ts";

export interface Rendering {
  printed: PrintedLine[];
  /** The lines that are not shown in full. */
  gaps: LineRange[];
  /** How many values of JSON are shown. */
  shownValues: number;
}

/** Sorted lines as ranges. */
function rangesOf(lines: readonly number[]): LineRange[] {
  const ranges: [number, number][] = [];
  for (const line of lines) {
    const last = ranges.at(-1);
    if (last && line <= last[1] + 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}

class PartWriter {
  readonly printed: PrintedLine[] = [];
  readonly gaps: LineRange[] = [];
  readonly json: JsonWriter;
  /** The gaps, by the index of their markers in `printed`. Captions come last, since they share one allowance. */
  private readonly marked = new Map<number, Gap>();
  private readonly notes = new Map<number, string[]>();
  /** The rows since the last that was printed, which is `previous`. */
  private hidden: number[] = [];
  private previous = -1;

  constructor(
    private readonly folded: FoldedPart,
    private readonly shown: Uint8Array,
  ) {
    this.json = new JsonWriter(
      folded.units.filter(({ id, pick }) => pick && shown[id]),
      folded.part.options.lossless,
    );
    for (const { text, first, last, unit } of folded.notes) {
      const isShown = (row: number): boolean => shown[folded.units[row].id] === 1;
      let [row, hasHidden] = [last, false];
      while (row > first && (!isShown(row) || folded.units[row].kind === "blank")) row--;
      for (let at = first; at <= last && unit === undefined && !hasHidden; at++) hasHidden = !isShown(at);
      if (unit === undefined ? hasHidden && isShown(row) : shown[unit])
        this.notes.getOrInsert(folded.units[row].id, []).push(text);
    }
  }

  write(): void {
    const { units, part } = this.folded;
    const size = part.lines.texts.length;
    const positions = new Map<Unit, number>();
    for (let row = 0; row < size; row++) {
      const unit = units[row];
      if (part.isRearranged && part.headings?.[row] !== part.headings?.[row - 1] && this.hidden.length)
        this.closeGap(row);
      if (!this.shown[unit.id]) this.hidden.push(row);
      else if (unit.document) row = this.writeDocument(unit);
      else {
        const position = unit.rows.length > 1 ? (positions.get(unit) ?? 0) : 0;
        if (unit.rows.length > 1) positions.set(unit, position + 1);
        this.writeRow(unit, position);
      }
    }
    this.closeGap(size);
    const [captions, ofEntries] = [
      new GapCaptions(this.folded, this.shown),
      captionEntries(this.folded, this.shown, [...this.marked.values()]),
    ];
    for (const [index, gap] of this.marked)
      this.printed[index].text = gapMarker(gap.lines, ofEntries.get(gap) ?? captions.captionOf(gap));
  }

  private headingOf(row: number): string | undefined {
    const [outer, own] = [this.folded.part.headings?.[row], this.folded.units[row].heading];
    return outer && own ? `${outer}\n${own}` : (outer ?? own);
  }

  /** Marks what lies between the last row that was printed and `next`, if anything does. */
  private closeGap(next: number): void {
    const { lines, span, isRearranged, headings } = this.folded.part;
    const { numbers, passesBefore, othersBefore } = lines;
    const [rows, previous] = [this.hidden, this.previous];
    const [above, below] = [numbers[previous] ?? span[0] - 1, numbers[next] ?? span[1] + 1];
    this.previous = next;
    if (!rows.length && (isRearranged || below <= above + 1) && !(below === above && othersBefore[next])) return;
    this.hidden = [];
    const hiddenLines = rows.map((row) => numbers[row]).sort((a, b) => a - b);
    const [lowest = above + 1, highest = below - 1] = [hiddenLines[0], hiddenLines.at(-1)];
    const [first, last] = isRearranged
      ? [lowest, highest]
      : [Math.min(lowest, above + 1, below), Math.max(highest, below - 1, above)];
    const isInLine = !isRearranged && (first === above || last === below);
    let [passes, others] = [0, 0];
    for (let row = previous + 1; row <= next && row < numbers.length; row++)
      [passes, others] = [passes + passesBefore[row], others + othersBefore[row]];
    // Lines that have no row say nothing of themselves, unless they are a sample's.
    if (lines.isComplete && !isRearranged && last - first >= rows.length) others++;
    this.marked.set(this.printed.length, { lines: [first, last], rows, passes, others, isInLine });
    this.printed.push({ text: "", first, last, isGap: true, heading: isRearranged ? headings?.[rows[0]] : undefined });
    for (const range of isRearranged ? rangesOf(hiddenLines) : [[first, last] as const]) this.gaps.push(range);
  }

  private writeRow(unit: Unit, position: number): void {
    const { texts, numbers, flags } = this.folded.part.lines;
    const [row, form] = [unit.rows[position], unit.forms?.[position]];
    const number = numbers[row];
    if (form === "") {
      // Its words are printed elsewhere, so amid hidden rows it is only one more line of their gap.
      if (!this.hidden.length) this.closeGap(row);
      const last = this.printed.at(-1);
      if (last && !last.isGap && !last.isNote && !this.hidden.length && position > 0) last.last = number;
      return;
    }
    this.closeGap(row);
    const isSource = unit.kind === "source";
    const clipped = isSource ? texts[row] : clip(this.folded, unit, row, form ?? texts[row]);
    const isWhole = isSource || (!unit.isShortened && clipped === (form ?? texts[row]) && !(flags[row] & Flag.Redrawn));
    if (!isWhole) this.gaps.push([number, number]);
    const standsFor = [texts[row]];
    for (let next = position + 1; unit.forms?.[next] === ""; next++) standsFor.push(texts[unit.rows[next]]);
    const source = isWhole && !(flags[row] & Flag.Piece) ? standsFor.join("\n") : undefined;
    const text = !isSource && flags[row] & Flag.Overwritten ? `${OVERWRITTEN}${clipped}` : clipped;
    this.printed.push({ text, first: number, last: number, source, heading: this.headingOf(row) });
    if (position === unit.rows.length - 1) this.writeNotes(unit, number);
  }

  /** Returns the document's last row. */
  private writeDocument(unit: Unit): number {
    const { numbers } = this.folded.part.lines;
    const lastRow = unit.rows[unit.rows.length - 1];
    const [first, last] = [numbers[unit.id], numbers[lastRow]];
    this.closeGap(unit.id);
    this.previous = lastRow;
    const { text, isShortened } = this.json.writeDocument(unit.document as NonNullable<Unit["document"]>);
    if (isShortened) this.gaps.push([first, last]);
    for (const line of text.split("\n"))
      this.printed.push({ text: line, first, last, source: line, heading: this.headingOf(unit.id) });
    this.writeNotes(unit, last);
    return lastRow;
  }

  private writeNotes({ id }: Unit, line: number): void {
    for (const text of this.notes.get(id) ?? [])
      this.printed.push({ text: remark(text), first: line, last: line, isNote: true });
  }
}

export function render(folded: FoldedPart, shown: Uint8Array): Rendering {
  const writer = new PartWriter(folded, shown);
  writer.write();
  return { printed: writer.printed, gaps: writer.gaps, shownValues: writer.json.shownValues };
}

/** The lines as text, with each heading above the first line that has it. */
export function textOf(printed: readonly PrintedLine[]): string {
  let heading: string | undefined;
  const lines = printed.map((line) => {
    const above = headingAfter(line.heading, heading);
    if (line.heading !== undefined || (!line.isGap && !line.isNote)) heading = line.heading;
    return above === undefined ? line.text : `${above}\n${line.text}`;
  });
  return `${lines.join("\n")}\n`;
}
