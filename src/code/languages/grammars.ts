// What counts as a definition in each tree-sitter grammar. Tables, as compiling a query costs more than a parse.
// The grammars are embedded uncompressed: only then are they compiled ahead of time, which parses 4 times faster.

import bash from "@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm" with { type: "file" };
import csharp from "@vscode/tree-sitter-wasm/wasm/tree-sitter-c-sharp.wasm" with { type: "file" };
import cpp from "@vscode/tree-sitter-wasm/wasm/tree-sitter-cpp.wasm" with { type: "file" };
import css from "@vscode/tree-sitter-wasm/wasm/tree-sitter-css.wasm" with { type: "file" };
import go from "@vscode/tree-sitter-wasm/wasm/tree-sitter-go.wasm" with { type: "file" };
import java from "@vscode/tree-sitter-wasm/wasm/tree-sitter-java.wasm" with { type: "file" };
import javascript from "@vscode/tree-sitter-wasm/wasm/tree-sitter-javascript.wasm" with { type: "file" };
import php from "@vscode/tree-sitter-wasm/wasm/tree-sitter-php.wasm" with { type: "file" };
import python from "@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm" with { type: "file" };
import ruby from "@vscode/tree-sitter-wasm/wasm/tree-sitter-ruby.wasm" with { type: "file" };
import rust from "@vscode/tree-sitter-wasm/wasm/tree-sitter-rust.wasm" with { type: "file" };
import tsx from "@vscode/tree-sitter-wasm/wasm/tree-sitter-tsx.wasm" with { type: "file" };
import typescript from "@vscode/tree-sitter-wasm/wasm/tree-sitter-typescript.wasm" with { type: "file" };
import type { Node } from "web-tree-sitter";

type Part = (node: Node) => Node | null | undefined;

export interface NodeRule {
  kind: string;
  /** The names it defines; with none, the node is no definition. Defaults to the `name` field. */
  names?: (node: Node) => (string | undefined)[];
  /** Where the signature stops. Defaults to the `body` field; with no body, it is the whole node. */
  body?: Part;
  owner?: Part;
  /** Left out inside a function. */
  outerOnly?: boolean;
}

export interface Grammar {
  wasm: string;
  /** By node type: a kind, a rule, or rules of which the first that finds a name holds. */
  nodes: Record<string, string | NodeRule | NodeRule[]>;
  /** Parents that belong to the definition when it is their only one, such as `export`. */
  wrappers?: string[];
  /** Node types of decorators, which belong to the definition that they precede. */
  decorators?: string[];
  /** Strings that serve as comments. */
  docstrings?: (root: Node) => Node[];
}

const field =
  (...path: string[]): Part =>
  (node) =>
    path.reduce<Node | null | undefined>((at, name) => at?.childForFieldName(name), node);
const child =
  (...types: string[]): Part =>
  (node) =>
    node.children.find(({ type }) => types.includes(type));
const first =
  (type: string, within: Part): Part =>
  (node) =>
    within(node)?.descendantsOfType(type)[0];
const named =
  (pick: Part, when: (node: Node) => unknown = () => true) =>
  (node: Node) =>
    when(node) ? [pick(node)?.text] : [];
const under = (node: Node, ...types: string[]): boolean => types.includes(node.parent?.type ?? "");
const name = field("name");
const body = field("body");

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

const firstArgument: Part = (node) => node.childForFieldName("arguments")?.firstNamedChild;
const testTitle = (node: Node): (string | undefined)[] => [firstArgument(node)?.text.replace(/^["'`]|["'`]$/g, "")];
const isExportOrTop = (node: Node): boolean => under(node.parent as Node, "program", "export_statement");

const ECMASCRIPT: Omit<Grammar, "wasm"> = {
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
        names: named(name, (node) => isExportOrTop(node) && callee(field("value")(node)) !== "require"),
      },
    ],
    field_definition: holdsFunction("method", field("property"), field("value")),
    public_field_definition: holdsFunction("method", name, field("value")),
    pair: holdsFunction("method", field("key"), field("value"), true),
    assignment_expression: {
      ...holdsFunction("function", field("left", "property"), field("right"), true),
      owner: field("left", "object"),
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

const goNames = (node: Node): string[] =>
  node.childrenForFieldName("name").flatMap(({ type, text }) => (type === "identifier" ? [text] : []));
const goMembers: Part = (node) => {
  const type = field("type")(node);
  return type && /^(struct|interface)_type$/.test(type.type) ? type.child(1) : undefined;
};

const afterRubyHeader: Part = (node) => body(node) ?? child("end")(node);
const cssBlock = child("block", "keyframe_block_list");
const cssRule = (kind: string): NodeRule => ({
  kind,
  names: (node) => [node.text.split("{", 1)[0].trim().replace(/\s+/g, " ")],
  body: cssBlock,
});

export const GRAMMARS = {
  python: {
    wasm: python,
    wrappers: ["decorated_definition"],
    decorators: ["decorator"],
    nodes: {
      class_definition: "class",
      function_definition: "function",
      type_alias_statement: { kind: "type", names: named(first("identifier", field("left"))), outerOnly: true },
      assignment: {
        kind: "variable",
        outerOnly: true,
        names: named(field("left"), (node) => {
          if (field("left")(node)?.type !== "identifier") return false;
          return field("type")(node) || under(node, "module") || under(node.parent as Node, "module");
        }),
      },
    },
    docstrings: (root) =>
      root.descendantsOfType("expression_statement").filter((node) => node.childCount === 1 && child("string")(node)),
  },
  javascript: { wasm: javascript, ...ECMASCRIPT },
  typescript: { wasm: typescript, ...ECMASCRIPT },
  tsx: { wasm: tsx, ...ECMASCRIPT },
  go: {
    wasm: go,
    wrappers: ["type_declaration", "const_declaration", "var_declaration"],
    nodes: {
      function_declaration: "function",
      method_declaration: { kind: "method", owner: first("type_identifier", field("receiver")) },
      method_elem: { kind: "method", names: named(name, (node) => under(node.parent as Node, "type_spec")) },
      type_spec: { kind: "type", body: goMembers },
      type_alias: { kind: "type", body: goMembers },
      const_spec: { kind: "constant", names: goNames, outerOnly: true },
      var_spec: { kind: "variable", names: goNames, outerOnly: true },
    },
  },
  rust: {
    wasm: rust,
    decorators: ["attribute_item"],
    nodes: {
      function_item: "function",
      function_signature_item: "function",
      struct_item: { kind: "struct", body: child("field_declaration_list") },
      union_item: "struct",
      enum_item: "enum",
      trait_item: "trait",
      impl_item: { kind: "impl", names: (node) => [field("type")(node)?.text.replace(/<.*/s, "")] },
      mod_item: "module",
      type_item: "type",
      macro_definition: { kind: "macro", body: child("{", "(", "[") },
      const_item: { kind: "constant", outerOnly: true },
      static_item: { kind: "variable", outerOnly: true },
    },
  },
  java: {
    wasm: java,
    decorators: ["annotation"],
    nodes: {
      class_declaration: "class",
      record_declaration: "class",
      interface_declaration: "interface",
      annotation_type_declaration: "interface",
      enum_declaration: "enum",
      method_declaration: "method",
      constructor_declaration: "method",
      compact_constructor_declaration: "method",
      annotation_type_element_declaration: "method",
      field_declaration: { kind: "variable", names: named(field("declarator", "name")), outerOnly: true },
    },
  },
  cpp: {
    wasm: cpp,
    wrappers: ["template_declaration"],
    nodes: {
      namespace_definition: "module",
      class_specifier: withBody("class"),
      struct_specifier: withBody("struct"),
      union_specifier: withBody("struct"),
      enum_specifier: withBody("enum"),
      function_definition: { kind: "function", names: named(declared), owner: scope },
      declaration: [prototype, { kind: "variable", names: named(declared), outerOnly: true }],
      field_declaration: prototype,
      type_definition: { kind: "type", names: named(declared), body: field("type", "body") },
      alias_declaration: { kind: "type", outerOnly: true },
      concept_definition: "type",
      preproc_function_def: { kind: "macro", body: field("value") },
      preproc_def: { kind: "constant", names: named(name, field("value")) },
    },
  },
  csharp: {
    wasm: csharp,
    decorators: ["attribute_list"],
    nodes: {
      namespace_declaration: "module",
      file_scoped_namespace_declaration: "module",
      class_declaration: "class",
      record_declaration: "class",
      struct_declaration: "struct",
      interface_declaration: "interface",
      enum_declaration: "enum",
      delegate_declaration: "type",
      method_declaration: "method",
      constructor_declaration: "method",
      destructor_declaration: "method",
      local_function_statement: "function",
      operator_declaration: { kind: "method", names: named(field("operator")) },
      indexer_declaration: { kind: "property", names: () => ["this"], body: child("accessor_list") },
      property_declaration: { kind: "property", body: child("accessor_list", "arrow_expression_clause") },
    },
  },
  ruby: {
    wasm: ruby,
    nodes: {
      module: { kind: "module", body: afterRubyHeader },
      class: { kind: "class", body: afterRubyHeader },
      singleton_class: { kind: "class", names: named(field("value")), body: afterRubyHeader },
      method: { kind: "method", body: afterRubyHeader },
      singleton_method: { kind: "method", body: afterRubyHeader },
      assignment: { kind: "constant", names: named(field("left"), (node) => node.firstChild?.type === "constant") },
      call: {
        kind: "test",
        body: field("block"),
        names: (node) =>
          field("block")(node) && /^(describe|context|it|test)$/.test(field("method")(node)?.text ?? "")
            ? testTitle(node)
            : [],
      },
    },
  },
  php: {
    wasm: php,
    decorators: ["attribute_list"],
    nodes: {
      namespace_definition: "module",
      class_declaration: "class",
      interface_declaration: "interface",
      trait_declaration: "trait",
      enum_declaration: "enum",
      function_definition: "function",
      method_declaration: "method",
      const_declaration: { kind: "constant", names: named(first("name", child("const_element"))) },
    },
  },
  bash: { wasm: bash, nodes: { function_definition: "function" } },
  css: {
    wasm: css,
    nodes: {
      rule_set: cssRule("rule"),
      media_statement: cssRule("at-rule"),
      supports_statement: cssRule("at-rule"),
      keyframes_statement: cssRule("at-rule"),
      at_rule: cssRule("at-rule"),
    },
  },
} satisfies Record<string, Grammar>;
