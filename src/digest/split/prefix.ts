// Takes off what a launcher puts before every line, such as `web-1 | `, `[rank3]:` or a timestamp. A prefix that names
// a source is printed once, above that source's lines. One that only tells the time is dropped.
import { Flag } from "../../kernel/scanner.ts";
import { indentOf, rowsFrom } from "../lines.ts";
import { recognise } from "../recognise.ts";
import { remark } from "../render/markers.ts";
import { pickRows } from "../scan/scanned-lines.ts";
import type { Part } from "./part.ts";

const TIME = String.raw`(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?`;
const ELAPSED = String.raw`\[ *\+?(?:\d[\d.:]* ?(?:m?s)?)? *\]`;
const CLOCK = new RegExp(String.raw`^(?:\[${TIME}\]|${TIME}|${ELAPSED}):?(?: |$)`);
const SOURCE =
  /^(?:(?:\[[\w .:@/#=-]{1,40}\]|\([\w .:@/#=-]{1,40}\)|<{1,2}[\w .:@/#=-]{1,40}>{1,2}|\{[\w .:@/#=-]{1,40}\})(?::? |:|$)|(?:\d+\|)?[A-Za-z@][\w.:@/#=-]{0,50} *(?:\||>{1,2}|::|│|»)(?: |$)|[A-Za-z@][\w.@/-]{0,40}(?::[A-Za-z][\w-]{0,20}){0,2}:(?: |$))/;
/** A level or a verdict says something of its line, and so is no prefix. */
const LEVEL =
  /^\W*(?:info|warn(?:ing)?|err(?:or)?|debug|trace|fatal|notice|note|crit\w*|severe|ok|run|pass\w*|fail\w*|skip\w*|[IWEDF])\b/i;
const SAMPLED_ROWS = 40;
const LAYOUT_ROWS = 2000;
const FEWEST_ROWS = 12;
const MOST_SOURCES = 32;
const MOST_LAYERS = 3;
/** Of the sampled rows, how many must have the prefix. A bare `word:` has to be on nearly all. */
const LEAST_SHARE = { marked: 0.7, bare: 0.95 };

/** A redraw wipes out the prefix with the rest of its line, so such lines are left out. */
function sampleOf(all: readonly string[], { lines }: Part): string[] {
  const texts = all.filter((_, row) => !(lines.flags[row] & Flag.Redrawn));
  const step = Math.max(texts.length / SAMPLED_ROWS, 1);
  return rowsFrom(0, Math.min(texts.length, SAMPLED_ROWS) - 1).map((index) => texts[Math.floor(index * step)]);
}

const restsOf = (texts: readonly string[], prefix: RegExp): string[] =>
  texts.flatMap((text) => (prefix.test(text) ? text.replace(prefix, "") : []));

/** Only a launcher puts a prefix before blank and indented lines. */
const hasLayout = (rests: readonly string[]): boolean => rests.some((text) => indentOf(text) !== 0);

/** A log's own timestamps are facts. A launcher's stand before another tool's lines, and before no level. */
function isStamped(texts: readonly string[], part: Part): boolean {
  const sample = sampleOf(texts, part);
  const rests = restsOf(sample, CLOCK);
  if (!rests.length || rests.length < sample.length * LEAST_SHARE.marked) return false;
  if (!/\d\d:\d\d:\d\d/.test(sample.find((text) => CLOCK.test(text))?.slice(0, 24) ?? "")) return true;
  if (recognise(part.lines, part.options).builtIns.some(({ shape }) => shape !== "log")) return true;
  const isLevelled = rests.filter((text) => LEVEL.test(text)).length * 2 >= rests.length;
  return !isLevelled && hasLayout(restsOf(texts.slice(0, LAYOUT_ROWS), CLOCK).map(withoutAnyPrefix));
}

function sourceOf(text: string): string | undefined {
  const prefix = SOURCE.exec(text)?.[0];
  return prefix !== undefined && !LEVEL.test(prefix) && /[A-Za-z]|^\[\d\]/.test(prefix) ? prefix : undefined;
}

const nameOf = (prefix: string): string => prefix.trimEnd().replace(/ {2,}/g, " ");

function hasSources(texts: readonly string[], part: Part): boolean {
  const sample = sampleOf(texts, part);
  const names = sample.flatMap((text) => sourceOf(text) ?? []).map(nameOf);
  const isBare = names.some((name) => /^[^[({<]*[^:]:$/.test(name));
  const distinct = new Set(names).size;
  const isFew = distinct > 0 && distinct <= (isBare ? 4 : 12) && distinct * 3 <= names.length;
  if (!isFew || names.length < sample.length * LEAST_SHARE[isBare ? "bare" : "marked"]) return false;
  // A tool's own `upload: ` is no launcher's `web:build: `.
  return (
    !isBare ||
    names.every((name) => /^(?!\S*\.\w+:$)\S*[:\d@]\S*:/.test(name)) ||
    hasLayout(restsOf(texts.slice(0, LAYOUT_ROWS), SOURCE))
  );
}

/** A line without any prefix that it may have, for a guess at what it says. */
export function withoutAnyPrefix(text: string): string {
  let rest = text;
  for (let layer = 0; layer < MOST_LAYERS; layer++) {
    const prefix = CLOCK.exec(rest)?.[0] ?? sourceOf(rest);
    if (!prefix || /^\w+: $/.test(prefix)) break;
    rest = rest.slice(prefix.length);
  }
  return rest;
}

/** The part without its prefixes, each source's lines together, or nothing if it has none. */
export function unwrapPrefix(part: Part): Part | undefined {
  const { lines } = part;
  if (lines.texts.length < FEWEST_ROWS) return undefined;
  let { texts } = lines;
  let sources: string[] | undefined;
  let hadTimes = false;
  for (let layer = 0; layer < MOST_LAYERS; layer++) {
    if (isStamped(texts, part)) {
      texts = texts.map((text) => text.replace(CLOCK, ""));
      hadTimes = true;
    } else if (hasSources(texts, part)) {
      const prefixes = texts.map(sourceOf);
      const outer = sources;
      sources = prefixes.map((prefix, row) => [outer?.[row], prefix && nameOf(prefix)].filter(Boolean).join(" "));
      texts = texts.map((text, row) => text.slice(prefixes[row]?.length));
    } else break;
  }
  const bySource = Map.groupBy(texts.keys(), (row) => sources?.[row] ?? "");
  if (texts === lines.texts || bySource.size > MOST_SOURCES) return undefined;

  // Sources stand in the order in which they ended, so that the output's last words stay last.
  const isRearranged = lines.isComplete && bySource.size - Number(bySource.has("")) > 1;
  const groups = [...bySource.values()].sort((a, b) => a[a.length - 1] - b[b.length - 1]);
  const rows = isRearranged ? groups.flat() : [...texts.keys()];
  const unwrapped = rows.map((row) => texts[row]);
  const headingOf = (row: number): string | undefined =>
    sources ? remark(sources[row] ? `after ${sources[row]}` : "no prefix") : undefined;
  return {
    ...part,
    lines: pickRows(lines, rows, unwrapped),
    headings: rows.map(headingOf),
    isRearranged,
    dropsText: hadTimes,
  };
}
