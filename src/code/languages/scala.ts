// The table for Scala 2 and 3.
import { blank } from "../text.ts";
import { field, first, type Grammar, type NodeRule, name, named, rewriting, under, underscores } from "./grammar.ts";

const VALUE: NodeRule = {
  kind: "variable",
  names: named(
    field("pattern"),
    (node) => field("pattern")(node)?.type === "identifier" && !under(node, "block", "indented_block"),
  ),
  outerOnly: true,
};

export const SCALA: Omit<Grammar, "wasm"> = {
  prepare: rewriting(
    // A second list of arguments for a parent class, as in `extends Base(size)(ordering)`.
    [/(\bextends [\w.]+(?:\[[^\n()]{1,200}\])?\([^\n()]*\))(\([^\n()]*\))/g, (_, kept, list) => kept + blank(list)],
    // An enum may have annotations, but no modifiers.
    [/\b(?:private|protected)(?:\[\w+\])?(?= enum )/g, (modifier) => `@a${underscores(modifier.slice(2))}`],
  ),
  decorators: ["annotation"],
  nodes: {
    class_definition: "class",
    trait_definition: "trait",
    object_definition: "module",
    package_object: "module",
    enum_definition: "enum",
    type_definition: "type",
    function_definition: "function",
    function_declaration: "function",
    given_definition: { kind: "impl", names: named((node) => name(node) ?? field("return_type")(node)) },
    extension_definition: { kind: "impl", names: named(first("type_identifier", field("parameters"))) },
    val_definition: VALUE,
    var_definition: VALUE,
    val_declaration: { kind: "variable", outerOnly: true },
    var_declaration: { kind: "variable", outerOnly: true },
  },
};
