// The table for Lua.
import type { Node } from "web-tree-sitter";
import { child, field, type Grammar, type NodeRule, name, named, type Part, testTitle, under } from "./grammar.ts";

const asFunction = (node: Node | null | undefined): Node | undefined =>
  node?.type === "function_definition" ? node : undefined;
const afterParameters: Part = (node) => field("parameters")(node)?.nextSibling;
const target: Part = (node) => child("variable_list")(node)?.firstNamedChild;
const assigned: Part = (node) => child("expression_list")(node)?.firstNamedChild;

/** A function whose name is `close`, `shop.till.close` or `Till:close`. */
const functionNamed = (path: Part, definition: Part): NodeRule => ({
  kind: "function",
  names: named((node) => {
    const whole = path(node);
    return whole?.type.endsWith("index_expression") ? whole.lastNamedChild : whole;
  }, definition),
  owner: (node) => path(node)?.childForFieldName("table"),
  body: (node) => afterParameters(definition(node) as Node),
});

const isImport = (node: Node): boolean => /^require\b/.test(assigned(node)?.text ?? "");
const isOutermost = (node: Node): boolean => under(node, "chunk") || under(node.parent as Node, "chunk");
const testBody: Part = (node) => asFunction(field("arguments")(node)?.lastNamedChild);

export const LUA: Omit<Grammar, "wasm"> = {
  wrappers: ["variable_declaration"],
  nodes: {
    function_declaration: functionNamed(name, (node) => node),
    assignment_statement: [
      functionNamed(target, (node) => asFunction(assigned(node))),
      {
        kind: "variable",
        hasMembers: true,
        outerOnly: true,
        names: named(target, (node) => isOutermost(node) && !isImport(node)),
      },
    ],
    field: functionNamed(name, (node) => asFunction(field("value")(node))),
    function_call: {
      kind: "test",
      names: (node) => (/^(describe|it|test)$/.test(name(node)?.text ?? "") && testBody(node) ? testTitle(node) : []),
      body: (node) => afterParameters(testBody(node) as Node),
    },
  },
};
