// The only code that writes digest text. Promise 2: rows are the tool's own words, and tc's are in brackets.
import { clip } from "./clip.ts";
import { counted, headingAfter } from "./lines.ts";
import type { Page } from "./page.ts";
import { Role, type Sheet } from "./sheet.ts";
import type { Digest, LineRange, PrintedLine } from "./types.ts";

/** What a usual footer costs. */
export const FOOTER_TOKENS = 25;
/** Room for any footer, whose command may hold a long path. */
export const FOOTER_CHARS = 200;
const BARE_MARKER_TOKENS = 6;
const FEWEST_LABELLED_LINES = 4;

export interface Rendering {
  text: string;
  gaps: LineRange[];
  printed?: PrintedLine[];
}

/** What the hidden rows from `first` to `last` are. Findings that no note names are always counted. */
function labelOf(sheet: Sheet, unnamed: ReadonlyMap<number, string>, first: number, last: number): string {
  const [counts, labels] = [new Map<string, number>(), new Map<string, number>()];
  const captions: string[] = [];
  let lines = 0;
  for (let row = first; row <= last; row++) {
    const caption = sheet.captions.get(row);
    if (caption) captions.push(caption);
    const weight = sheet.page.weights[row];
    const name = sheet.roles[row] === Role.Pass ? sheet.labels[row] : unnamed.get(row);
    const label = name ?? sheet.labels[row];
    if (sheet.roles[row] !== Role.Blank) lines += weight;
    if (label) (name ? counts : labels).set(label, ((name ? counts : labels).get(label) ?? 0) + weight);
  }
  // Rows of a huge output stand for lines elsewhere too, so their counts do not hold for this gap.
  if (!sheet.page.isComplete) for (const name of counts.keys()) if (name.startsWith("passing")) counts.delete(name);
  // The size limit can join many gaps into one, whose captions would then fill the digest.
  if (captions.length > 1 && captions.join(", ").length > sheet.limits.maxChars / 3) captions.length = 0;
  if (counts.size || captions.length)
    return [...captions, ...[...counts].map(([name, count]) => counted(count, name))].join(", ");
  const isAskedFor = sheet.isFiltered(first);
  const [label = "", count = 0] = [...labels].sort((a, b) => b[1] - a[1])[0] ?? [];
  return count >= lines * 0.7 && (lines >= FEWEST_LABELLED_LINES || isAskedFor) ? label : "";
}

/** Shows each run that is cheaper than its marker. */
export function revealCheapRuns(sheet: Sheet, shown: Uint8Array): void {
  const { page, size, forms } = sheet;
  for (let first = 0; first < size; first++) {
    if (shown[first]) continue;
    let [last, tokens] = [first, page.tokens[first]];
    while (last + 1 < size && !shown[last + 1]) tokens += page.tokens[++last];
    const isWhole =
      page.isCarried ||
      (page.numbers[last + 1] ?? page.lineCount + 1) - (page.numbers[first - 1] ?? 0) === last - first + 2;
    const isAskedFor = sheet.isFiltered(first);
    if (isWhole && tokens <= BARE_MARKER_TOKENS && last - first < 6 && !forms.has(first) && !isAskedFor)
      shown.fill(1, first, last + 1);
    first = last;
  }
}

function notesByRow(sheet: Sheet, shown: Uint8Array): Map<number, string> {
  const notes = new Map<number, string>();
  for (const [owner, { text, first, last }] of sheet.notes) {
    if (!shown[owner]) continue;
    let row = last;
    while (row > first && (!shown[row] || sheet.roles[row] === Role.Blank)) row--;
    row = Math.max(row, owner);
    notes.set(row, `${notes.get(row) ?? ""}\n[${text}]`);
  }
  return notes;
}

function unnamedFindings(sheet: Sheet, shown: Uint8Array): Map<number, string> {
  const unnamed = new Map<number, string>();
  for (const finding of sheet.findings) {
    let representative = finding;
    while (representative.foldedInto) representative = representative.foldedInto;
    if (!shown[representative.head]) unnamed.set(finding.head, finding.label);
  }
  return unnamed;
}

/** The lines of the original between two shown rows. Where there are none, the range ends before it starts. */
function linesBetween({ numbers, pieces, lineCount, isCarried }: Page, previous: number, row: number): LineRange {
  if (isCarried) {
    const hidden = numbers.subarray(previous + 1, row).toSorted();
    return hidden.length ? [hidden[0], hidden[hidden.length - 1]] : [1, 0];
  }
  // Between pieces of one long line, the gap lies inside that line.
  const from = previous < 0 ? 1 : numbers[previous] + 1 - pieces[previous];
  return [from, row < numbers.length ? numbers[row] - 1 + pieces[row] : lineCount];
}

export function render(sheet: Sheet, shown: Uint8Array): Rendering {
  const { numbers, pieces, texts, lineCount } = sheet.page;
  const [notes, unnamed] = [notesByRow(sheet, shown), unnamedFindings(sheet, shown)];
  const printed: PrintedLine[] = [];
  const gaps: LineRange[] = [];
  let [previous, canJoin] = [-1, false];
  let heading: string | undefined;
  for (let row = 0; row <= sheet.size; row++) {
    if (row < sheet.size && !shown[row]) continue;
    const [from, to] = linesBetween(sheet.page, previous, row);
    if (from <= to) {
      const label = pieces[previous] || pieces[row] ? "in part" : labelOf(sheet, unnamed, previous + 1, row - 1);
      const text = `[${from === to ? from : `${from}-${to}`}${label && `: ${label}`}]`;
      printed.push({ text, first: from, last: to, isGap: true });
      gaps.push([from, to]);
      canJoin = false;
    }
    if (row === sheet.size) break;
    previous = sheet.spans.get(row) ?? row;
    const form = sheet.forms.get(row);
    const text = clip(sheet, row, form ?? texts[row]);
    const isWhole = !sheet.shortened.has(row) && text === (form ?? texts[row]);
    if (!isWhole) gaps.push([numbers[row], numbers[previous]]);
    const place = { first: numbers[row], last: numbers[previous] };
    const line = {
      ...place,
      text,
      source: isWhole && !pieces[row] && previous === row ? (sheet.sources.get(row) ?? texts[row]) : undefined,
    };
    const [above, join, last] = [sheet.headings.get(row), sheet.joins.get(row), printed[printed.length - 1]];
    if (form === "") {
      if (canJoin) extend(last, line, "");
    } else {
      if (join !== undefined && canJoin && above === heading) extend(last, line, join);
      else printed.push({ ...line, heading: above });
      [heading, canJoin] = [above, true];
    }
    const note = notes.get(row);
    row = previous;
    if (note === undefined) continue;
    printed.push({ ...place, text: note.slice(1), isNote: true });
    canJoin = false;
  }
  const { droppedAlarms } = sheet.page;
  if (droppedAlarms) {
    const text = `[${counted(droppedAlarms, "more distinct lines")} with words such as "error" or "warn"]`;
    printed.push({ text, first: lineCount, last: lineCount, isNote: true });
  }
  return { text: textOf(printed), gaps, printed };
}

function extend(line: PrintedLine, next: PrintedLine, separator: string): void {
  line.text += separator + next.text;
  line.last = next.last;
  line.source = line.source === undefined || next.source === undefined ? undefined : `${line.source}\n${next.source}`;
}

/** The lines as text, with each heading above the first line that has it. */
export function textOf(printed: readonly PrintedLine[]): string {
  let heading: string | undefined;
  const lines = printed.map((line) => {
    const above = headingAfter(line.heading, heading);
    if (!line.isGap && !line.isNote) heading = line.heading;
    return above === undefined ? line.text : `${above}\n${line.text}`;
  });
  return `${lines.join("\n")}\n`;
}

/** The last line of a digest that hides text. `retrieval` is such as `tc show 7f3a91c2 [A-B | --grep RE]`. */
export function footer({ lineCount, firstLine }: Pick<Digest, "lineCount" | "firstLine">, retrieval: string): string {
  return `[${counted(lineCount, "lines")} in full${firstLine ? `, with line ${firstLine} as 1` : ""}: ${retrieval}]\n`;
}
