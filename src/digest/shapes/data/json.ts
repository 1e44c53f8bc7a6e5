// JSON: one document or many, pretty or on one line, alone or between other lines.

import { estimateTokens } from "../../../kernel/index.ts";
import { Flag } from "../../../kernel/scanner.ts";
import { rowsFrom } from "../../lines.ts";
import { tokensIn } from "../../scan/scanned-lines.ts";
import { type Unit, unitOf } from "../../unit.ts";
import type { Claim, Shape, ShapeInput } from "../index.ts";
import { holdsFailedRecord } from "./anomalies.ts";
import { choicesIn, unitsOfChoices } from "./choices.ts";
import { isMainContent } from "./claim.ts";
import { type Datum, listOf } from "./datum.ts";
import { type JsonDatum, JsonReader } from "./json-reader.ts";

const NAME = "json";
const OPENS_JSON = /^\s*(?:\{\s*(?:"|$)|\[\s*(?:["{[]|$|[-\d.]+,))/;
/** curl's progress meter has no line break of its own before the body. */
const METER = /^[ \d.kMG]{20,60}(?:[-\d]+:[-\d]{2}:[-\d]{2} +){3}[\d.kMG]+(?=[[{])/;
/** What may follow a value on its line: a separator, or what curl's `-w` adds. */
const LONGEST_TRAILER = 100;
const CHARS_PER_TOKEN = 4;
/** The tokens that a line of pretty JSON spends on its break and indentation. */
const LAYOUT_TOKENS = 1.5;

/** One JSON value with the rows that it stands on, for the renderer. */
export interface JsonDocument {
  value: JsonDatum;
  source: string;
  /** The text on its rows before and after it. */
  before: string;
  after: string;
  /** How `--field` names it among several documents. */
  path: string;
  isWhole: boolean;
  lineAt(offset: number): number;
}

/** How many characters of a value are shown. At 0, only its key and its brackets are. */
export interface JsonPick {
  datum: Datum;
  chars: number;
}

interface Document {
  value: JsonDatum;
  first: number;
  last: number;
}

/**
 * Where JSON starts in the row, or -1. Indented JSON belongs to the line above it, unless it opens the
 * output or is the next record of a list whose start is missing, as after `tail`.
 */
function openingIn({ texts, lines }: ShapeInput, row: number): number {
  const text = texts[row];
  const code = text.charCodeAt(0);
  if (code === 123 || code === 91 || (row === 0 && code === 32 && /^\s*[[{]/.test(text)))
    return OPENS_JSON.test(text) ? 0 : -1;
  const followsSkip = lines.numbers[row] > lines.numbers[row - 1] + 1;
  if (text.endsWith("{") && (texts[row - 1] === `${text.slice(0, -1)}},` || (followsSkip && text.trim() === "{")))
    return 0;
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

function isUsable(input: ShapeInput, source: Source, { value, first, last }: Document, stop: number): boolean {
  const { numbers, flags } = input.lines;
  if (numbers[last] - numbers[first] !== last - first || !input.isFree(last)) return false;
  const trailer = source.starts[last + 1] - 1 - value.last;
  if (!value.isOpen) return trailer <= LONGEST_TRAILER && value.children !== undefined;
  const breaksOff = source.rowAt(stop) >= input.texts.length - 2 || last - first >= 20;
  // What is left of the value that was cut off, such as an issue's body, is shown as it is.
  const fits = trailer <= Math.min(input.limits.ceiling * CHARS_PER_TOKEN, input.limits.maxChars / 2);
  const isInText = source.text[stop] === '"' && !source.text.slice(stop + 1, value.last + trailer).match(/(?<!\\)"/);
  return breaksOff && fits && !(flags[first] & Flag.Piece) && (isInText || value.size > Math.max(trailer, 200));
}

function read(input: ShapeInput): Claim | undefined {
  const { texts, lines } = input;
  const start = texts.findIndex((_, row) => openingIn(input, row) >= 0);
  if (start < 0) return undefined;
  const source = new Source(texts);
  const reader = new JsonReader(source.text);
  const root = listOf();
  const documents: Document[] = [];
  let [rows, tokens, stump] = [0, 0, 0];
  for (let first = start; first < input.texts.length; first++) {
    const column = input.isFree(first) ? openingIn(input, first) : -1;
    const value = column < 0 ? undefined : reader.read(source.starts[first] + column, root);
    if (!value) continue;
    const last = value.last <= source.starts[first + 1] ? first : source.rowAt(value.last - 1, first);
    const document = { value, first, last };
    if (isUsable(input, source, document, reader.at)) {
      documents.push(document);
      root.size += value.size;
      rows += last - first + 1;
      if (value.isOpen) stump += estimateTokens(source.text.slice(value.last, source.starts[last + 1] - 1));
      tokens += tokensIn(lines, first, last);
    } else root.children?.pop();
    first = last;
  }
  if (!documents.length || !isMainContent(input, rows, tokens)) return undefined;

  const printed = Math.max(tokens - stump - (rows - documents.length) * LAYOUT_TOKENS, (tokens - stump) / 3, 1);
  const choices = choicesIn(input, root, printed);
  const tokensFor = (chars: number): number => (chars * printed) / root.size;
  const lineAt = (offset: number): number => lines.numbers[source.rowAt(offset)];
  const units = documents.map(({ value, first, last }, index) => {
    const [before, after] = [
      source.text.slice(source.starts[first], value.first),
      source.text.slice(value.last, source.starts[last + 1] - 1),
    ];
    const path = documents.length > 1 ? `${index}.` : "";
    const document = { value, source: source.text, before, after, path, isWhole: !choices, lineAt };
    const tier = choices && documents.length > 1 ? "hidden" : "complete";
    return unitOf(rowsFrom(first, last), "value", tier, {
      owner: NAME,
      prior: 1,
      tokens: choices ? 0 : tokensFor(value.size),
      document,
    });
  });
  if (!choices) return { units };

  const ids = new Map<Datum, number>(documents.map(({ value, first }) => [value, first]));
  const rowsFor = (datum: Datum): number[] =>
    datum === root ? [...ids.values()] : datum.parent === root ? [ids.get(datum) ?? 0] : [];
  const values = unitsOfChoices(NAME, choices, input.claimed.length, { rowsFor, tokensFor });
  // The records of a list that broke off are not all here to be counted.
  const areAllWhole = documents.every(({ value, first }) => !value.isOpen && !texts[first].startsWith(" "));
  const span = { first: documents[0].first, last: documents[documents.length - 1].last };
  const notes = root.tally && areAllWhole ? [{ text: root.tally, ...span }] : [];
  return { units: [...units, ...values, ...(lines.isComplete ? [] : strayValues(input, units))], notes };
}

/** The rows of a sample that have lost their record. A failed one is left to the rules, which show it with its id. */
function strayValues({ texts, isFree }: ShapeInput, documents: readonly Unit[]): Unit[] {
  const taken = new Set(documents.flatMap(({ rows }) => rows));
  const strays = [...texts.keys()].filter((row) => isFree(row) && !taken.has(row) && /^\s*["[\]{}]/.test(texts[row]));
  const hasFailure = strays.some((row) => holdsFailedRecord(texts[row]));
  return hasFailure ? [] : strays.map((row) => unitOf([row], "value", "hidden", { owner: NAME }));
}

export const json: Shape = { name: NAME, read };
