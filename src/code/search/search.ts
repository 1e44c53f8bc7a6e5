// `tc search`: the source of the definitions that best match a query, and then a few more places by name.
import { counted } from "../../digest/lines.ts";
import { contentWords, estimateTokens } from "../../kernel/index.ts";
import { identifiersIn } from "../../kernel/search.ts";
import { UserError } from "../../system/errors.ts";
import { printable } from "../grep/page.ts";
import { type IndexOptions, type WordIndex, withIndex } from "../index/word-index.ts";
import { budgetOf } from "../request.ts";
import { rangeText } from "../text.ts";
import { type Excerpt, Excerpts } from "./excerpts.ts";
import FITTED from "./line-weights.json";
import type { LineWeights } from "./lines.ts";
import { qualifiedName } from "./names.ts";
import { type Ranked, type RankedFile, rank } from "./rank.ts";

export interface SearchOptions extends IndexOptions {
  /** The folder or file to search. Defaults to `cwd`. */
  in?: string;
}

export interface Place {
  path: string;
  /** Empty for lines outside any definition. */
  name: string;
  start: number;
  end: number;
}

export interface SearchResult {
  content: string;
  /** In the order of `content`. `isShown` says whether it holds some of the place's source. */
  places: (Place & { isShown: boolean })[];
}

export const SEARCH_BUDGET = 1500;
/** The share of the budget for places that are only named. */
const NAMED_SHARE = 0.13;
const MOST_FILES = 10;
const SHORT_QUERY = 120;

function placeOf({ file, block }: Ranked): Place {
  return { path: file.path, name: qualifiedName(file.blocks, block), start: block.start, end: block.end };
}

export const labelOf = ({ name, start, end }: Omit<Place, "path">): string =>
  `${rangeText([start, end])} ${name}`.trimEnd();

/** The block's shown lines, exact and numbered, with each gap marked. */
function sourceOf({ ranked, lines }: Excerpt): string[] {
  const { file, block } = ranked;
  const rows = [`[${printable(file.path)}:${labelOf(placeOf(ranked))}]`];
  let next = block.start;
  for (const line of [...[...lines].sort((a, b) => a - b), block.end + 1]) {
    if (line > next) rows.push(`[${rangeText([next, line - 1])}]`);
    if (line <= block.end) rows.push(`${line}\t${file.blocks.lines(line)}`);
    next = line + 1;
  }
  return rows;
}

/** The best place in each of the likeliest files, as far as `budget` goes. */
function namedPlaces(files: RankedFile[], budget: number): Place[] {
  let left = budget;
  return files
    .slice(0, MOST_FILES)
    .map(({ blocks }) => placeOf(blocks[0]))
    .filter((place, rank) => {
      left -= rank ? estimateTokens(`${rowOf(place)}\n`) : 0;
      return left >= 0;
    });
}

const rowOf = (place: Place): string => `${printable(place.path)}:${labelOf(place)}`;

/** Files come in the order of their rank, and a file's excerpts likeliest first. */
function render(files: RankedFile[], excerpts: Excerpt[], named: Place[]): SearchResult {
  const inOrder = files.flatMap(({ file }) =>
    excerpts.filter(({ ranked }) => ranked.file === file).sort((a, b) => b.ranked.chance - a.ranked.chance),
  );
  const shown = inOrder.map(({ ranked }) => ({ ...placeOf(ranked), isShown: true }));
  const more = named.filter(({ path }) => !shown.some((place) => place.path === path));
  const rows = [...inOrder.flatMap(sourceOf), ...(more.length ? ["[more places]"] : []), ...more.map(rowOf)];
  return {
    content: `${rows.join("\n")}\n`,
    places: [...shown, ...more.map((place) => ({ ...place, isShown: false }))],
  };
}

/** The answer for a ranking that found something. */
export function answerFrom(files: RankedFile[], budget: number, weights: LineWeights = FITTED): SearchResult {
  const named = namedPlaces(files, budget * NAMED_SHARE);
  const excerpts = new Excerpts(files, budget, weights);
  let answer = render(files, [], named);
  // Costs are known exactly only once the answer is written, so a second round spends what the first left.
  for (const share of [0.9, 1]) {
    const longer = render(files, excerpts.spend((budget - estimateTokens(answer.content)) * share), named);
    if (estimateTokens(longer.content) <= budget) answer = longer;
  }
  return answer;
}

/** Says what was searched, so that "nothing" is not taken for "not there". */
export function nothingFound(what: string, index: WordIndex): string {
  const scope = `${counted(index.count, "files")}; not searched: ignored, binary and credential files`;
  return `${[`[no ${what} in ${scope}]`, ...index.unreadNote()].join("\n")}\n`;
}

/** Some place always ranks first, so a short query is told which of its words are nowhere. */
function absentNote(query: string, index: WordIndex): string {
  const words = query.length > SHORT_QUERY ? [] : identifiersIn(contentWords(query));
  const absent = words.filter(({ text, key, terms }) => {
    // A plain word may be there in another form, and a compound name only as it is spelled.
    const keys = terms.length === 1 ? [key, ...terms] : [key];
    return /^\w{3,}$/.test(text) && index.holdersOf(keys).every(({ files }) => !files.length);
  });
  return absent.length ? `[in no file searched: ${[...new Set(absent.map(({ text }) => text))].join(", ")}]\n` : "";
}

export async function search(query: string, options: SearchOptions = {}): Promise<SearchResult> {
  const budget = budgetOf(options, SEARCH_BUDGET);
  if (!/[\p{L}\p{N}]/u.test(query)) throw new UserError("give some words to search for");
  return withIndex(options.in || ".", options, (index) => {
    const files = rank(query, index);
    if (!files.length) return { content: nothingFound("word of the query", index), places: [] };
    const note = absentNote(query, index);
    const { content, places } = answerFrom(files, budget - estimateTokens(note));
    return { content: content + note, places };
  });
}
