// What counts as a definition in each tree-sitter grammar. Tables, as compiling a query costs more than a parse.

import type { Node } from "web-tree-sitter";
import bash from "../../../build/out/grammars/bash.grammar.wasm" with { type: "file" };
import csharp from "../../../build/out/grammars/c-sharp.grammar.wasm" with { type: "file" };
import cpp from "../../../build/out/grammars/cpp.grammar.wasm" with { type: "file" };
import css from "../../../build/out/grammars/css.grammar.wasm" with { type: "file" };
import dart from "../../../build/out/grammars/dart.grammar.wasm" with { type: "file" };
import elixir from "../../../build/out/grammars/elixir.grammar.wasm" with { type: "file" };
import go from "../../../build/out/grammars/go.grammar.wasm" with { type: "file" };
import java from "../../../build/out/grammars/java.grammar.wasm" with { type: "file" };
import javascript from "../../../build/out/grammars/javascript.grammar.wasm" with { type: "file" };
import kotlin from "../../../build/out/grammars/kotlin.grammar.wasm" with { type: "file" };
import lua from "../../../build/out/grammars/lua.grammar.wasm" with { type: "file" };
import php from "../../../build/out/grammars/php.grammar.wasm" with { type: "file" };
import python from "../../../build/out/grammars/python.grammar.wasm" with { type: "file" };
import ruby from "../../../build/out/grammars/ruby.grammar.wasm" with { type: "file" };
import rust from "../../../build/out/grammars/rust.grammar.wasm" with { type: "file" };
import scala from "../../../build/out/grammars/scala.grammar.wasm" with { type: "file" };
import swift from "../../../build/out/grammars/swift.grammar.wasm" with { type: "file" };
import tsx from "../../../build/out/grammars/tsx.grammar.wasm" with { type: "file" };
import typescript from "../../../build/out/grammars/typescript.grammar.wasm" with { type: "file" };
import zig from "../../../build/out/grammars/zig.grammar.wasm" with { type: "file" };
import { CPP } from "./cpp.ts";
import { DART } from "./dart.ts";
import { ECMASCRIPT } from "./ecmascript.ts";
import { ELIXIR } from "./elixir.ts";
import {
  body,
  child,
  field,
  first,
  type Grammar,
  type NodeRule,
  name,
  named,
  type Part,
  testTitle,
  under,
} from "./grammar.ts";
import { KOTLIN } from "./kotlin.ts";
import { LUA } from "./lua.ts";
import { SCALA } from "./scala.ts";
import { SWIFT } from "./swift.ts";
import { ZIG } from "./zig.ts";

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
  cpp: { wasm: cpp, ...CPP },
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
  swift: { wasm: swift, ...SWIFT },
  kotlin: { wasm: kotlin, ...KOTLIN },
  dart: { wasm: dart, ...DART },
  elixir: { wasm: elixir, ...ELIXIR },
  lua: { wasm: lua, ...LUA },
  zig: { wasm: zig, ...ZIG },
  scala: { wasm: scala, ...SCALA },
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
