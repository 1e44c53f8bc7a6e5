// The table for Elixir, where every definition is a call of a macro.
import type { Node } from "web-tree-sitter";
import { child, type Grammar, type NodeRule, type Part } from "./grammar.ts";

const argumentsOf = child("arguments");
const firstArgument: Part = (node) => argumentsOf(node)?.firstNamedChild;
const option = (node: Node, key: string): Node | undefined =>
  argumentsOf(node)?.lastNamedChild?.namedChildren.find(({ type, text }) => type === "pair" && text.startsWith(key));
const doBlock: Part = (node) => child("do_block")(node) ?? option(node, "do:");

/** The name in `total(cart) when …`, `t :: …`, `new` or `a <~> b`. */
function headName(head: Node | null | undefined): string | undefined {
  const operator = head?.childForFieldName("operator")?.text;
  if (operator === "when" || operator === "::") return headName(head?.childForFieldName("left"));
  return operator ?? (head?.childForFieldName("target") ?? head)?.text;
}

const byHead = (kind: string): NodeRule => ({ kind, names: (node) => [headName(firstArgument(node))], body: doBlock });
const byText = (kind: string): NodeRule => ({
  kind,
  names: (node) => (doBlock(node) ? [firstArgument(node)?.text.replace(/^"|"$/g, "")] : []),
  body: doBlock,
});
const byMacro = (kind: string, name: string): NodeRule => ({ kind, names: () => [name], body: doBlock });

const MACROS = new Map<string | undefined, NodeRule>([
  ["defmodule", byText("module")],
  ["defprotocol", byText("interface")],
  ["defimpl", byText("impl")],
  ["defstruct", byMacro("variable", "__struct__")],
  ["defexception", byMacro("variable", "__struct__")],
  ...["def", "defp", "defdelegate", "defguard", "defguardp"].map((macro) => [macro, byHead("function")] as const),
  ...["defmacro", "defmacrop"].map((macro) => [macro, byHead("macro")] as const),
  ...["describe", "test"].map((macro) => [macro, byText("test")] as const),
]);

/** `limit` in `@limit 10`, but not where `@limit` is only read. */
function attributeName(node: Node): string {
  if (node.firstChild?.type !== "@") return "";
  return node.lastChild?.childForFieldName("target")?.text ?? "";
}
const declaredName = (node: Node): (string | undefined)[] => [headName(firstArgument(node.lastChild as Node))];

const DOCS = /^(?:module|type)?doc$/;
/** These speak of the definition below them. */
const ANNOTATIONS = /^(?:(?:type)?doc|spec|impl|deprecated|tag|since|dialyzer)$/;
const DIRECTIVES = /^(?:behaviour|derive|compile|enforce_keys|optional_callbacks|\w+tag|(?:before|after)_compile)$/;

function attributeRule(node: Node): NodeRule | undefined {
  const name = attributeName(node);
  if (/^(?:typep?|opaque)$/.test(name)) return { kind: "type", names: declaredName };
  if (/^(?:macro)?callback$/.test(name)) return { kind: "function", names: declaredName };
  const isValue = name && ![DOCS, ANNOTATIONS, DIRECTIVES].some((pattern) => pattern.test(name));
  return isValue ? { kind: "constant", names: () => [`@${name}`], outerOnly: true } : undefined;
}

const attributes = (names: RegExp) => (root: Node) =>
  root.descendantsOfType("unary_operator").filter((node) => names.test(attributeName(node)));

export const ELIXIR: Omit<Grammar, "wasm"> = {
  nodes: { call: (node) => MACROS.get(node.firstChild?.text), unary_operator: attributeRule },
  docstrings: attributes(DOCS),
  annotations: attributes(ANNOTATIONS),
};
