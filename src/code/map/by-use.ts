// A map's rows with no query: the entry points, then the public definitions that the rest of the project names.
// Tests, examples and documents count most, as they use a project from outside.
import { basename } from "node:path";
import { identifiersIn } from "../../kernel/search.ts";
import { Catalog, type ParsedFile } from "../catalog.ts";
import type { Role } from "../index/files.ts";
import type { Progress } from "../index/manifest.ts";
import { isInName } from "../index/segment.ts";
import type { WordIndex } from "../index/word-index.ts";
import { languageOf } from "../languages/index.ts";
import type { Definition } from "../types.ts";
import { depthOf, entryPointsOf } from "./entry-points.ts";
import { diminished, type MapRow } from "./rows.ts";

const USE_BY_ROLE: Partial<Record<Role, number>> = { source: 1, test: 1.5, example: 3, document: 4 };
const WEIGHT_BY_KIND: Record<string, number> = {
  function: 1,
  method: 0.8,
  variable: 0.25,
  constant: 0.25,
  property: 0.25,
  heading: 0.25,
  rule: 0.05,
  test: 0.05,
  impl: 0.05,
};
/** What an entry point names is what it exports or runs. */
const USE_BY_ENTRY_POINT = 30;
const TYPE_WEIGHT = 1.5;
const INTERNAL = /(?:^|\/)(?:internal|private|scripts|tools|compat|utils?|helpers?|\.\w+)(?:\/|\.\w+$)/i;
const TOKENS_PER_FILE = 35;
const TOKENS_PER_ENTRY_POINT = 250;
const MOST_DEFINITIONS = 300;
const DIMINISHING = 0.88;

/** By name, how much the project's other files use it, on a scale of logarithms. */
function usesOf(names: readonly string[], index: WordIndex, entryPoints?: Set<number>): Map<string, number> {
  const distinct = [...new Set(names)].filter((name) => /^\w+$/.test(name));
  const holders = index.holdersOf(identifiersIn(distinct.join(" ")).map(({ key }) => key));
  return new Map(
    holders.map(({ files, postings }, entry) => {
      let [uses, definers] = [0, 0];
      for (let at = 0; at < files.length; at++) {
        const role = index.role(files[at]);
        if (role === "source" && isInName(postings[at])) definers++;
        else uses += entryPoints?.has(files[at]) ? USE_BY_ENTRY_POINT : (USE_BY_ROLE[role] ?? 0);
      }
      return [distinct[entry], Math.log2(1 + uses / Math.max(1, definers)) / Math.max(1, definers) ** 0.3];
    }),
  );
}

/** One plain word is as likely to be a local variable or part of a comment. */
const trustIn = (name: string): number => (/^[a-z\d]+$/.test(name) ? 0.5 : /^.[a-z]*$/.test(name) ? 0.8 : 1);
const stemOf = (path: string): string => basename(path).replace(/\..*/, "");

/** A language's own marks of what is public. A file that marks nothing, such as a script, hides nothing either. */
function isPublic({ name, signature, depth }: Definition, path: string, marks: RegExp | undefined): boolean {
  if (path.endsWith(".go")) return /^\p{Lu}|^main$/u.test(name);
  if (/^[_#]/.test(name) && name !== "__init__") return false;
  const modifiers = signature.slice(0, Math.max(0, signature.lastIndexOf(name, signature.indexOf("(") >>> 0)));
  if (/\b(?:private|fileprivate|protected|internal|local|defp|pub\()/.test(modifiers)) return false;
  return depth > 0 || name === "main" || (marks ? marks.test(modifiers) : !/\bstatic\b/.test(modifiers));
}

function rowsOf({ file, lineCount, definitions }: ParsedFile, path: string, uses: Map<string, number>): MapRow[] {
  const marks = [/^export /, /\bpub /, /\bpublic /].find((mark) =>
    definitions.some(({ signature, depth }) => !depth && mark.test(signature)),
  );
  const shown = { file, lineCount };
  const chain: Definition[] = [];
  const visibility: number[] = [];
  const rows = definitions.map((definition): MapRow => {
    const { name, kind, depth, start, end, owner } = definition;
    chain.length = depth;
    chain.push(definition);
    const isLocal = depth > 0 && /^(?:function|method|test)$/.test(chain[depth - 1].kind);
    const isHidden =
      isLocal || !isPublic(definition, path, marks) || (path.endsWith(".go") && /^\p{Ll}/u.test(owner ?? ""));
    visibility[depth] = (visibility[depth - 1] ?? 1) * (isHidden ? 0.1 : 1);
    const use = name === "main" ? 4 : 0.5 + (uses.get(name) ?? 0) * trustIn(name);
    // Of two names that are used as much, the longer definition does more.
    const size = Math.log2(4 + end - start) ** 0.75;
    const weight = kind === "module" ? 0.2 : (WEIGHT_BY_KIND[kind] ?? TYPE_WEIGHT);
    return { file: shown, definitions: [...chain], score: use * size * weight * visibility[depth] };
  });
  return diminished(rows, DIMINISHING);
}

export async function rowsByUse(index: WordIndex, budget: number, onProgress?: Progress): Promise<MapRow[]> {
  const all = Array.from({ length: index.count }, (_, file) => file);
  const sources = all.filter((file) => index.role(file) === "source" && languageOf(index.innerPath(file))?.isCode);
  const entryPoints = entryPointsOf(index, sources).slice(0, Math.ceil(budget / TOKENS_PER_ENTRY_POINT));
  const isSource = new Set(sources);
  const priorOf = (file: number): number => {
    const path = index.innerPath(file);
    const standing = (isSource.has(file) ? 1 : 0.05) * (INTERNAL.test(path) ? 0.5 : 1);
    return (standing * Math.log2(2 + Math.min(index.lengths[file], 8000) / 50)) / Math.sqrt(depthOf(path));
  };
  const best = (weights: [number, number][], count: number) => weights.sort((a, b) => b[1] - a[1]).slice(0, count);

  // Parsing is slow, so files are first ranked by their place, their size, and how often their name is used.
  const count = Math.ceil(budget / TOKENS_PER_FILE);
  const likely = best(
    all.map((file) => [file, priorOf(file)]),
    count * 8,
  );
  const stemUses = usesOf(
    likely.map(([file]) => stemOf(index.innerPath(file))),
    index,
  );
  const useOf = (file: number): number => Math.sqrt(2 + (stemUses.get(stemOf(index.innerPath(file))) ?? 0));
  const weights = new Map(
    best(
      likely.map(([file, prior]) => [file, prior * useOf(file)]),
      count,
    ),
  );
  const parsed = await new Catalog(index).parse([...new Set([...entryPoints, ...weights.keys()])], onProgress);
  for (const file of parsed)
    file.definitions = file.definitions.filter(({ depth }, at) => !depth || at < MOST_DEFINITIONS);
  const uses = usesOf(
    parsed.flatMap(({ definitions }) => definitions.map(({ name }) => name)),
    index,
    new Set(entryPoints),
  );

  const rows = parsed.flatMap((file) => {
    const weight = Math.sqrt(weights.get(file.file) ?? priorOf(file.file));
    return rowsOf(file, index.innerPath(file.file), uses).map((row) => ({ ...row, score: row.score * weight }));
  });
  const fileOf = (file: number) => rows.find((row) => row.file.file === file)?.file ?? { file };
  const lead = entryPoints.flatMap((file) => {
    const own = Object.assign(fileOf(file), { isEntryPoint: true });
    const first = rows.filter((row) => row.file === own).slice(0, 2);
    return [{ file: own, definitions: [] }, ...first].map((row) => ({ ...row, score: Number.MAX_VALUE }));
  });
  const bare = likely.map(([file]) => ({ file: fileOf(file), definitions: [], score: 0 }));
  return [...lead, ...rows, ...bare];
}
