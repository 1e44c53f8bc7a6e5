// YAML, `describe` output, `key: value` and `KEY=value` listings.
import type { Sheet } from "../../sheet.ts";
import type { Shape } from "../index.ts";
import { hideRows, isFree, isMainContent, isReport, noteTally, showRows, tokensIn } from "./claim.ts";
import { childrenOf, type Datum, isKeptWhole, Keep } from "./datum.ts";
import { fieldIn, isListingRow, readListing } from "./listing-reader.ts";
import { plan } from "./plan.ts";

const NAME = "listing";
const FEWEST_ROWS = 20;
const FEWEST_KEYS = 3;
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

function markRows(sheet: Sheet, datum: Datum): void {
  if (datum.keep === Keep.Whole) showRows(sheet, datum.first, datum.last);
  else if (datum.keep === Keep.None) {
    if (datum.twin && isKeptWhole(datum.twin)) sheet.labels.fill("as above", datum.first, datum.last + 1);
  } else {
    showRows(sheet, datum.first, datum.first);
    if (!datum.children) sheet.widths.set(datum.first, datum.keptSize);
    for (const child of childrenOf(datum)) markRows(sheet, child);
    if (childrenOf(datum).some(({ keep }) => !keep)) noteTally(sheet, datum.tally, datum.first, datum.last);
  }
}

function markListing(sheet: Sheet, first: number, last: number): void {
  const tokens = tokensIn(sheet, first, last);
  if (!readsAsFields(sheet.texts, first, last) || tokens * 4 < sheet.page.totalTokens) return;
  if (!isMainContent(sheet, last - first + 1, tokens)) return;
  const root = readListing(sheet.texts, first, last);
  plan(sheet, root, tokens);
  sheet.claim(first, last, NAME);
  hideRows(sheet, first, last);
  markRows(sheet, root);
}

function mark(sheet: Sheet): void {
  const { texts, size } = sheet;
  if (size < FEWEST_ROWS || !sheet.page.isComplete || isReport(sheet)) return;
  const continues = (row: number): boolean =>
    row < size && isFree(sheet, row) && (!(texts[row].charCodeAt(0) > 32) || isListingRow(texts[row]));
  // A listing is at least a quarter of the output, so none starts in its last few rows.
  for (let first = 0; first <= size - FEWEST_ROWS; first++) {
    if ((first >= LEAD_ROWS && texts[first - 1]) || !(texts[first].charCodeAt(0) > 32) || !continues(first)) continue;
    let last = first;
    while (continues(last + 1)) last++;
    const end = last;
    // A tool's closing complaint is not a field.
    while (last > first && (!texts[last].trim() || (!/^\s/.test(texts[last]) && MESSAGE.test(texts[last])))) last--;
    if (last - first + 1 >= FEWEST_ROWS) markListing(sheet, first, last);
    first = end;
  }
}

export const listing: Shape = { name: NAME, mark };
