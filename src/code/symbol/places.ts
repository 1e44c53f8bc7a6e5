// From a place such as `server.go:85` to the definition that holds it.
import { languageOf } from "../languages/index.ts";
import { linesAskedFor } from "../request.ts";
import { qualifiedNames, structureOf } from "../structure.ts";
import { countLines, rangeText } from "../text.ts";
import type { Definition } from "../types.ts";
import type { SymbolMatch } from "./print.ts";

const LINES_AROUND = 10;

export function asMatches(path: string, definitions: readonly Definition[]): SymbolMatch[] {
  return qualifiedNames(definitions).map((qualifiedName, index) => ({ path, qualifiedName, ...definitions[index] }));
}

/** For each range, the innermost definition that holds it, or else the lines around it. */
export async function matchesAt(path: string, text: string, range: string): Promise<SymbolMatch[]> {
  const language = languageOf(path, text);
  const all = asMatches(path, language ? (await structureOf(text, language)).definitions : []);
  const lineCount = countLines(text);
  return linesAskedFor({ range }, path, lineCount).map(([line, last]) => {
    const holders = all.filter(({ start, docStart = start, end }) => docStart <= line && last <= end);
    // A member on one line, such as a field or a callback, says little without what surrounds it.
    const holder = holders.findLast(({ start, end, kind }) => end > start || /^(function|method)$/.test(kind));
    if (holder ?? holders[0]) return { ...(holder ?? holders[0]), line };
    const name = `around line${last > line ? "s" : ""} ${rangeText([line, last])}`;
    const [start, end] = [Math.max(1, line - LINES_AROUND), Math.min(lineCount, last + LINES_AROUND)];
    const signature = `[${name}]`;
    return {
      path,
      qualifiedName: name,
      name,
      kind: "lines",
      signature,
      start,
      signatureEnd: start,
      end,
      depth: 0,
      line,
    };
  });
}

/**
 * The files that share the longest ending with a path that does not exist here. A stack trace gives only a file's
 * name, or its path on another machine.
 */
export function pathsEndingLike(path: string, paths: readonly string[]): string[] {
  const parts = path.split(/[\\/]/);
  const named = paths.filter((other) => other.endsWith(parts[parts.length - 1]));
  for (let from = 0; from < parts.length; from++) {
    const ending = `/${parts.slice(from).join("/")}`;
    // Either path must be the end of the other: `/usr/lib/util.py` is not the project's `src/util.py`.
    const found = named.filter((other) => (from ? `/${other}` === ending : `/${other}`.endsWith(ending)));
    if (found.length) return found;
  }
  return [];
}
