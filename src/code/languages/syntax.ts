// The one extractor for all tree-sitter grammars.
import { readFileSync } from "node:fs";
import { Language, type Node, Parser } from "web-tree-sitter";
import runtime from "web-tree-sitter/web-tree-sitter.wasm" with { type: "file" };
import { UserError } from "../../system/errors.ts";
import { condensed } from "../text.ts";
import type { Findings, Found, Reader, Span } from "../types.ts";
import type { Grammar, NodeRule } from "./grammar.ts";
import { GRAMMARS } from "./grammars.ts";
import { LONGEST_SIGNATURE, RULES, valueSignature } from "./rules.ts";

const MOST_CHARACTERS = 16 << 20;
const MOST_SECONDS = 20;
const LONGEST_DECORATOR = 80;
const COMMENTS = ["comment", "line_comment", "block_comment"];
const HAS_LOCALS = new Set(["function", "method", "test", "variable", "property"]);
const IS_VALUE = new Set(["variable", "constant"]);

let started: Promise<void> | undefined;
const readers = new Map<string, Reader>();

export async function syntaxReader(name: keyof typeof GRAMMARS): Promise<Reader> {
  started ??= Parser.init({ wasmBinary: new Uint8Array(readFileSync(runtime)).buffer });
  await started;
  const reader = readers.get(name) ?? new SyntaxReader(GRAMMARS[name]);
  readers.set(name, reader);
  return reader;
}

class SyntaxReader implements Reader {
  private readonly parser = new Parser();
  private readonly rules = new Map<string, NodeRule[]>();

  constructor(private readonly grammar: Grammar) {
    this.parser.setLanguage(Language.loadSync(new WebAssembly.Module(readFileSync(grammar.wasm))));
    for (const [type, rule] of Object.entries(grammar.nodes)) {
      this.rules.set(type, typeof rule === "string" ? [{ kind: rule }] : [rule].flat());
    }
  }

  find(text: string): Findings {
    return this.withTree(this.grammar.prepare?.(text) ?? text, (root) => {
      const { found, comments } = this.definitions(root, text);
      if (!root.hasError) return { found, comments };
      const fact = `syntax not understood at line ${firstError(root).startPosition.row + 1}: ranges near it may be off`;
      return { found: found.concat(lostToErrors(root, text, found)), comments, facts: [fact] };
    });
  }

  comments(text: string): Span[] {
    return this.withTree(text, (root) =>
      [...root.descendantsOfType(COMMENTS), ...(this.grammar.docstrings?.(root) ?? [])].map((node) => ({
        from: node.startIndex,
        to: node.endIndex,
      })),
    );
  }

  private withTree<T>(text: string, use: (root: Node) => T): T {
    if (text.length > MOST_CHARACTERS) throw new UserError("source over 16 MB is not parsed: read it by range");
    const deadline = performance.now() + MOST_SECONDS * 1000;
    const tree = this.parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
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
      if (!this.rules.has(node.type)) comments.push({ from: node.startIndex, to: node.endIndex });
      for (const rule of this.rules.get(node.type) ?? []) {
        if (rule.outerOnly && node.startIndex < localsEnd) continue;
        const names = (rule.names?.(node) ?? [node.childForFieldName("name")?.text]).filter(Boolean) as string[];
        if (!names.length) continue;
        const shared = this.describe(node, rule, text);
        // C's typedef names its type after the body.
        if (rule.kind === "type" && !shared.signature.includes(names[0])) shared.signature += ` {…} ${names[0]}`;
        for (const name of names) found.push({ ...shared, name: condensed(name, LONGEST_SIGNATURE) });
        if (HAS_LOCALS.has(rule.kind) && !rule.hasMembers) localsEnd = Math.max(localsEnd, node.endIndex);
        break;
      }
    }
    return { found, comments };
  }

  private describe(node: Node, rule: NodeRule, text: string): Omit<Found, "name"> {
    const outer = this.wrapped(node);
    const decorators = this.decoratorsBefore(outer);
    const from = this.withBlanked(text, (decorators[0] ?? outer).startIndex);
    const to = trimEnd(text, from, endWithoutComments(outer));
    const shared = { kind: rule.kind, owner: rule.owner?.(node)?.text, from, to };
    if (IS_VALUE.has(rule.kind)) {
      const source = text.slice(decorators.length ? outer.startIndex : from, to);
      return { ...shared, signature: valueSignature(source), signatureTo: outer.startIndex + 1 };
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
      if (!COMMENTS.includes(part.type)) signature += condensed(part.text, LONGEST_DECORATOR);
      at = trimEnd(text, part.startIndex, part.endIndex);
    }
    take(stop);
    return { ...shared, signature: condensed(signature, LONGEST_SIGNATURE).replace(/ ?[:;\\]$/, ""), signatureTo };
  }

  /** Moves back over a macro that was blanked at the start of the same line. */
  private withBlanked(text: string, from: number): number {
    if (!this.grammar.prepare) return from;
    const [, macro = ""] = /(?:^|\n)[ \t]*(\w+[ (] *)$/.exec(text.slice(Math.max(0, from - 80), from)) ?? [];
    return from - macro.length;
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

/** An indented block takes in the comments that follow its last statement. */
function endWithoutComments(node: Node): number {
  for (let at = node; ; ) {
    let last = at.lastChild;
    while (last && (last.isExtra || last.startIndex === last.endIndex) && !last.isError) last = last.previousSibling;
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
  return RULES.keywords.find(text).found.filter(({ kind, signature, from, signatureTo }) => {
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
