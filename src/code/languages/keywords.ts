// Finds a definition's first line by its keyword, and its last by indentation. This reads Protocol Buffers, and
// brings back definitions that a grammar lost to a syntax error.
import { blank, condensed, type Line, LONGEST_SIGNATURE, linesOf } from "../text.ts";
import type { Found, Reader, Span } from "../types.ts";

const MOST_SIGNATURE_LINES = 40;
/** Matches comments, and strings so that what they hold is passed over. Comments are in group 1. */
const QUOTED = /(\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|"""[\s\S]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?/g;

const KINDS: [RegExp, string][] = [
  [/^(fun|func|fn|def|rpc)$/, "function"],
  [/^service$/, "interface"],
];

/** Lines that go on with a definition although they are not indented further. */
const CLOSER = /^(?:[)\]}{]|end\b|where\b)/;

const count = (text: string, character: string): number => text.split(character).length - 1;

/** The pattern is tried on a line without its indentation, and has the groups `kind`, `name` and maybe `owner`. */
function keywordReader(pattern: RegExp): Reader {
  const comments = (text: string): Span[] =>
    [...text.matchAll(QUOTED)].flatMap(({ 1: comment, index }) =>
      comment ? [{ from: index, to: index + comment.length }] : [],
    );

  function begin(text: string, lines: Line[], index: number, indent: number): Found | undefined {
    const from = lines[index].from + indent;
    const head = lines[index].text.slice(indent, indent + LONGEST_SIGNATURE);
    const groups = pattern.exec(head)?.groups;
    if (!groups) return undefined;
    let last = index;
    for (let open = 0, at = index; at < Math.min(lines.length, index + MOST_SIGNATURE_LINES); at++) {
      open += count(lines[at].text, "(") - count(lines[at].text, ")");
      if (open > 0) continue;
      last = at;
      break;
    }
    const signatureTo = lines[last].from + lines[last].text.trimEnd().length;
    const signature = condensed(text.slice(from, signatureTo), LONGEST_SIGNATURE).replace(/ ?[{:;]$/, "");
    const kind = KINDS.find(([keywords]) => keywords.test(groups.kind))?.[1] ?? groups.kind;
    return { name: groups.name, kind, owner: groups.owner, signature, from, signatureTo, to: signatureTo };
  }

  function find(text: string): Found[] {
    const code = text.replace(QUOTED, (match, comment) => (comment || match.includes("\n") ? blank(match) : match));
    const lines = [...linesOf(code)];
    const found: Found[] = [];
    const open: { item: Found; indent: number }[] = [];
    let lastEnd = 0;
    const close = (): void => {
      const { item } = open.pop() as (typeof open)[number];
      item.to = Math.max(item.to, lastEnd);
    };
    for (const [index, line] of lines.entries()) {
      const indent = line.text.search(/\S/);
      if (indent < 0) continue;
      const goesOn = CLOSER.test(line.text.slice(indent));
      while (open.length && open[open.length - 1].indent >= indent + Number(goesOn)) close();
      const item = begin(text, lines, index, indent);
      if (item) {
        found.push(item);
        open.push({ item, indent });
      }
      lastEnd = line.to;
    }
    while (open.length) close();
    return found;
  }

  return { find: (text) => ({ found: find(text), comments: comments(text) }), comments };
}

const MODIFIERS =
  "public|private|protected|internal|final|abstract|sealed|static|override|export|default|async|unsafe|pub|enum|data|case";
const KEYWORDS = "class|interface|struct|enum|trait|type|fun|func|fn|function|def";
const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;

export const PROTOBUF = keywordReader(/^(?<kind>message|enum|service|rpc|oneof) +(?<name>\w+)/);

export const ANY_LANGUAGE = keywordReader(
  new RegExp(
    String.raw`^(?:(?:${MODIFIERS})(?:\([^()]*\))? +)*(?<kind>${KEYWORDS}) +(?:<[^()]*?> *|\([^()]*\) *)?` +
      String.raw`(?:(?<owner>${NAME})\.)?(?<name>(?!(?:${KEYWORDS}|var|let) )${NAME})`,
    "u",
  ),
);
