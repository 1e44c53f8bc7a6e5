// Keeps lists, logs and diffs complete while they fit the ceiling together, and past it picks what is spelled out.
import { contentWords, rankLines, tokensByLine } from "../kernel/index.ts";
import { captionGaps } from "./captions.ts";
import { widthOf } from "./clip.ts";
import { headingAfter } from "./lines.ts";
import { type Item, Role, type Sheet, Worth } from "./sheet.ts";

const VENDORED =
  /(?:^|[/\\])(?:node_modules|vendor|third_party|site-packages|\.venv|\.git|\.next|dist|target|__pycache__|coverage)[/\\]|\.min\.|\.map$|\.lock$|-lock\./;
const TEST = /(?:^|[/\\._-])(?:tests?|specs?|fixtures?|testdata|mocks?|examples?|snap)(?:[/\\._-]|$)|Tests?\.\w+$/;
const PROSE = /\.(?:mdx?|rst|txt|adoc|html|csv|jsonl|log)$/;
/** Kept free for gap markers that name what is hidden. */
const CAPTION_SHARE = 0.2;
/** Once a query has its answers, other items fill only this much of the room. */
const SHARE_BESIDE_ANSWERS = 0.5;
const GUESS_SHARE = 0.05;
const LEAST_RELEVANCE = 0.35;
const SURROUNDINGS_GAIN = 10;
const MOST_SURROUNDED_ANSWERS = 12;
const HALVING_ROWS = 30;
/** An item counts half as much once this many tokens of its file come before it. */
const HALVING_TOKENS = 800;
const MARKER_TOKENS = 9;
const CAPTION_CHARS_PER_TOKEN = 3;
const HOST_SHARE = 0.95;

interface Room {
  tokens: number;
  /** The host's limit. */
  chars: number;
}

interface Candidate {
  item: Item;
  cost: number;
  /** How likely it is to be wanted, whatever the query. */
  prior: number;
  relevance: number;
}

function weightOfPath(path = ""): number {
  if (VENDORED.test(path)) return 0.1;
  return TEST.test(path) ? 0.4 : PROSE.test(path) ? 0.6 : 1;
}

function printedText(sheet: Sheet, { rows }: Item): string {
  const texts = rows.map((row) => (sheet.forms.get(row) ?? sheet.texts[row]).slice(0, widthOf(sheet, row)));
  const heading = headingAfter(sheet.headings.get(rows[0]), sheet.headings.get(rows[0] - 1));
  return [heading, ...texts].filter(Boolean).join(";").replaceAll("\n", ";");
}

function candidatesOf(sheet: Sheet, items: readonly Item[], room: Room): Candidate[] {
  const { numbers } = sheet.page;
  const texts = items.map((item) => printedText(sheet, item));
  const tokens = tokensByLine(texts);
  const before = new Map<string | undefined, number>();
  return items.map((item, index) => {
    const followsSiftedLines = numbers[item.rows[0]] - numbers[item.rows[0] - 1] > 1;
    // An item costs its share of the tokens or of the characters, whichever is more.
    const size = Math.max(tokens[index], ((texts[index].length + 1) * room.tokens) / room.chars);
    const cost = size + (followsSiftedLines ? MARKER_TOKENS : 0);
    const earlier = before.get(item.path) ?? 0;
    before.set(item.path, earlier + cost);
    const crowding = item.path === undefined ? 1 : 1 + (earlier + cost) / HALVING_TOKENS;
    return { item, cost, prior: ((item.weight ?? 1) * weightOfPath(item.path)) / crowding, relevance: 0 };
  });
}

/** The query's words that a path holds run together with others, as `cookiejar/` holds "cookie". */
function wordsWithin(path: string, words: readonly string[]): string[] {
  if (!words.some((word) => path.includes(word))) return [];
  const parts = path.split(/[^a-z]+/);
  return words.filter((word) => parts.some((part) => part.length > word.length + 1 && part.includes(word)));
}

/** The candidates that answer the query, best first. */
function answersAmong(sheet: Sheet, candidates: readonly Candidate[]): Candidate[] {
  if (!sheet.options.query) return [];
  const words =
    contentWords(sheet.options.query)
      .toLowerCase()
      .match(/[a-z]{4,}?(?=s?\b)/g) ?? [];
  const texts = candidates.map(({ item: { path = "", rows, unit } }) => {
    const text = [path, ...rows.map((row) => sheet.forms.get(row) ?? sheet.texts[row])].join(" ").replaceAll("\n", " ");
    return [text, ...wordsWithin(unit === "paths" ? text : path, words)].join(" ");
  });
  const scores = rankLines(texts, sheet.options.query);
  let best = Number.MIN_VALUE;
  candidates.forEach((candidate, index) => {
    candidate.relevance = scores[index] * Math.sqrt(weightOfPath(candidate.item.path));
    best = Math.max(best, candidate.relevance);
  });
  const answers = candidates.filter(({ relevance }) => relevance >= best * LEAST_RELEVANCE);
  return answers.sort((a, b) => b.relevance - a.relevance);
}

/** What answers in other words than the query's is most often in the file of an answer or, in one file, close to it. */
function favourSurroundings(answers: readonly Candidate[], candidates: readonly Candidate[]): void {
  const best = answers.slice(0, MOST_SURROUNDED_ANSWERS);
  for (const candidate of candidates) {
    const { path, rows } = candidate.item;
    const shares = best.map(({ item, relevance }) => {
      const nearness = path === undefined ? 0.5 ** (Math.abs(item.rows[0] - rows[0]) / HALVING_ROWS) : 1;
      return item.path === path ? nearness * (relevance / best[0].relevance) ** 2 : 0;
    });
    candidate.prior *= 1 + SURROUNDINGS_GAIN * Math.max(...shares);
  }
}

/** The likeliest first. A match that differs from earlier ones only in its numbers, as in a log, counts ever less. */
function likeliestAmong(sheet: Sheet, candidates: readonly Candidate[]): Candidate[] {
  const seen = new Uint32Array(sheet.size);
  for (const candidate of candidates) {
    const { unit, rows } = candidate.item;
    if (unit === "matches" && rows.length === 1) candidate.prior /= ++seen[sheet.folds.twins[rows[0]]];
  }
  return candidates.filter(({ prior }) => prior > 0).sort((a, b) => b.prior - a.prior);
}

function choose(sheet: Sheet, candidates: readonly Candidate[], room: number): Set<Item> {
  const costs = new Map(candidates.map(({ item, cost }) => [item, cost]));
  const chosen = new Set<Item>();
  const taken = new Uint8Array(sheet.size);
  let spent = 0;
  const take = (ranked: readonly Candidate[], limit: number): void => {
    for (const { item } of ranked) {
      if (spent >= limit) return;
      const added: Item[] = [];
      for (let next: Item | undefined = item; next && !chosen.has(next); next = next.parent) added.push(next);
      const markers = 1 - taken[Math.max(item.rows[0] - 1, 0)] - (taken[item.rows[item.rows.length - 1] + 1] ?? 1);
      const cost = added.reduce((sum, part) => sum + (costs.get(part) ?? 0), markers * MARKER_TOKENS);
      if (!added.length || spent + cost > limit) continue;
      spent += cost;
      for (const part of added) {
        chosen.add(part);
        for (const row of part.rows) taken[row] = 1;
      }
    }
  };
  const answers = answersAmong(sheet, candidates);
  const isAsked = answers.length > 0 && !sheet.options.queryIsGuess;
  if (isAsked) favourSurroundings(answers, candidates);
  const likeliest = likeliestAmong(sheet, candidates);
  if (isAsked) take(answers, room * SHARE_BESIDE_ANSWERS);
  take(likeliest, isAsked ? Math.min(room, Math.max(room * SHARE_BESIDE_ANSWERS, spent * 1.5)) : room);
  if (sheet.options.queryIsGuess) take(answers, spent + room * GUESS_SHARE);
  return chosen;
}

/** What is left once the shapes which rate their own rows have had theirs. */
function roomOf(sheet: Sheet): Room {
  const { limits, page, worths, roles } = sheet;
  let [listed, otherChars] = [0, 0];
  for (let row = 0; row < sheet.size; row++) {
    if (worths[row] >= Worth.Listed) listed += page.tokens[row];
    if (roles[row] !== Role.Structured) otherChars += page.texts[row].length + 1;
  }
  const chars = limits.maxChars * HOST_SHARE - Math.min(otherChars, limits.maxChars / 2);
  return { tokens: Math.min(Math.max(limits.ceiling - listed, limits.budget), chars / 2), chars };
}

/** An echo is shown only where it would otherwise be a gap of its own, so that it never splits a gap in two. */
function showLoneEchoes({ worths, size }: Sheet, shown: ReadonlySet<Item>): void {
  const echoes = new Set([...shown].flatMap((item) => item.echoes ?? []));
  for (let first = 0; first < size && echoes.size; first++) {
    let end = first;
    while (echoes.has(end)) end++;
    if (worths[first - 1] !== Worth.Repeat || worths[end] !== Worth.Repeat) worths.fill(Worth.Listed, first, end);
    first = end;
  }
}

/** Rates the rows of all items: `Listed` where they are shown, and under a caption where not. */
export function rateItems(sheet: Sheet): void {
  if (!sheet.items.length) return;
  const items = sheet.items.sort((a, b) => a.rows[0] - b.rows[0]);
  const open = items.filter((item) => item.foldedAs === undefined);
  const room = roomOf(sheet);
  const candidates = candidatesOf(sheet, open, room);
  const fits = candidates.reduce((sum, { cost }) => sum + cost, 0) <= room.tokens;
  const shown = fits ? new Set(open) : choose(sheet, candidates, room.tokens * (1 - CAPTION_SHARE));
  for (const item of items) {
    for (const row of item.rows) sheet.worths[row] = shown.has(item) ? Worth.Listed : Worth.Repeat;
    for (const row of item.echoes ?? []) if (!shown.has(item)) sheet.worths[row] = Worth.Repeat;
  }
  showLoneEchoes(sheet, shown);
  const captionChars = Math.min(room.tokens * CAPTION_CHARS_PER_TOKEN, room.chars) * CAPTION_SHARE;
  if (shown.size < items.length) captionGaps(sheet, shown, captionChars);
}
