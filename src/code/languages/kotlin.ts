// The table for Kotlin.
import type { Node } from "web-tree-sitter";
import { child, type Grammar, type NodeRule, named, type Part } from "./grammar.ts";

const typeName = named(child("type_identifier"));
const members = child("class_body", "enum_class_body");
const unquoted = (node: Node | null | undefined): (string | undefined)[] => [node?.text.replaceAll("`", "")];

/** The type before the name, as in `fun List<T>.second()`. */
const receiver: Part = (node) => {
  const parts = node.children;
  const dot = parts.findIndex(({ type }) => type === ".");
  return dot > 0 ? parts[dot - 1].descendantsOfType("type_identifier")[0] : undefined;
};

/** A getter or setter on a line of its own is parsed as the property's neighbour. */
const lastAccessor: Part = (node) => {
  let last: Node | undefined;
  for (let at = node.nextNamedSibling; at && (at.isExtra || /^[gs]etter$/.test(at.type)); at = at.nextNamedSibling) {
    if (!at.isExtra) last = at;
  }
  return last;
};

const typeOf = (kind: string): NodeRule => ({ kind, names: typeName, body: members });

export const KOTLIN: Omit<Grammar, "wasm"> = {
  // The grammar takes a line break before a primary constructor for the end of the class.
  prepare: (text) =>
    text.replace(
      /\bclass \w+(?:<[^\n{]*>)?(?:[ \t]*\n[ \t]*(?:@[\w.]+(?:\([^()]*\))?|public|internal|protected|private|actual| )*){1,6}constructor\b/g,
      (header) => header.replaceAll("\n", " "),
    ),
  decorators: ["annotation"],
  nodes: {
    class_declaration: (node) => typeOf(child("interface", "enum")(node)?.type ?? "class"),
    object_declaration: typeOf("module"),
    companion_object: { kind: "module", names: (node) => [typeName(node)[0] ?? "Companion"], body: members },
    type_alias: { kind: "type", names: typeName },
    function_declaration: {
      kind: "function",
      names: (node) => unquoted(child("simple_identifier")(node)),
      owner: receiver,
      body: child("function_body"),
    },
    secondary_constructor: { kind: "method", names: () => ["constructor"], body: child("{") },
    anonymous_initializer: { kind: "method", names: () => ["init"], body: child("{") },
    property_declaration: {
      kind: "variable",
      names: (node) => unquoted(child("variable_declaration")(node)?.firstNamedChild),
      owner: receiver,
      last: lastAccessor,
      outerOnly: true,
    },
  },
};
