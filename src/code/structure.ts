import { maskSecrets } from "../store/secrets.ts";
import { readCache, writeCache } from "./cache.ts";
import type { Language } from "./languages/index.ts";
import { lineFinder } from "./text.ts";
import type { Definition, Found, Span, Structure } from "./types.ts";

/** Parses the text. Carriage returns are dropped first, which keeps line numbers. */
export async function parseStructure(raw: string, language: Language): Promise<Structure> {
  const text = raw.replaceAll("\r\n", "\n");
  const { found, facts = [], comments = [] } = (await language.load()).find(text);
  return { definitions: place(found, comments, text), facts };
}

/** As `parseStructure`, cached by content where a grammar would have to load. Data and secrets are never copied. */
export async function structureOf(text: string, language: Language): Promise<Structure> {
  if (!language.hasGrammar) return parseStructure(text, language);
  const key = `${language.name}\n${text}`;
  const cached = readCache<Structure>("outlines", key);
  if (cached) return cached;
  const structure = await parseStructure(text, language);
  const signatures = structure.definitions.map(({ signature }) => signature).join("\n");
  if (maskSecrets(signatures) === signatures) writeCache("outlines", key, structure);
  return structure;
}

/** Turns offsets into line numbers and nesting. */
function place(found: Found[], comments: Span[], text: string): Definition[] {
  const lineAt = lineFinder(text);
  const docStarts = commentBlocks(comments, text, lineAt);
  const open: { item: Found; definition: Definition }[] = [];
  return found
    .sort((a, b) => a.from - b.from || b.to - a.to)
    .map((item) => {
      const { name, kind, signature, owner, from } = item;
      const to = Math.min(item.to, text.length);
      // Names that share one declaration, as in `var a, b int`, are neighbours.
      const encloses = (outer: Found): boolean =>
        from < outer.to && (outer.from < from || outer.to > to || outer.kind !== kind);
      while (open.length && !encloses(open[open.length - 1].item)) open.pop();
      const [start, signatureEnd, end] = [from + 1, item.signatureTo, to].map((at) =>
        lineAt(Math.max(from, Math.min(at, to) - 1)),
      );
      // After a syntax error, a member can outlast what it starts in.
      for (let at = open.length - 1; at >= 0 && open[at].definition.end < end; at--) open[at].definition.end = end;
      const docStart = docStarts.get(start - 1);
      const definition = { name, kind, signature, start, docStart, signatureEnd, end, depth: open.length, owner };
      open.push({ item, definition });
      return definition;
    });
}

/** The first line of each block of comments, by its last line. A comment after code belongs to that code. */
function commentBlocks(comments: Span[], text: string, lineAt: (offset: number) => number): Map<number, number> {
  const firstLines = new Map<number, number>();
  for (const { from, to } of comments.sort((a, b) => a.from - b.from)) {
    let lineStart = from;
    while (text[lineStart - 1] === " " || text[lineStart - 1] === "\t") lineStart--;
    if (lineStart ? text[lineStart - 1] !== "\n" : text.startsWith("#!")) continue;
    const line = lineAt(from);
    firstLines.set(lineAt(to - 1), firstLines.get(line - 1) ?? line);
  }
  return firstLines;
}

/** Each definition's name after those of its parents and owner, such as `Server.Close`. */
export function qualifiedNames(definitions: readonly Definition[]): string[] {
  const parents: string[] = [];
  return definitions.map(({ name, owner, depth }) => {
    parents[depth] = [parents[depth - 1], owner, name].filter(Boolean).join(".");
    return parents[depth];
  });
}
