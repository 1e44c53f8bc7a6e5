// SCSS and Less. Both nest by braces alone, so finding those is all the parsing that an outline needs.
import { blank, condensed, LONGEST_SIGNATURE, lineFinder, valueSignature } from "../text.ts";
import type { Findings, Found, Reader, Span } from "../types.ts";

/** Comments are in group 1. Braces and semicolons in a string, an address or an interpolation are not syntax. */
const QUOTED =
  /(\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|url\([^"'()\s]*\)|[#@]\{(?:[^{}]|\{[^{}]*\})*\}|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\\./g;
const CALLABLE = /^@(mixin|function)\s+([^\s(]+)/;
const CONTROL = /^@(?:if|else|each|for|while)\b/;
const VARIABLE = /^[$@][\w-]+(?=\s*:)/;

function find(text: string): Findings {
  const comments: Span[] = [];
  const syntax = text.replace(QUOTED, (match, comment, from) => {
    if (comment) comments.push({ from, to: from + match.length });
    return comment ? blank(match) : "_".repeat(match.length);
  });
  /** The source between two offsets, without its comments. */
  const sourceOf = (from: number, to: number): string =>
    text.slice(from, to).replace(/\S/g, (character, at) => (syntax[from + at] === " " ? " " : character));

  const found: Found[] = [];
  const open: { from: number; item?: Found }[] = [];
  let statementFrom = 0;
  let unmatched: number | undefined;
  for (const { 0: mark, index } of syntax.matchAll(/[{};]/g)) {
    const statement = syntax.slice(statementFrom, index);
    const from = index - statement.trimStart().length;
    const signatureTo = from + statement.trim().length;
    statementFrom = index + 1;
    if (mark === "{") {
      const signature = condensed(sourceOf(from, signatureTo), LONGEST_SIGNATURE);
      const [, callable, name = signature] = CALLABLE.exec(signature) ?? [];
      const kind = callable ?? (signature.startsWith("@") ? "at-rule" : "rule");
      const isListed = signature && !CONTROL.test(signature);
      // A block that is never closed runs to the end.
      const item = isListed ? { name, kind, signature, from, signatureTo, to: text.length } : undefined;
      if (item) found.push(item);
      open.push({ from, item });
    } else if (mark === "}") {
      if (!open.length) unmatched ??= index;
      const item = open.pop()?.item;
      if (item) item.to = index + 1;
    } else if (!open.length) {
      const name = VARIABLE.exec(syntax.slice(from, index))?.[0];
      const signature = valueSignature(text.slice(from, index));
      if (name) found.push({ name, kind: "variable", signature, from, signatureTo: from + 1, to: index + 1 });
    }
  }
  unmatched ??= open[0]?.from;
  const facts = unmatched === undefined ? [] : [`a brace at line ${lineFinder(text)(unmatched)} has no partner`];
  return { found, comments, facts };
}

/** Rules, mixins and functions at any depth, and the outermost variables. */
export default { find, comments: (text) => find(text).comments ?? [] } satisfies Reader;
