// The table for Dart. Its grammar has no node for a whole function or variable, only for their parts side by side.
import type { Node } from "web-tree-sitter";
import { blank } from "../text.ts";
import { child, type Grammar, type NodeRule, named, type Part, rewriting, under } from "./grammar.ts";

const MEMBER = ["method_signature", "declaration"];
const memberOf = (node: Node): Node => (under(node, ...MEMBER) ? (node.parent as Node) : node);

/** The body or the semicolon that follows a signature or a list of variables. */
const ending: Part = (node) => {
  let next = memberOf(node).nextSibling;
  while (next?.isExtra) next = next.nextSibling;
  return next && /^(function_body|;)$/.test(next.type) ? next : undefined;
};

/** At the top level, a variable's modifiers and type stand loose before its name. */
const LOOSE_PARTS = /^(external|late|var|(const|final)_builtin|\w*_type|type_(identifier|arguments)|[?.])$/;
const opening: Part = (node) => {
  let first = memberOf(node);
  for (let at = first.previousSibling; at && !at.isMissing && LOOSE_PARTS.test(at.type); at = at.previousSibling) {
    first = at;
  }
  return first;
};

const callable = (kind: string, names?: NodeRule["names"]): NodeRule => ({
  kind,
  names,
  first: opening,
  last: ending,
  body: (node) => child("initializers")(memberOf(node)) ?? ending(node),
});

/** `Cart.empty()` is the member `empty`, and `Cart()` the member `Cart`. */
const CONSTRUCTOR = callable("method", (node) => {
  const parts = node.children;
  const parameters = parts.findIndex(({ type }) => type === "formal_parameter_list");
  return [parts[parameters - 1]?.text.replace(/.*\./s, "")];
});

const VARIABLES: NodeRule = {
  kind: "variable",
  names: (node) => node.namedChildren.map((item) => (item.isExtra ? undefined : (item.firstNamedChild ?? item).text)),
  first: opening,
  last: ending,
  outerOnly: true,
};

const typeName: Part = (node) => {
  const parts = node.children;
  const stop = parts.findIndex(({ type }) => type === "=" || type === "formal_parameter_list");
  return parts.slice(0, stop).findLast(({ type }) => type === "type_identifier");
};

/** A call is a name and its arguments in a statement. */
const testArguments = (node: Node): Node[] =>
  /^(test|group|testWidgets)$/.test(node.firstChild?.text ?? "")
    ? (node.child(1)?.firstChild?.firstChild?.namedChildren ?? [])
    : [];

export const DART: Omit<Grammar, "wasm"> = {
  prepare: rewriting(
    [/^library;/gm, blank],
    [/\babstract(?= final (?!class\b))/g, () => "late    "],
    [
      /^(extension type(?: const)?)( [\w$]+(?:<[^(\n]*>)?)((?:\.\w+)?\([^()]*\))/gm,
      (_, keywords, name, field) => "class".padEnd(keywords.length) + name + blank(field),
    ],
  ),
  decorators: ["annotation"],
  nodes: {
    class_definition: "class",
    enum_declaration: "enum",
    mixin_declaration: { kind: "trait", names: named(child("identifier")), body: child("class_body") },
    extension_declaration: {
      kind: "impl",
      names: (node) => [(node.childForFieldName("name") ?? node.childForFieldName("class"))?.text],
    },
    type_alias: { kind: "type", names: named(typeName) },
    function_signature: callable("function"),
    getter_signature: callable("property"),
    setter_signature: callable("property"),
    operator_signature: callable("method", (node) => [/operator *([^\s(]+)/.exec(node.text)?.[1]]),
    constructor_signature: CONSTRUCTOR,
    constant_constructor_signature: CONSTRUCTOR,
    factory_constructor_signature: CONSTRUCTOR,
    redirecting_factory_constructor_signature: CONSTRUCTOR,
    static_final_declaration_list: VARIABLES,
    initialized_identifier_list: VARIABLES,
    expression_statement: {
      kind: "test",
      names: (node) => [testArguments(node)[0]?.text.replace(/^r?["']|["']$/g, "")],
      body: (node) => testArguments(node)[1]?.firstNamedChild?.childForFieldName("body"),
    },
  },
};
