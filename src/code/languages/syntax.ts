// The one extractor for all tree-sitter grammars.
import type { Node, Parser } from "web-tree-sitter";
import { UserError } from "../../system/errors.ts";
import { condensed, LONGEST_SIGNATURE, lineFinder, valueSignature } from "../text.ts";
import type { Findings, Found, Reader, Span } from "../types.ts";
import type { Grammar, NodeRule } from "./grammar.ts";
import { GRAMMARS } from "./grammars.ts";
import { ANY_LANGUAGE } from "./keywords.ts";
import { parserFor, startTreeSitter } from "./load.ts";

const MOST_CHARACTERS = 16 << 20;
const MOST_SECONDS = 20;
const REREAD_CHARACTERS = 128;
const LONGEST_DECORATOR = 80;
const COMMENTS = ["comment", "line_comment", "block_comment", "multiline_comment", "documentation_comment"];
const HAS_LOCALS = new Set(["function", "method", "test", "variable", "property"]);
const IS_VALUE = new Set(["variable", "constant"]);

const readers = new Map<string, Reader>();

export type SyntaxReaders = (name: keyof typeof GRAMMARS) => Reader;

/** Starts tree-sitter. Each grammar then loads when its reader is first asked for. */
export async function syntaxReaders(): Promise<SyntaxReaders> {
  await startTreeSitter();
  return (name) => readers.getOrInsertComputed(name, () => new SyntaxReader(GRAMMARS[name]));
}

const spanOf = (node: Node): Span => ({ from: node.startIndex, to: node.endIndex });

class SyntaxReader implements Reader {
  private readonly parser: Parser;
  private readonly rules = new Map<string, (node: Node) => NodeRule[]>();

  constructor(private readonly grammar: Grammar) {
    this.parser = parserFor(grammar.wasm);
    for (const [type, rule] of Object.entries(grammar.nodes)) {
      if (typeof rule === "function") this.rules.set(type, (node) => [rule(node) ?? []].flat());
      else {
        const rules = typeof rule === "string" ? [{ kind: rule }] : [rule].flat();
        this.rules.set(type, () => rules);
      }
    }
  }

  find(text: string): Findings {
    return this.withTree(this.grammar.prepare?.(text) ?? text, (root) => {
      const { found, comments } = this.definitions(root, text);
      for (const node of this.grammar.annotations?.(root) ?? []) comments.push(spanOf(node));
      if (!root.hasError) return { found, comments };
      const line = lineFinder(text)(firstError(root).startIndex);
      const facts = [`syntax not understood at line ${line}: ranges near it may be off`];
      return { found: found.concat(lostToErrors(root, text, found)), comments, facts };
    });
  }

  comments(text: string): Span[] {
    return this.withTree(text, (root) =>
      [...root.descendantsOfType(COMMENTS), ...(this.grammar.docstrings?.(root) ?? [])].map(spanOf),
    );
  }

  private withTree<T>(text: string, use: (root: Node) => T): T {
    if (text.length > MOST_CHARACTERS) throw new UserError("source over 16 MB is not parsed: read it by range");
    const deadline = performance.now() + MOST_SECONDS * 1000;
    // Each piece that the lexer asks for is copied. Scala's goes back thousands of times, for one line each time.
    let reached = 0;
    let isParsing = true;
    const pieceAt = (from: number): string => {
      const isReread = isParsing && from <= reached;
      reached = Math.max(reached, from);
      return isReread ? text.slice(from, from + REREAD_CHARACTERS) : text.slice(from);
    };
    const tree = this.parser.parse(pieceAt, null, { progressCallback: () => performance.now() > deadline });
    isParsing = false;
    if (!tree) {
      this.parser.reset();
      throw new UserError(`the source did not parse within ${MOST_SECONDS} seconds: read it by range`);
    }
    try {
      return use(tree.rootNode);
    } finally {
      tree.delete();
    }
  }

  private definitions(root: Node, text: string): { found: Found[]; comments: Span[] } {
    const found: Found[] = [];
    const comments: Span[] = [];
    let localsEnd = 0;
    for (const node of root.descendantsOfType([...this.rules.keys(), ...COMMENTS])) {
      if (!this.rules.has(node.type)) comments.push(spanOf(node));
      for (const rule of this.rules.get(node.type)?.(node) ?? []) {
        if (rule.outerOnly && node.startIndex < localsEnd) continue;
        const names = (rule.names?.(node) ?? [node.childForFieldName("name")?.text]).filter(Boolean) as string[];
        if (!names.length) continue;
        const shared = this.describe(node, rule, text);
        // C's typedef names its type after the body.
        if (rule.kind === "type" && !shared.signature.includes(names[0]))
          shared.signature += ` {…} ${condensed(names[0], LONGEST_SIGNATURE)}`;
        for (const name of names)
          found.push({ ...shared, name: condensed(name.replace(/^`(.*)`$/, "$1"), LONGEST_SIGNATURE) });
        if (HAS_LOCALS.has(rule.kind) && !rule.hasMembers) localsEnd = Math.max(localsEnd, shared.to);
        break;
      }
    }
    return { found, comments };
  }

  private describe(node: Node, rule: NodeRule, text: string): Omit<Found, "name"> {
    const outer = rule.first?.(node) ?? this.wrapped(node);
    const decorators = this.decoratorsBefore(outer);
    const { startIndex } = decorators[0] ?? outer;
    const from = this.grammar.widen?.(text, startIndex) ?? startIndex;
    const to = trimEnd(text, from, endWithoutComments(rule.last?.(node) ?? outer));
    const shared = { kind: rule.kind, owner: rule.owner?.(node)?.text, from, to };
    if (IS_VALUE.has(rule.kind)) {
      const start = this.afterDecorators(outer, text, decorators.length ? outer.startIndex : from);
      return { ...shared, signature: valueSignature(text.slice(start, to)), signatureTo: start + 1 };
    }
    const body = rule.body ? rule.body(node) : node.childForFieldName("body");
    const inner = outer.descendantsOfType(
      [...COMMENTS, ...(this.grammar.decorators ?? [])],
      outer.startPosition,
      body?.startPosition ?? outer.endPosition,
    );
    let signature = "";
    let at = from;
    let signatureTo = from;
    const stop = body?.startIndex ?? to;
    const take = (until: number): void => {
      const piece = text.slice(at, until);
      signature += piece;
      if (piece.trim()) signatureTo = trimEnd(text, at, until);
    };
    for (const part of [...decorators, ...inner]) {
      if (part.startIndex < at || part.startIndex >= stop) continue;
      take(part.startIndex);
      if (!COMMENTS.includes(part.type))
        signature += condensed(text.slice(part.startIndex, part.endIndex), LONGEST_DECORATOR);
      at = trimEnd(text, part.startIndex, part.endIndex);
    }
    take(stop);
    return { ...shared, signature: condensed(signature, LONGEST_SIGNATURE).replace(/ ?[:;,\\]$| =$/, ""), signatureTo };
  }

  /** A value is shown by one line, which should not be that of an annotation above its name. */
  private afterDecorators(node: Node, text: string, from: number): number {
    if (text[from] !== "@" || !this.grammar.decorators) return from;
    let start = from;
    let reached = from;
    for (const { startIndex, endIndex } of node.descendantsOfType(this.grammar.decorators)) {
      if (startIndex !== reached) break;
      const [space] = /^\s*/.exec(text.slice(endIndex, endIndex + LONGEST_SIGNATURE)) as string[];
      reached = endIndex + space.length;
      if (space.includes("\n")) start = reached;
    }
    return start;
  }

  private wrapped(node: Node): Node {
    if (!this.grammar.wrappers) return node;
    const parent = node.parent;
    if (!parent || !this.grammar.wrappers.includes(parent.type)) return node;
    const isOneOfGroup = parent.child(1)?.type === "(" || parent.child(2)?.type === ",";
    return isOneOfGroup ? node : this.wrapped(parent);
  }

  private decoratorsBefore(node: Node): Node[] {
    const { decorators } = this.grammar;
    const before: Node[] = [];
    if (!decorators) return before;
    for (let at = node.previousNamedSibling; at && decorators.includes(at.type); at = at.previousNamedSibling) {
      before.unshift(at);
    }
    return before;
  }
}

function trimEnd(text: string, from: number, to: number): number {
  let end = to;
  while (end > from && text.charCodeAt(end - 1) <= 32) end--;
  return end;
}

const isCode = (node: Node): boolean => node.isError || (!node.isExtra && node.startIndex < node.endIndex);

/** An indented block takes in the comments that follow its last statement. */
function endWithoutComments(node: Node): number {
  for (let at = node; ; ) {
    const { lastChild } = at;
    // Not by `previousSibling`, which goes in circles among the empty nodes that stand for missing tokens.
    const last = lastChild && isCode(lastChild) ? lastChild : at.children.findLast(isCode);
    // A node may end in a token that is no child of it, such as the quotes of a Scala string.
    if (last && last === lastChild && last.endIndex < at.endIndex) return at.endIndex;
    if (!last?.childCount) return (last ?? at).endIndex;
    at = last;
  }
}

function firstError(root: Node): Node {
  for (let at = root; ; ) {
    const next = at.isError ? undefined : at.children.find((child) => child.hasError);
    if (!next) return at;
    at = next;
  }
}

/** Recovery from an error can swallow whole definitions, which the line rule still sees. */
function lostToErrors(root: Node, text: string, found: Found[]): Found[] {
  const signatures = new Uint8Array(text.length);
  for (const { from, signatureTo } of found) signatures.fill(1, from, signatureTo);
  return ANY_LANGUAGE.find(text).found.filter(({ kind, signature, from, signatureTo }) => {
    // In C, `struct cart *first` only uses a type.
    if (/^(struct|enum)$/.test(kind) && (/[(*=,]/.test(signature) || text[signatureTo - 1] === ";")) return false;
    if (signatures.subarray(from, signatureTo).includes(1)) return false;
    const token = root.descendantForIndex(from);
    if (!token || /comment|string|heredoc|text/.test(token.type)) return false;
    for (let at = token.parent; at; at = at.parent) {
      if (at.isError) return true;
      if (at.hasError) return at !== root && at.parent !== null;
    }
    return false;
  });
}
