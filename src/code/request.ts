// The options that all four questions share, and their checks.

import { counted } from "../digest/lines.ts";
import type { LineRange } from "../digest/types.ts";
import { UserError } from "../system/errors.ts";
import { programName, shellWord } from "../system/shell.ts";
import { LANGUAGE_NAMES, type Language, languageNamed, languageOf } from "./languages/index.ts";
import { parseRanges } from "./targets.ts";

/** A little under what hosts show of one result. */
export const READING_BUDGET = 7000;

export interface CodeOptions {
  /** The folder that relative paths start from. */
  cwd?: string;
  /** The most tokens to show. */
  budget?: number;
  /** How this reader gets lines of a file. Defaults to the `tc read` command. */
  retrieval?: (path: string, range: string) => string;
}

export interface FileOptions extends CodeOptions {
  /** Lines as `A-B`, `A-` or `A`, or a list of these such as `10-20,80-95`. */
  range?: string | LineRange;
  /** A language's name or extension, where the file's name does not tell. */
  language?: string;
}

export function budgetOf({ budget }: CodeOptions, standard: number): number {
  if (budget !== undefined && !(budget >= 1)) throw new UserError("the budget must be a positive number of tokens");
  return budget ?? standard;
}

export function retrievalOf({ retrieval }: CodeOptions, path: string, range: string): string {
  if (retrieval) return retrieval(path, range);
  return `${programName()} read ${shellWord(path.startsWith("-") ? `./${path}` : path)} ${range}`;
}

/** The lines asked for, as far as the file has them. It must have some. */
export function linesAskedFor({ range }: FileOptions, path: string, lineCount: number): LineRange[] {
  if (!range) return [[1, lineCount]];
  const ranges = parseRanges(range).filter(([first]) => first <= Math.max(1, lineCount));
  if (!ranges.length) throw new UserError(`${path} has only ${counted(lineCount, "lines")}`);
  return ranges.map(([first, last]) => [first, Math.min(last, lineCount)]);
}

export function languageAskedFor({ language }: FileOptions, path: string, text: string): Language {
  const chosen = language ? languageNamed(language) : languageOf(path, text);
  if (chosen) return chosen;
  const cause = language ? `unknown language "${language}"` : `the language of ${path} is not known from its name`;
  throw new UserError(`${cause}; the languages are ${LANGUAGE_NAMES.join(", ")}`);
}
