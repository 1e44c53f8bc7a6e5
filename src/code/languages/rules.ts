// Languages without a grammar: a pattern finds a definition's first line, and indentation its last.
import { condensed, type Line, linesOf } from "../text.ts";
import type { Found, Reader, Span } from "../types.ts";

export const LONGEST_SIGNATURE = 600;
const LONGEST_VALUE = 80;
const MOST_SIGNATURE_LINES = 40;

/** A variable or key is shown by its first line. */
export function valueSignature(source: string): string {
  const lineEnd = source.indexOf("\n");
  const line = condensed(lineEnd < 0 ? source : source.slice(0, lineEnd), LONGEST_VALUE).replace(/;$/, "");
  return lineEnd < 0 || line.endsWith("…") ? line : `${line}…`;
}

interface LineRule {
  /** Each is tried on a line without its indentation, and has the groups `name` and maybe `kind` and `owner`. */
  patterns: RegExp[];
  /** Matches comments, and strings so that what they hold is passed over. Comments are in group 1. */
  quoted: RegExp;
}

const KINDS: [RegExp, string][] = [
  [/^(fun|func|fn|function|defp?|init|deinit|subscript|rpc|defguardp?|defdelegate)$/, "function"],
  [/^(defmodule|object|namespace|mod)$/, "module"],
  [/^(extension|defimpl)$/, "impl"],
  [/^(protocol|defprotocol|service)$/, "interface"],
  [/^defmacrop?$/, "macro"],
  [/^typealias$/, "type"],
  [/^describe$/, "test"],
];

/** Lines that go on with a definition although they are not indented further. */
const CLOSER = /^(?:[)\]}{]|end\b|where\b|rescue\b|catch\b|after\b|else\b)/;

const count = (text: string, character: string): number => text.split(character).length - 1;

function lineReader({ patterns, quoted }: LineRule): Reader {
  const comments = (text: string): Span[] =>
    [...text.matchAll(quoted)].flatMap(({ 1: comment, index }) =>
      comment ? [{ from: index, to: index + comment.length }] : [],
    );

  function begin(text: string, lines: Line[], index: number, indent: number): Found | undefined {
    const from = lines[index].from + indent;
    const head = lines[index].text.slice(indent, indent + LONGEST_SIGNATURE);
    const groups = patterns.map((pattern) => pattern.exec(head)?.groups).find(Boolean);
    if (!groups) return undefined;
    let last = index;
    for (let open = 0, at = index; at < Math.min(lines.length, index + MOST_SIGNATURE_LINES); at++) {
      open += count(lines[at].text, "(") - count(lines[at].text, ")");
      if (open > 0) continue;
      last = at;
      break;
    }
    const signatureTo = lines[last].from + lines[last].text.trimEnd().length;
    const signature = condensed(text.slice(from, signatureTo), LONGEST_SIGNATURE).replace(/ ?(\{|\bdo|[:;])$/, "");
    const keyword = groups.kind ?? "function";
    const kind = KINDS.find(([pattern]) => pattern.test(keyword))?.[1] ?? keyword;
    const name = groups.name ?? keyword;
    return { name, kind, owner: groups.owner, signature, from, signatureTo, to: signatureTo };
  }

  function find(text: string): Found[] {
    // Blanks keep the offsets. A string on one line stays, as it may be a test's name.
    const code = text.replace(quoted, (match, comment) =>
      comment || match.includes("\n") ? match.replace(/[^\n]/g, " ") : match,
    );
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

  return { find: (text) => ({ found: find(text) }), comments };
}

const MODIFIERS =
  "public private protected internal fileprivate open final abstract sealed static override export default " +
  "async suspend inline data enum annotation inner value companion case implicit lazy operator infix " +
  "tailrec external expect actual mutating nonisolated convenience required indirect class fun unsafe pub";
const LEAD = String.raw`^(?:(?:@[\w.]+|${MODIFIERS.replaceAll(" ", "|")})(?:\([^()]*\))? +)*`;
const KEYWORDS =
  "class|interface|struct|enum|trait|object|protocol|extension|actor|typealias|type|fun|func|fn|function|def";
const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const C_QUOTED = /(\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|"""[\s\S]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?/g;

export const RULES = {
  keywords: lineReader({
    quoted: C_QUOTED,
    patterns: [
      new RegExp(
        String.raw`${LEAD}(?<kind>${KEYWORDS}) +(?:<[^()]*?> *|\([^()]*\) *)?(?:(?<owner>${NAME})(?:<[^()]*>)?\??\.)?` +
          `(?<name>(?!(?:var|let) )${NAME}|\`[^\`]+\`|[-+*/=<>!]+(?= *\\())`,
        "u",
      ),
      new RegExp(`${LEAD}(?<kind>init|deinit|subscript|object)[?!]? *[({<]`),
    ],
  }),
  lua: lineReader({
    quoted: /(--\[\[[\s\S]*?(?:\]\]|$)|--.*)|\[\[[\s\S]*?(?:\]\]|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?/g,
    patterns: [
      /^(?:local +)?function +(?:(?<owner>[\w.]+)[.:])?(?<name>\w+)/,
      /^(?:local +)?(?:(?<owner>[\w.]+)\.)?(?<name>\w+) *= *function\b/,
    ],
  }),
  elixir: lineReader({
    quoted: /(#.*)|"""[\s\S]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?/g,
    patterns: [
      /^(?<kind>def(?:module|protocol|impl|delegate|(?:macro|guard)?p?)) +(?<name>[\w.]+[?!]?)/,
      /^(?<kind>describe|test) +"(?<name>[^"]+)"/,
    ],
  }),
  protobuf: lineReader({ quoted: C_QUOTED, patterns: [/^(?<kind>message|enum|service|rpc|oneof) +(?<name>\w+)/] }),
};
