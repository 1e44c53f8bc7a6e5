// YAML, `describe` output, `key: value` and `KEY=value` listings.
import { rowsFrom } from "../../lines.ts";
import { tokensIn } from "../../scan/scanned-lines.ts";
import { type Note, type Unit, unitOf } from "../../unit.ts";
import type { Claim, Shape, ShapeInput } from "../index.ts";
import { choicesIn, unitsOfChoices } from "./choices.ts";
import { isMainContent, isReport } from "./claim.ts";
import { childrenOf, type Datum } from "./datum.ts";
import { fieldIn, isListingRow, readListing } from "./listing-reader.ts";

const NAME = "listing";
const FEWEST_ROWS = 20;
const FEWEST_KEYS = 3;
const CLIPPED_WIDTH = 2000;
const SAMPLED_ROWS = 300;
/** A listing starts this near the top, or after a blank line. */
const LEAD_ROWS = 8;
const MESSAGE =
  /^\S+\.\w+:\d+: |^\s*(?:error|warning|warn|fatal|panic|note|info|debug|FAIL|\w+(?:Error|Exception))(?:\[.*\])?: ./i;

/** Whether the rows are fields, and not a log whose lines start with a word and a colon. */
function readsAsFields(texts: readonly string[], first: number, last: number): boolean {
  const sample = texts.slice(first, Math.min(last + 1, first + SAMPLED_ROWS)).filter((text) => text.trim());
  const keys = sample.map((text) => {
    const content = text.replace(/^[\s-]+/, "");
    const field = fieldIn(content);
    // `job 17: done` and `job 18: done` are one line of a log twice, not two fields.
    return field && content.slice(0, field.at).includes(":") ? field.key.replace(/\d+/g, "0") : field?.key;
  });
  const fields = keys.filter((key, index) => key && key !== keys[index - 1]);
  const items = sample.filter((text, index) => !keys[index] && /^\s*(?:- |#|---)/.test(text));
  const messages = sample.filter((text) => !/^\s/.test(text) && MESSAGE.test(text));
  const isMostlyFields = fields.length * 2 > sample.length && fields.length + items.length > sample.length * 0.7;
  return isMostlyFields && new Set(fields).size >= FEWEST_KEYS && messages.length * 20 < sample.length;
}

function* descendantsOf(datum: Datum): Generator<Datum> {
  yield datum;
  for (const child of childrenOf(datum)) yield* descendantsOf(child);
}

function claimListing(input: ShapeInput, first: number, last: number, firstId: number): Claim | undefined {
  const tokens = tokensIn(input.lines, first, last);
  if (!readsAsFields(input.texts, first, last) || tokens * 4 < input.lines.totalTokens) return undefined;
  if (!isMainContent(input, last - first + 1, tokens)) return undefined;
  const root = readListing(input.texts, first, last);
  const choices = choicesIn(input, root, tokens);
  const rows = rowsFrom(first, last);
  if (!choices) return { units: rows.map((row) => unitOf([row], "value", "complete", { owner: NAME })) };

  const labels: string[] = [];
  const notes: Note[] = [];
  for (const { twin, tally, first, last } of descendantsOf(root)) {
    if (twin) for (let row = first; row <= last; row++) labels[row] = "as in an earlier record";
    if (tally) notes.push({ text: tally, first, last });
  }
  const units = rows.map((row) =>
    unitOf([row], "value", "hidden", { owner: NAME, label: labels[row], width: CLIPPED_WIDTH }),
  );
  const rowsFor = (datum: Datum, chars: number): number[] => rowsFrom(datum.first, chars ? datum.last : datum.first);
  return { units: [...units, ...unitsOfChoices(NAME, choices, firstId, { rowsFor, tokensFor: () => 0 })], notes };
}

function read(input: ShapeInput): Claim | undefined {
  const { texts } = input;
  const size = texts.length;
  let [units, notes]: [Unit[], Note[]] = [[], []];
  if (size < FEWEST_ROWS || !input.lines.isComplete || isReport(input)) return undefined;
  const continues = (row: number): boolean =>
    input.isFree(row) && (!(texts[row].charCodeAt(0) > 32) || isListingRow(texts[row]));
  // A listing is at least a quarter of the output, so none starts in its last few rows.
  for (let first = 0; first <= size - FEWEST_ROWS; first++) {
    if ((first >= LEAD_ROWS && texts[first - 1]) || !(texts[first].charCodeAt(0) > 32) || !continues(first)) continue;
    let last = first;
    while (continues(last + 1)) last++;
    const end = last;
    // A tool's closing complaint is not a field.
    while (last > first && (!texts[last].trim() || (!/^\s/.test(texts[last]) && MESSAGE.test(texts[last])))) last--;
    const firstId = input.claimed.length + units.filter(({ rows }) => !rows.length).length;
    const claim = last - first + 1 >= FEWEST_ROWS ? claimListing(input, first, last, firstId) : undefined;
    if (claim) [units, notes] = [units.concat(claim.units), notes.concat(claim.notes ?? [])];
    first = end;
  }
  return { units, notes };
}

export const listing: Shape = { name: NAME, read };
