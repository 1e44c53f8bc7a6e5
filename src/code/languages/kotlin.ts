// The table for Kotlin.
import type { Node } from "web-tree-sitter";
import { blank } from "../text.ts";
import { child, type Grammar, type NodeRule, named, type Part, rewriting, underscores } from "./grammar.ts";

const typeName = named(child("type_identifier"));
const members = child("class_body", "enum_class_body");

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

const COMMENT = String.raw`\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/`;
const MODIFIER = String.raw`@[\w.]+\b(?:\([^()]*\))?|public|internal|protected|private|actual`;
/** The grammar takes a line break before a primary constructor for the end of the class. */
const BEFORE_CONSTRUCTOR = new RegExp(
  String.raw`(\bclass \w+\b(?:<[^\n{]{0,200}>)?)((?:\s|${COMMENT}|${MODIFIER}){1,200})(?=constructor\b)`,
  "g",
);
/** A line comment cannot lose its line break, so all that is around it becomes a block comment. */
const onOneLine = (text: string): string =>
  text.includes("//")
    ? `/*${" ".repeat(Math.max(0, text.length - 4))}*/`.slice(0, text.length)
    : text.replaceAll("\n", " ");

export const KOTLIN: Omit<Grammar, "wasm"> = {
  prepare: rewriting(
    [BEFORE_CONSTRUCTOR, (_, head, between) => head + onOneLine(between)],
    // The members after `object : Sink by buffer` are taken for a lambda that is passed to `buffer`.
    [/((?:\bobject|\)) ?: [\w.<>]+ )(by [\w.]+)(?= \{)/g, (_, type, delegate) => type + blank(delegate)],
    // At the top level, an annotation's arguments are taken for a statement.
    [/^(@[\w.]+)(\((?:"[^"\n]*"|[^()"]|\([^()]*\))*\))/gm, (_, name, list) => name + underscores(list)],
    [/\.\.</g, () => ".. "],
    [/\bactual(?= va[lr] )/g, () => "public"],
    [/\bexternal(?= object )/g, () => "internal"],
    // A receiver with a qualified name, as in `Outer.Inner.() -> Unit`.
    [/\.(?=\w+\.\()/g, underscores],
  ),
  decorators: ["annotation"],
  nodes: {
    class_declaration: (node) => typeOf(child("interface", "enum")(node)?.type ?? "class"),
    object_declaration: typeOf("module"),
    companion_object: { kind: "module", names: (node) => [typeName(node)[0] ?? "Companion"], body: members },
    type_alias: { kind: "type", names: typeName },
    function_declaration: {
      kind: "function",
      names: named(child("simple_identifier")),
      owner: receiver,
      body: child("function_body"),
    },
    secondary_constructor: { kind: "method", names: () => ["constructor"], body: child("{") },
    anonymous_initializer: { kind: "method", names: () => ["init"], body: child("{") },
    property_declaration: {
      kind: "variable",
      names: named((node) => child("variable_declaration")(node)?.firstNamedChild),
      owner: receiver,
      last: lastAccessor,
      outerOnly: true,
    },
  },
};
