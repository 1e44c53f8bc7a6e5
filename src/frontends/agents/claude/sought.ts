// An agent that opens a large file has often just searched for something in it. Showing that saves it a turn.
import type { Definition } from "../../../code/types.ts";
import { estimateTokens } from "../../../kernel/index.ts";
import { latestCalls } from "./context.ts";
import type { Asker, ToolInput } from "./events.ts";

const RECENT_CALLS = 6;
const MOST_SHOWN = 3;
/** A word on more lines than this does not say which definition is meant. */
const MOST_MENTIONS = 3;
/** The arguments of a search: `grep -n 'a|b' src | head` gives ` -n 'a|b' src `. */
const SEARCH = /\b(?:[ef]?grep|rg|(?:tc|tokcut)'? +(?:search|refs|symbol))\b((?:'[^']*'|"[^"]*"|[^'"|;&\n])*)/g;
/** Options and paths. */
const NOT_A_PATTERN = /(?<=^|\s)(?:-\S*|[^\s'"]*\/\S*)/g;

function searchedWords({ pattern, command = "" }: ToolInput): string[] {
  const fromShell = Array.from(command.matchAll(SEARCH), ([, args]) => args.replace(NOT_A_PATTERN, ""));
  const patterns = [pattern, ...fromShell].join(" ").replace(/\\\w/g, " ");
  return patterns.toLowerCase().match(/[\p{L}_][\p{L}\p{N}_]{2,}/gu) ?? [];
}

/** The definitions that have this name, or else the innermost ones around its few mentions. */
function definitionsOf(word: string, lines: string[], definitions: Definition[]): Definition[] {
  const named = definitions.filter(({ name }) => name.toLowerCase() === word);
  if (named.length) return named;
  const mentions = lines.flatMap((line, index) => (line.toLowerCase().includes(word) ? index + 1 : []));
  if (mentions.length > MOST_MENTIONS) return [];
  return mentions.flatMap((line) => definitions.findLast(({ start, end }) => start <= line && line <= end) ?? []);
}

/** The numbered source of the definitions that the agent's last calls searched for, within `budget` tokens. */
export function soughtDefinitions(asker: Asker, text: string, definitions: Definition[], budget: number): string {
  const lines = text.split("\n");
  const words = new Set(latestCalls(asker, RECENT_CALLS).flatMap(searchedWords));
  const shown: Definition[] = [];
  let source = "";
  for (const definition of [...words].flatMap((word) => definitionsOf(word, lines, definitions))) {
    const { name, start, end } = definition;
    if (shown.length === MOST_SHOWN || shown.some((other) => other.start <= end && start <= other.end)) continue;
    const rows = lines.slice(start - 1, end).map((line, index) => `${start + index}\t${line}\n`);
    const longer = `${source}[${name}, which matches a recent search]\n${rows.join("")}`;
    if (estimateTokens(longer) > budget) continue;
    shown.push(definition);
    source = longer;
  }
  return source;
}
