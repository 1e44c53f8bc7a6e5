// The pane with a run's original: one page of its lines, and the first few of every other gap. Each marker of the
// digest thus leads to a place in the same document, which leaves the digest scrolled as it is, with no script.
import { html } from "hono/html";
import type { LineRange } from "../../../digest/types.ts";
import { excerpt, searchable } from "../../../store/grep.ts";
import type { Delivery } from "../../../store/ledger/delivery.ts";
import { formatCount } from "../../../store/ledger/format.ts";
import { blocksOf } from "../../../store/lines.ts";
import { openOriginal } from "../../../store/originals.ts";
import { phraseOf, wordsOf } from "../../../store/recall.ts";
import { choice, type Html, highlighted, runLink, scrolling } from "./layout.ts";

const PAGE_LINES = 500;
const GAP_LINES = 20;
const MOST_GAP_LINES = 2000;
export const LONGEST_LINE = 4000;
const BEFORE_MATCH = 200;

/** Where the original is opened. */
export interface Opening {
  line?: number;
  /** A search whose match in that line is to be shown. */
  words?: string;
}

/** What is shown of a line. `matchAt` is where the search matches in it. */
interface Row {
  text: string;
  matchAt?: number;
  isPhrase?: boolean;
}

/** A long line, or a piece of one, around the phrase or else the first of the words. */
function aroundMatch(line: string, query: string): Row | undefined {
  const phraseAt = line.search(phraseOf(query));
  const at = phraseAt < 0 ? line.search(new RegExp(wordsOf(query).map(RegExp.escape).join("|"), "i")) : phraseAt;
  if (at < 0) return undefined;
  const start = line.length > LONGEST_LINE ? Math.max(0, at - BEFORE_MATCH) : 0;
  const matchAt = excerpt(line.slice(0, at), start, at).length;
  return { text: excerpt(line, start, start + LONGEST_LINE), matchAt, isPhrase: phraseAt >= 0 };
}

/** The lines with these numbers, which are in order, from one pass over the original. */
function rowsOf(id: string, numbers: readonly number[], { line: openLine, words }: Opening): Map<number, Row> {
  const rows = new Map<number, Row>();
  let next = 0;
  for (const { text, first, piece } of searchable(
    blocksOf(openOriginal(id).parts(), [numbers[0], numbers[numbers.length - 1]]),
  )) {
    for (let [number, start] = [first, 0]; start < text.length; number++) {
      const end = text.indexOf("\n", start) + 1 || text.length + 1;
      while (numbers[next] < number) next++;
      if (numbers[next] === number) {
        const line = text.slice(start, end - 1);
        const known = rows.get(number);
        const match = number === openLine && words && !known?.isPhrase ? aroundMatch(line, words) : undefined;
        if (match && (match.isPhrase || known?.matchAt === undefined)) rows.set(number, match);
        else if (!piece || piece.startsLine) rows.set(number, { text: excerpt(line, 0, LONGEST_LINE) });
      }
      start = end;
    }
  }
  return rows;
}

function contentOf({ text, matchAt }: Row, words: readonly string[]): Html {
  if (matchAt === undefined) return html`${highlighted(text, words)}`;
  const [before, after] = [text.slice(0, matchAt), text.slice(matchAt)].map((part) => highlighted(part, words));
  return html`${before}<span id="match" tabindex="-1">${after.slice(0, 2)}</span>${after.slice(2)}`;
}

const numbersIn = ([first, last]: LineRange): number[] =>
  Array.from({ length: last - first + 1 }, (_, at) => first + at);

/** `targets` are the lines that the digest's markers lead to. */
export function originalPane(id: string, delivery: Delivery, opening: Opening, targets: ReadonlySet<number>): Html {
  const { time, gaps, lineCount, lastKnownLine } = delivery;
  const openLine = Math.min(opening.line ?? 1, lineCount);
  const first = openLine - ((openLine - 1) % PAGE_LINES);
  const last = Math.min(lineCount, first + PAGE_LINES - 1);
  const each = Math.min(GAP_LINES, Math.ceil(MOST_GAP_LINES / targets.size));
  const others = [...targets].map((line): LineRange => [line, Math.min(lineCount, line + each - 1)]);
  const numbers = [...new Set([[first, last] as LineRange, ...others].flatMap(numbersIn))].sort((a, b) => a - b);
  const rows = [...rowsOf(id, numbers, opening)];
  const words = opening.words ? wordsOf(opening.words) : [];

  const skipped = (from: number, to: number): Html | false =>
    from <= to &&
    html`<div class="skipped"><a href="${runLink(id, time, from)}">Open ${from === to ? `line ${formatCount(from)}` : `lines ${formatCount(from)}–${formatCount(to)}`}</a></div>`;
  const render = ([number, row]: [number, Row], index: number): Html => {
    const isHidden = gaps.some(([from, to]) => from <= number && number <= to);
    const state = isHidden ? "hidden" : number > lastKnownLine ? "unknown" : "shown";
    const content = isHidden
      ? html`<mark>${contentOf(row, words)}</mark>`
      : html`<span>${contentOf(row, words)}</span>`;
    const focusable = (targets.has(number) || number === opening.line) && html` tabindex="-1"`;
    return html`${skipped((rows[index - 1]?.[0] ?? 0) + 1, number - 1)}<div id="L${number}" class="${state}"${focusable}><span class="number">${number}</span>${content}</div>`;
  };
  const turn = (label: string, line: number, isPossible: boolean): Html =>
    choice(label, isPossible && runLink(id, time, line));
  const pager = html`<nav class="choices" aria-label="Pages of the original">
    ${turn("First", 1, first > 1)}${turn("Previous", first - PAGE_LINES, first > 1)}
    ${turn("Next", last + 1, last < lineCount)}${turn("Last", lineCount, last < lineCount)}
  </nav>`;
  const [from, to, all] = [first, last, lineCount].map(formatCount);
  const extent = lineCount === 1 ? "1 line" : `lines ${from}–${to} of ${all}`;
  const isClipped = rows.some(([, { text }]) => text.length > LONGEST_LINE);
  return html`<section>
    <div class="title"><h2>Original</h2><span class="muted"><span class="hidden key">hidden or cut</span> ${extent}${rows.length > last - first + 1 && ", and the start of each other gap"}</span></div>
    ${scrolling("Original", html`<div class="lines">${rows.map(render)}${skipped((rows.at(-1)?.[0] ?? 0) + 1, lineCount)}</div>`)}
    ${isClipped && html`<p class="muted">Long lines are clipped at …, and <code>tc show ${id} LINE</code> prints one whole.</p>`}
    ${lineCount > PAGE_LINES && pager}
  </section>`;
}
