// The table for C and C++.
import type { Node } from "web-tree-sitter";
import { blank } from "../text.ts";
import { body, child, field, type Grammar, type NodeRule, name, named, type Part, rewriting } from "./grammar.ts";

/** C wraps a name in pointers, arrays and parameter lists. Returns the chain from the outside in. */
function declarators(node: Node): Node[] {
  const chain: Node[] = [];
  for (let at = node.childForFieldName("declarator"); at; ) {
    chain.push(at);
    at = at.childForFieldName("declarator") ?? (at.type.endsWith("_declarator") ? at.lastNamedChild : null);
  }
  return chain;
}
const declared: Part = (node) => {
  let inner: Node | null | undefined = declarators(node).at(-1);
  while (inner?.type === "qualified_identifier") inner = name(inner);
  return inner;
};
const scope: Part = (node) => declarators(node).at(-1)?.childForFieldName("scope");
const isPrototype = (node: Node): boolean => declarators(node).at(-2)?.type === "function_declarator";
const prototype: NodeRule = { kind: "function", names: named(declared, isPrototype), owner: scope, outerOnly: true };
const withBody = (kind: string): NodeRule => ({ kind, names: named(name, body) });

const ARGUMENTS = String.raw`(?: ?\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*\))?`;
const CAPITALS = String.raw`_*[A-Z][A-Z\d]*_[A-Z\d_]+\b`;
const MACRO = String.raw`(?:${CAPITALS}|__[a-z_]+\b)${ARGUMENTS}`;
const MACROS = String.raw`${MACRO}(?:\s+${MACRO}){0,8}`;

/** Places where a macro stands for an attribute or for nothing. Directives come first, to be passed over. */
const ATTRIBUTE_MACROS = new RegExp(
  [
    String.raw`(^[ \t]*#(?:.*\\\r?\n)*.*|\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*")`,
    // On a line of its own, unless a body follows, as after TEST_CASE(a, b).
    String.raw`^[ \t]*${MACRO}[ \t]*$(?!\s*[{(,;)|&+?:.=*])`,
    // After a parameter list, or after a namespace's name.
    String.raw`(?=\s)(?<=\)|\) const|\) noexcept|namespace \w{1,80})\s+${MACROS}(?=\s*[;{:=])`,
    // Before a class's name, or before a declaration that has its own type.
    String.raw`(?<=\b(?:class|struct) )${MACRO}(?= +\w+\s*(?:[{:]|final))`,
    String.raw`\b(?=[A-Z_])(?<=^[ \t]*(?:static |inline |extern |explicit )?)${CAPITALS}(?= +(?!const\b)[\w:]+(?:<[^;\n]*>)?[\s*&]+\w)`,
  ].join("|"),
  "gm",
);

/** A return type inside a macro, as in `EXPORT(char *) name(void)`. */
const WRAPPED_TYPE = /^(\w*[A-Z]{3}\()([\w *]+)\)(?=\s+\w+ ?[(;[])/gm;

const LEADING_MACRO = /(?:^|\n)[ \t]*(\w+[ (] *)$/;

export const CPP: Omit<Grammar, "wasm"> = {
  prepare: rewriting(
    [WRAPPED_TYPE, (_, macro, type) => `${blank(macro)}${type} `],
    [ATTRIBUTE_MACROS, (match, passed) => passed ?? blank(match)],
  ),
  widen: (text, from) => from - (LEADING_MACRO.exec(text.slice(Math.max(0, from - 80), from))?.[1].length ?? 0),
  wrappers: ["template_declaration"],
  nodes: {
    namespace_definition: "module",
    class_specifier: withBody("class"),
    struct_specifier: withBody("struct"),
    union_specifier: withBody("struct"),
    enum_specifier: withBody("enum"),
    function_definition: {
      kind: "function",
      names: named(declared),
      owner: scope,
      body: child("field_initializer_list", "compound_statement", "try_statement"),
    },
    declaration: [prototype, { kind: "variable", names: named(declared), outerOnly: true }],
    field_declaration: prototype,
    type_definition: { kind: "type", names: named(declared), body: field("type", "body") },
    alias_declaration: { kind: "type", outerOnly: true },
    concept_definition: "type",
    preproc_function_def: { kind: "macro", body: field("value") },
    preproc_def: { kind: "constant", names: named(name, field("value")) },
  },
};
