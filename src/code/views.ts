// Chooses which lines of a source to show. A shown line is always whole, exact and under its own number.
import type { LineRange } from "../digest/types.ts";
import { UserError } from "../system/errors.ts";
import type { Language } from "./languages/index.ts";
import { blank, type Line, linesOf, rangeText } from "./text.ts";
import type { Definition } from "./types.ts";

/** A numbered line, or the marker of a gap. */
export interface Row {
  text: string;
  lines: LineRange;
  isGap: boolean;
}

/** By line number, 1 for the lines of signatures. */
export function signatureLines(definitions: readonly Definition[], lineCount: number): Uint8Array {
  const wanted = new Uint8Array(lineCount + 1);
  for (const { start, signatureEnd } of definitions) wanted.fill(1, start, signatureEnd + 1);
  return wanted;
}

/** By line number, 1 for the lines that hold more than comments and space. */
export async function codeLines(text: string, language: Language): Promise<Uint8Array> {
  const reader = await language.load();
  if (!reader.comments) throw new UserError(`comments cannot be left out of ${language.name}`);
  let code = "";
  for (const { from, to } of reader.comments(text).sort((a, b) => a.from - b.from)) {
    if (from < code.length || (from === 0 && text.startsWith("#!"))) continue;
    code += text.slice(code.length, from) + blank(text.slice(from, to));
  }
  code += text.slice(code.length);
  return Uint8Array.from([0, ...Array.from(linesOf(code), (line) => Number(/\S/.test(line.text)))]);
}

/** The range's rows. Lines that are not wanted become a marker, unless they are only blank. */
export function* rowsOf(lines: Iterable<Line>, [first, last]: LineRange, wanted?: Uint8Array): Generator<Row> {
  let number = 0;
  let gap: Row[] = [];
  let gapStart = 0;
  function* closeGap(end: number): Generator<Row> {
    if (gapStart) yield gapRow([gapStart, end]);
    else yield* gap;
    [gap, gapStart] = [[], 0];
  }
  for (const { text } of lines) {
    if (++number < first) continue;
    if (number > last) break;
    const row: Row = { text: `${number}\t${text}`, lines: [number, number], isGap: false };
    if (!wanted || wanted[number]) {
      yield* closeGap(number - 1);
      yield row;
    } else if (!gapStart) {
      gap.push(row);
      if (text.trim() || gap.length > 1) gapStart = gap[0].lines[0];
    }
  }
  yield* closeGap(last);
}

/** The rows of several ranges, which are in order, with a marker between each two. */
export function* rowsOfRanges(text: string, ranges: readonly LineRange[], wanted?: Uint8Array): Generator<Row> {
  for (const [index, range] of ranges.entries()) {
    if (index) yield gapRow([ranges[index - 1][1] + 1, range[0] - 1]);
    yield* rowsOf(linesOf(text), range, wanted);
  }
}

const gapRow = (lines: LineRange): Row => ({ text: `[${rangeText(lines)}]`, lines, isGap: true });
