// `tc symbol`: the source of definitions, asked for by name or by place.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../../system/errors.ts";
import type { IndexOptions } from "../index/word-index.ts";
import { languageOf } from "../languages/index.ts";
import { budgetOf, READING_BUDGET } from "../request.ts";
import { loadText } from "../source.ts";
import { withLines } from "../targets.ts";
import { type Candidates, candidatesFor, unsearchedNote } from "./candidates.ts";
import { asMatches, matchesAt, pathsEndingLike } from "./places.ts";
import { type Answer, printAnswers, type SymbolMatch } from "./print.ts";
import { matching, readingsOf } from "./spelling.ts";

export interface SymbolOptions extends IndexOptions {
  /** Signatures without bodies. */
  brief?: boolean;
  /** Checks a path that is part of a query, and returns the one to open. It throws to refuse. */
  locate?: (path: string) => string;
}

export interface SymbolResult {
  content: string;
  /** Every match, also those that `content` only counts. */
  matches: SymbolMatch[];
  /** The queries that found nothing. */
  missing: string[];
}

const MOST_SIMILAR = 8;
/** `cart.py:total`, or a test's id such as `tests/test_cart.py::TestCart::test_total`. */
const FILE_AND_NAME = /^([^:]+\.\w+)::?(\D.*)$/s;
const DECLARED_PACKAGE = /^(?:package|namespace) +([\w.\\]+)/m;

/** Splits operands into queries and, at their end, the folders or files to look in. */
export function symbolOperands(operands: readonly string[], cwd = "."): { queries: string[]; where: string[] } {
  // A mistyped `src/htpp` is a folder too, unlike `net/http.Get`, `Enum.map/2` and `src/a.go:85`.
  const isPath = (operand: string): boolean =>
    existsSync(resolve(cwd, operand)) ||
    (/^[^\s:#]*\/[^\s:#]*$/.test(operand) && (!/\.\S+$/.test(operand.replace(/^\.+/, "")) || !!languageOf(operand)));
  const given = operands.filter((operand, index) => operand || !index);
  const count = Math.max(1, given.findLastIndex((operand) => !isPath(operand)) + 1);
  return { queries: given.slice(0, count), where: count < given.length ? given.slice(count) : ["."] };
}

/** The definitions that each query stands for, with their source. A query is a name or a place such as `a.go:85`. */
export async function findSymbols(
  queries: readonly string[],
  where: readonly string[] = ["."],
  options: SymbolOptions = {},
): Promise<SymbolResult> {
  const budget = budgetOf(options, READING_BUDGET);
  const distinct = [...new Set(queries)];
  if (!distinct.length || distinct.some((query) => !readingsOf(query).length)) {
    throw new UserError("give the name of a definition, such as parse or Server.Close");
  }
  const lookup = new Lookup(distinct, where, options);
  const answers: Answer[] = [];
  for (const query of distinct) answers.push(await lookup.answer(query));

  const missing = distinct.filter((_, index) => !answers[index].matches.length);
  const blocks = printAnswers(answers, { ...options, budget, textOf: (path) => lookup.textOf(path) });
  const content = `${[...blocks, ...lookup.notes()].join("\n")}\n`;
  return { content, matches: answers.flatMap(({ matches }) => matches), missing };
}

/** The last part of each reading of a name. A file that defines the name holds one of them. */
const wordsOf = (name: string): string[] => readingsOf(name).map((parts) => parts[parts.length - 1]);

/** One call's queries. The folders are searched once for all of them, and not at all for a file that exists. */
class Lookup {
  private readonly texts = new Map<string, string>();
  private searched?: Candidates[];
  private hasMissedAName = false;

  constructor(
    private readonly queries: readonly string[],
    private readonly where: readonly string[],
    private readonly options: SymbolOptions,
  ) {}

  async answer(query: string): Promise<Answer> {
    const { path, range } = withLines(query);
    const [, file, name] = FILE_AND_NAME.exec(query) ?? [];
    try {
      if (range) return await this.atPlace(path, range);
      // Lua's `net.http:get` looks like a file and a name, too.
      const files = file && languageOf(file) ? await this.filesCalled(file) : [];
      if (files.length) return this.named(name, await this.search(wordsOf(name), files), file);
    } catch (error) {
      if (!(error instanceof UserError) || this.queries.length === 1) throw error;
      return { matches: [], note: error.message };
    }
    const answer = this.named(query, await this.everywhere(), this.where.join(", "));
    if (answer.matches.length) return answer;
    if (languageOf(query) && (await this.filesCalled(query).catch(() => [])).length) {
      return { matches: [], note: `${query} is a file: add a line, as in ${query}:12, or outline it` };
    }
    this.hasMissedAName = true;
    return answer;
  }

  /** What the search could not look into. */
  notes(): string[] {
    const searched = this.searched ?? [];
    const unsearched = this.hasMissedAName ? unsearchedNote(searched.flatMap(({ paths }) => paths())) : [];
    return [...searched.flatMap(({ notes }) => notes), ...unsearched];
  }

  textOf(path: string): string {
    return this.texts.getOrInsertComputed(path, () => loadText(path, this.options.cwd));
  }

  private async search(words: string[], where: readonly string[]): Promise<Candidates[]> {
    const found: Candidates[] = [];
    for (const place of where) found.push(await candidatesFor(words, place, this.options));
    return found;
  }

  private async everywhere(): Promise<Candidates[]> {
    const names = this.queries.filter((query) => !withLines(query).range);
    this.searched ??= await this.search(names.flatMap(wordsOf), this.where);
    return this.searched;
  }

  private async filesCalled(path: string): Promise<string[]> {
    const allowed = this.options.locate?.(path) ?? path;
    if (existsSync(resolve(this.options.cwd ?? ".", allowed))) return [allowed];
    const paths = (await this.everywhere()).flatMap((candidates) => candidates.paths());
    return pathsEndingLike(path, paths);
  }

  private async atPlace(path: string, range: string): Promise<Answer> {
    const files = await this.filesCalled(path);
    const tries = await Promise.allSettled(files.map(async (file) => matchesAt(file, this.textOf(file), range)));
    // Of several files with one name, some are too short to have the line.
    const matches = tries.flatMap((attempt) => (attempt.status === "fulfilled" ? attempt.value : []));
    if (matches.length) return { matches };
    throw tries[0]?.status === "rejected" ? tries[0].reason : new UserError(`${path}: no such file or folder`);
  }

  private named(name: string, searched: Candidates[], where: string): Answer {
    const files = new Map(searched.flatMap(({ files }) => files).map((file) => [file.path, file.definitions]));
    const words = wordsOf(name).map((word) => word.toLowerCase());
    const near = [...files]
      .flatMap(([path, definitions]) => asMatches(path, definitions))
      .filter((match) => words.some((word) => match.name.toLowerCase().includes(word)));
    const scoped = near.map((match) => ({ ...match, scope: () => this.scopeOf(match.path) }));
    const matches = matching(name, scoped).map(({ scope: _, ...match }) => match);
    if (matches.length) return { matches };
    const names = [...new Set(near.sort((a, b) => a.name.length - b.name.length).map((match) => match.qualifiedName))];
    const similar = names.length ? `; similar: ${names.slice(0, MOST_SIMILAR).join(", ")}` : "";
    return { matches, note: `no definition of ${name} found in ${where}${similar}` };
  }

  /** The folders and the name of a file, and the package that it declares. */
  private scopeOf(path: string): string[] {
    const declared = DECLARED_PACKAGE.exec(this.textOf(path))?.[1] ?? "";
    return `${resolve(this.options.cwd ?? ".", path).replace(/\.\w+$/, "")}/${declared}`.split(/[\\/.]/);
  }
}
