// The table that JavaScript, TypeScript and TSX share.
import type { Node } from "web-tree-sitter";
import { child, field, type Grammar, type NodeRule, name, named, type Part, testTitle, under } from "./grammar.ts";

/** A function as the value of a variable, property or export, also inside one call such as `memo(…)`. */
function functionIn(value: Node | null | undefined, mayBeWrapped = true): Node | undefined {
  if (/^(arrow_function|function_expression|generator_function|class)$/.test(value?.type ?? "")) return value as Node;
  const isWrapper = mayBeWrapped && /(^|\.)(memo|forwardRef|useCallback)$/.test(callee(value));
  return isWrapper ? functionIn(value?.childForFieldName("arguments")?.firstNamedChild, false) : undefined;
}
const callee = (node: Node | null | undefined): string => node?.childForFieldName("function")?.text ?? "";

const holdsFunction = (kind: string, key: Part, value: Part, outerOnly = false): NodeRule => ({
  kind,
  outerOnly,
  names: named(key, (node) => functionIn(value(node))),
  body: (node) => functionIn(value(node))?.childForFieldName("body"),
});

const isExportOrTop = (node: Node): boolean => under(node.parent as Node, "program", "export_statement");

/** `Cart.prototype.add` belongs to `Cart`, and `this.add` to what encloses it. */
const assignedTo: Part = (node) => {
  const object = field("left", "object")(node);
  if (!object || object.type === "this") return undefined;
  return field("property")(object)?.text === "prototype" ? field("object")(object) : object;
};

export const ECMASCRIPT: Omit<Grammar, "wasm"> = {
  wrappers: ["export_statement", "lexical_declaration", "variable_declaration", "ambient_declaration"],
  decorators: ["decorator"],
  nodes: {
    class_declaration: "class",
    abstract_class_declaration: "class",
    interface_declaration: "interface",
    enum_declaration: "enum",
    internal_module: "module",
    module: "module",
    type_alias_declaration: { kind: "type", body: (node) => child("object_type")(node) },
    function_declaration: "function",
    generator_function_declaration: "function",
    function_signature: "function",
    method_definition: "method",
    abstract_method_signature: "method",
    method_signature: { kind: "method", outerOnly: true },
    variable_declarator: [
      holdsFunction("function", name, field("value")),
      {
        kind: "variable",
        hasMembers: true,
        names: named(name, (node) => isExportOrTop(node) && callee(field("value")(node)) !== "require"),
      },
    ],
    field_definition: holdsFunction("method", field("property"), field("value")),
    public_field_definition: holdsFunction("method", name, field("value")),
    pair: holdsFunction("method", field("key"), field("value"), true),
    assignment_expression: {
      ...holdsFunction("function", field("left", "property"), field("right")),
      owner: assignedTo,
    },
    export_statement: holdsFunction("function", child("default"), field("value")),
    call_expression: {
      kind: "test",
      names: (node) =>
        /^(describe|it|test|suite)(\.(only|skip|describe))?$/.test(callee(node)) ? testTitle(node) : [],
      body: (node) => functionIn(field("arguments")(node)?.lastNamedChild)?.childForFieldName("body"),
    },
  },
};
