// The table for Zig, where a type is a constant whose value is a struct, an enum or the like.
import type { Node } from "web-tree-sitter";
import { child, type Grammar, type NodeRule, named, under } from "./grammar.ts";

const KINDS: Record<string, string> = {
  struct_declaration: "struct",
  union_declaration: "struct",
  opaque_declaration: "struct",
  enum_declaration: "enum",
  error_set_declaration: "enum",
};
const CONTAINERS = Object.keys(KINDS);
const names = named(child("identifier"));
/** `const std = @import("std")` and `const mem = std.mem` only give a short name to what is defined elsewhere. */
const IMPORT = /^const (\w+) = (?:@import\(|(?:\w+\.)+\1;)/;

function variableRule(node: Node): NodeRule | undefined {
  const keyword = child("const", "var")(node);
  const container = keyword && child("=")(node)?.nextNamedSibling;
  if (container && container.type in KINDS)
    return { kind: KINDS[container.type], names, body: () => child("{")(container) };
  if (!keyword || !under(node, "source_file", ...CONTAINERS) || IMPORT.test(node.text)) return undefined;
  return { kind: keyword.type === "const" ? "constant" : "variable", names };
}

export const ZIG: Omit<Grammar, "wasm"> = {
  nodes: {
    function_declaration: "function",
    variable_declaration: variableRule,
    test_declaration: {
      kind: "test",
      // `test add` checks the function `add`, and is not a second definition of it.
      names: (node) => [child("string")(node)?.text.slice(1, -1) ?? `test ${child("identifier")(node)?.text ?? ""}`],
      body: child("block"),
    },
  },
};
