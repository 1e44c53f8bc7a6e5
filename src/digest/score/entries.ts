// Ranks the entries of lists and diffs, for when they are too many to show.
import { contentWords, rankLines } from "../../kernel/index.ts";
import type { FoldedPart } from "../fold/index.ts";
import type { Unit } from "../unit.ts";

const VENDORED =
  /(?:^|[/\\])(?:node_modules|vendor|third_party|site-packages|\.venv|\.git|\.next|dist|target|__pycache__|coverage)[/\\]|\.min\.|\.map$|\.lock$|-lock\./;
const TEST = /(?:^|[/\\._-])(?:tests?|specs?|fixtures?|testdata|mocks?|examples?|snap)(?:[/\\._-]|$)|Tests?\.\w+$/;
const PROSE = /\.(?:mdx?|rst|txt|adoc|html|csv|jsonl|log)$/;
const LEAST_RELEVANCE = 0.35;
const MOST_SURROUNDED_ANSWERS = 12;
const HALVING_ROWS = 30;
/** An entry counts half as much once this many tokens of its file come before it. */
const HALVING_TOKENS = 800;

export interface EntryFeatures {
  /** The logarithm of how much its path and its place in its file make it matter. */
  standing: number;
  /** How well it answers the query, or 0 if it is no answer. */
  answer: number;
  /** Other matches in a file that matched the query often use a synonym. */
  besideAnswer: number;
}

function weightOfPath(path = ""): number {
  if (VENDORED.test(path)) return 0.1;
  return TEST.test(path) ? 0.4 : PROSE.test(path) ? 0.6 : 1;
}

/** The query's words that a path holds run together with others, as `cookiejar/` holds "cookie". */
function wordsWithin(path: string, words: readonly string[]): string[] {
  if (!words.some((word) => path.includes(word))) return [];
  const parts = path.split(/[^a-z]+/);
  return words.filter((word) => parts.some((part) => part.length > word.length + 1 && part.includes(word)));
}

function relevanceOf(
  { part: { lines, options } }: FoldedPart,
  entries: readonly Unit[],
  weights: readonly number[],
): number[] {
  if (!options.query || !entries.length) return entries.map(() => 0);
  const words =
    contentWords(options.query)
      .toLowerCase()
      .match(/[a-z]{4,}?(?=s?\b)/g) ?? [];
  const texts = entries.map(({ rows, forms, entry: { path = "", counts } = {} }) => {
    const text = [path, ...rows.map((row, index) => forms?.[index] ?? lines.texts[row])]
      .join(" ")
      .replaceAll("\n", " ");
    return [text, ...wordsWithin(counts === "paths" ? text : path, words)].join(" ");
  });
  const scores = Array.from(rankLines(texts, options.query), (score, index) => score * Math.sqrt(weights[index]));
  const best = scores.reduce((most, score) => Math.max(most, score), Number.MIN_VALUE);
  return scores.map((score) => (score >= best * LEAST_RELEVANCE ? score / best : 0));
}

export function entryFeatures(folded: FoldedPart, entries: readonly Unit[]): EntryFeatures[] {
  const { tokens, texts } = folded.part.lines;
  const weightsByPath = new Map<string | undefined, number>();
  const weights = entries.map(({ entry }) => weightsByPath.getOrInsertComputed(entry?.path, weightOfPath));
  const relevance = relevanceOf(folded, entries, weights);
  const answers = [...entries.keys()].filter((index) => relevance[index]).sort((a, b) => relevance[b] - relevance[a]);
  const best = answers.slice(0, MOST_SURROUNDED_ANSWERS);
  const [before, alike] = [new Map<string | undefined, number>(), new Map<string, number>()];
  return entries.map(({ id, rows, entry: { path, counts } = {} }, index) => {
    const earlier = rows.reduce((sum, row) => sum + tokens[row], before.get(path) ?? 0);
    before.set(path, earlier);
    // A match that differs from earlier ones only in its numbers, as in a log, counts ever less.
    const wording = counts === "matches" && rows.length === 1 ? texts[id].slice(0, 200).replace(/\d+/g, "") : "";
    const rank = wording ? (alike.get(wording) ?? 0) + 1 : 1;
    alike.set(wording, rank);
    const nearness = best.map((answer) => {
      const closeness = path === undefined ? 0.5 ** (Math.abs(entries[answer].id - id) / HALVING_ROWS) : 1;
      return entries[answer].entry?.path === path ? closeness * relevance[answer] ** 2 : 0;
    });
    const crowding = path === undefined ? 1 : 1 + earlier / HALVING_TOKENS;
    return {
      standing: Math.log(weights[index] / crowding / rank),
      answer: relevance[index],
      besideAnswer: Math.max(0, ...nearness),
    };
  });
}
