// The table for Swift.
import { blank } from "../text.ts";
import { child, field, type Grammar, type NodeRule, named, rewriting } from "./grammar.ts";

const accessors = child("computed_property", "willset_didset_block");
const propertyName = named(field("name", "bound_identifier"));
const STORED: NodeRule = { kind: "variable", names: propertyName, outerOnly: true };
const COMPUTED: NodeRule = { kind: "property", names: propertyName, body: accessors, outerOnly: true };

/** The grammar has one node type for all of these. */
const TYPES: Record<string, NodeRule> = {
  struct: { kind: "struct" },
  enum: { kind: "enum" },
  extension: { kind: "impl", names: (node) => [field("name")(node)?.text.replace(/<.*/s, "")] },
};

export const SWIFT: Omit<Grammar, "wasm"> = {
  prepare: rewriting(
    // `#if` between members.
    [/^[ \t]*#(?:if|elseif|else|endif)\b.*/gm, blank],
    // The empty tuple as an argument, an attribute with an empty list, and a macro as a default value.
    [
      /(?<=[(:] ?)\(\)(?=[,)])|@\w+\(\)|(?<== )#_?(?:sourceLocation|isolation)\b/g,
      (text) => text.replace(/[()#]/g, "x"),
    ],
  ),
  decorators: ["attribute"],
  nodes: {
    class_declaration: (node) => TYPES[field("declaration_kind")(node)?.type ?? ""] ?? { kind: "class" },
    protocol_declaration: "interface",
    typealias_declaration: "type",
    associatedtype_declaration: "type",
    function_declaration: "function",
    protocol_function_declaration: "method",
    init_declaration: "method",
    deinit_declaration: { kind: "method", names: () => ["deinit"] },
    subscript_declaration: { kind: "method", names: () => ["subscript"], body: accessors },
    macro_declaration: { kind: "macro", names: named(child("simple_identifier")) },
    property_declaration: (node) => (accessors(node) ? COMPUTED : STORED),
    protocol_property_declaration: { kind: "property", names: propertyName },
  },
};
