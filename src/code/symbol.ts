import { statSync } from "node:fs";
import { resolve } from "node:path";
import { counted } from "../digest/lines.ts";
import { estimateTokens } from "../kernel/index.ts";
import { UserError } from "../system/errors.ts";
import { type CatalogOptions, catalog, definitionsOf, isSecondary, skippedNote } from "./catalog.ts";
import { takeRows } from "./read.ts";
import { budgetOf, languageAskedFor, READING_BUDGET, retrievalOf } from "./request.ts";
import { loadText, onPath } from "./source.ts";
import { qualifiedNames, structureOf } from "./structure.ts";
import { linesOf, rangeText } from "./text.ts";
import type { Definition } from "./types.ts";
import { rowsOf } from "./views.ts";

export interface SymbolOptions extends CatalogOptions {
  /** Signatures without bodies. */
  brief?: boolean;
}

export interface SymbolMatch extends Definition {
  path: string;
  qualifiedName: string;
}

export interface SymbolResult {
  content: string;
  /** Every match, also those that `content` only counts. */
  matches: SymbolMatch[];
}

type Place = { path: string; definitions: Definition[] };

const NOTE_TOKENS = 40;
/** Less than this shows nothing useful of a body. */
const LEAST_BODY_TOKENS = 100;

/**
 * The definitions of `name` in a folder or one file, with their bodies. The name may be qualified, as in
 * `Server.Close` or `Server::close`. Letter case counts unless nothing matches with it.
 */
export async function findSymbol(name: string, where = ".", options: SymbolOptions = {}): Promise<SymbolResult> {
  const budget = budgetOf(options, READING_BUDGET);
  const wanted = dotted(name.trim().replace(/\(\)$/, ""));
  const lastPart = wanted.split(".").findLast(Boolean);
  if (!lastPart) throw new UserError("give the name of a definition, such as parse or Server.Close");

  const { places, notes } = await placesMentioning(new RegExp(RegExp.escape(lastPart), "i"), where, options);
  const all = places.flatMap(({ path, definitions }) =>
    qualifiedNames(definitions).map((qualifiedName, index) => ({ path, qualifiedName, ...definitions[index] })),
  );
  const matching = (fold: (text: string) => string): SymbolMatch[] =>
    all.filter(({ qualifiedName }) => fold(`.${dotted(qualifiedName)}`).endsWith(fold(`.${wanted}`)));
  const exact = matching((text) => text);
  const matches = exact.length ? exact : matching((text) => text.toLowerCase());

  const blocks = matches.length ? show(matches, budget, options) : [noMatch(name, where, lastPart, all)];
  return { content: `${[...blocks, ...notes].join("\n")}\n`, matches };
}

const dotted = (name: string): string => name.replace(/::|(?<=\w)[#:](?=\w)|->/g, ".");

async function placesMentioning(
  needle: RegExp,
  where: string,
  options: SymbolOptions,
): Promise<{ places: Place[]; notes: string[] }> {
  if (!onPath(where, () => statSync(resolve(options.cwd ?? ".", where))).isDirectory()) {
    const text = loadText(where, options.cwd);
    const { definitions } = await structureOf(text, languageAskedFor({}, where, text));
    return { places: [{ path: where, definitions }], notes: [] };
  }
  const files = await catalog(where, options, needle);
  const places = files
    .filter(({ entry }) => entry && needle.test(entry.names))
    .sort((a, b) => Number(isSecondary(a)) - Number(isSecondary(b)))
    .map((file) => ({ path: file.path, definitions: definitionsOf(file) }));
  return { places, notes: skippedNote(files) };
}

/** Every match gets a row before any gets its body. */
function show(matches: SymbolMatch[], budget: number, options: SymbolOptions): string[] {
  const placeOf = ({ path, start, end }: SymbolMatch): string => `${path}:${rangeText([start, end])}`;
  const blocks: string[] = [];
  let left = budget - NOTE_TOKENS;
  for (const match of matches) {
    const parent = match.depth ? ` [in ${match.qualifiedName.slice(0, -match.name.length - 1)}]` : "";
    const row = `${placeOf(match)} ${match.signature}${parent}`;
    left -= estimateTokens(`${row}\n`);
    if (left < 0 && blocks.length) {
      const rest = counted(matches.length - blocks.length, "more definitions");
      return [...blocks, `[${rest}: qualify the name, or name a folder]`];
    }
    blocks.push(row);
  }
  if (options.brief) return blocks;

  for (const [index, match] of matches.entries()) {
    const { path, start, end, qualifiedName } = match;
    if (left < LEAST_BODY_TOKENS) return [...blocks, `[other bodies: ${retrievalOf(options, "FILE", "A-B")}]`];
    const share = Math.max(LEAST_BODY_TOKENS, index < matches.length - 1 ? left * 0.7 : left);
    const { rows, next } = takeRows(rowsOf(linesOf(loadText(path, options.cwd)), [start, end]), share - NOTE_TOKENS);
    const rest = next ? [`[the rest: ${retrievalOf(options, path, rangeText([next.line, end]))}]`] : [];
    const block = [`[${placeOf(match)} ${qualifiedName}]`, ...rows.map((row) => row.text), ...rest].join("\n");
    left -= estimateTokens(block) - estimateTokens(blocks[index]);
    blocks[index] = block;
  }
  return blocks;
}

function noMatch(name: string, where: string, part: string, all: SymbolMatch[]): string {
  const near = all.filter((match) => match.name.toLowerCase().includes(part.toLowerCase()));
  const names = [...new Set(near.map((match) => match.qualifiedName))].sort((a, b) => a.length - b.length);
  return `[no definition of ${name} found in ${where}${names.length ? `; similar: ${names.slice(0, 8).join(", ")}` : ""}]`;
}
