// JSON: one document or many, pretty or on one line, alone or between other lines.

import { estimateTokens } from "../../../kernel/index.ts";
import type { Sheet } from "../../sheet.ts";
import type { Shape } from "../index.ts";
import { hideRows, isFree, isMainContent, noteTally, showRows, tokensIn } from "./claim.ts";
import { Keep, listOf } from "./datum.ts";
import { type JsonDatum, JsonReader } from "./json-reader.ts";
import { JsonWriter } from "./json-writer.ts";
import { plan } from "./plan.ts";

const NAME = "json";
const OPENS_JSON = /^\s*(?:\{\s*(?:"|$)|\[\s*(?:["{[]|$|[-\d.]+,))/;
/** curl's progress meter has no line break of its own before the body. */
const METER = /^[ \d.kMG]{20,60}(?:[-\d]+:[-\d]{2}:[-\d]{2} +){3}[\d.kMG]+(?=[[{])/;
/** What may follow a value on its line: a separator, or what curl's `-w` adds. */
const LONGEST_TRAILER = 100;
const CHARS_PER_TOKEN = 4;
/** The tokens that a line of pretty JSON spends on its break and indentation. */
const LAYOUT_TOKENS = 1.5;

interface Document {
  value: JsonDatum;
  first: number;
  last: number;
}

/**
 * Where JSON starts in the row, or -1. Indented JSON belongs to the line above it, unless it opens the
 * output or is the next record of a list whose start is missing, as after `tail`.
 */
function openingIn(texts: readonly string[], row: number): number {
  const text = texts[row];
  const code = text.charCodeAt(0);
  if (code === 123 || code === 91 || (row === 0 && code === 32 && /^\s*[[{]/.test(text)))
    return OPENS_JSON.test(text) ? 0 : -1;
  if (text.endsWith("{") && texts[row - 1] === `${text.slice(0, -1)}},`) return 0;
  return row < 40 && text.length > 70 ? (METER.exec(text)?.[0].length ?? -1) : -1;
}

class Source {
  readonly text: string;
  /** Where each row starts, and where one more would. */
  readonly starts: Uint32Array;

  constructor(texts: readonly string[]) {
    this.text = texts.join("\n");
    this.starts = new Uint32Array(texts.length + 1);
    for (let row = 0; row < texts.length; row++) this.starts[row + 1] = this.starts[row] + texts[row].length + 1;
  }

  rowAt(offset: number, low = 0): number {
    for (let high = this.starts.length - 1; high - low > 1; ) {
      const middle = (low + high) >> 1;
      if (this.starts[middle] <= offset) low = middle;
      else high = middle;
    }
    return low;
  }
}

function isUsable(sheet: Sheet, source: Source, { value, first, last }: Document, stop: number): boolean {
  const { numbers, pieces } = sheet.page;
  if (numbers[last] - numbers[first] !== last - first || !isFree(sheet, last)) return false;
  const trailer = source.starts[last + 1] - 1 - value.last;
  if (!value.isOpen) return trailer <= LONGEST_TRAILER && value.children !== undefined;
  const breaksOff = source.rowAt(stop) >= sheet.size - 2 || last - first >= 20;
  // What is left of the value that was cut off, such as an issue's body, is shown as it is.
  const fits = trailer <= Math.min(sheet.limits.ceiling * CHARS_PER_TOKEN, sheet.limits.maxChars / 2);
  const isInText = source.text[stop] === '"' && !source.text.slice(stop + 1, value.last + trailer).match(/(?<!\\)"/);
  return breaksOff && fits && !pieces[first] && (isInText || value.size > Math.max(trailer, 200));
}

function mark(sheet: Sheet): void {
  const { texts, page } = sheet;
  const start = texts.findIndex((_, row) => openingIn(texts, row) >= 0);
  if (start < 0) return;
  const source = new Source(texts);
  const reader = new JsonReader(source.text);
  const root = listOf();
  const documents: Document[] = [];
  let [rows, tokens, stump] = [0, 0, 0];
  for (let first = start; first < sheet.size; first++) {
    const column = isFree(sheet, first) ? openingIn(texts, first) : -1;
    const value = column < 0 ? undefined : reader.read(source.starts[first] + column, root);
    if (!value) continue;
    const last = value.last <= source.starts[first + 1] ? first : source.rowAt(value.last - 1, first);
    const document = { value, first, last };
    if (isUsable(sheet, source, document, reader.at)) {
      documents.push(document);
      root.size += value.size;
      rows += last - first + 1;
      if (value.isOpen) stump += estimateTokens(source.text.slice(value.last, source.starts[last + 1] - 1));
      tokens += tokensIn(sheet, first, last);
    } else root.children?.pop();
    first = last;
  }
  if (!documents.length || !isMainContent(sheet, rows, tokens)) return;

  plan(sheet, root, Math.max(tokens - stump - (rows - documents.length) * LAYOUT_TOKENS, (tokens - stump) / 3, 1));
  const writer = new JsonWriter(source.text, (offset) => page.numbers[source.rowAt(offset)]);
  const isWhole = root.keep === Keep.Whole;
  let hidesDocuments = false;
  for (const [index, { value, first, last }] of documents.entries()) {
    sheet.claim(first, last, NAME);
    if (!isWhole && !value.keep && documents.length > 1) {
      hideRows(sheet, first, last);
      hidesDocuments = true;
      continue;
    }
    writer.hasLeftOut = false;
    const json = writer.write(value, isWhole, documents.length > 1 ? `${index}.` : "");
    const [before, after] = [source.starts[first], source.starts[last + 1] - 1];
    const meter = source.text.slice(before, value.first).trimEnd();
    showRows(sheet, first, first);
    sheet.forms.set(first, (meter && `${meter}\n`) + json + source.text.slice(value.last, after));
    if (last > first) sheet.spans.set(first, last);
    if (writer.hasLeftOut) sheet.shortened.add(first);
  }
  // The records of a list that broke off are not all here to be counted.
  const areAllWhole = documents.every(({ value, first }) => !value.isOpen && !texts[first].startsWith(" "));
  if (hidesDocuments && areAllWhole)
    noteTally(sheet, root.tally, documents[0].first, documents[documents.length - 1].last);
}

export const json: Shape = { name: NAME, mark };
