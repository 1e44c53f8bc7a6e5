// The form of a grammar's table, and the small pickers that tables are written with.
import type { Node } from "web-tree-sitter";

export type Part = (node: Node) => Node | null | undefined;

export interface NodeRule {
  kind: string;
  /** The names it defines; with none, the node is no definition. Defaults to the `name` field. */
  names?: (node: Node) => (string | undefined)[];
  /** Where the signature stops. Defaults to the `body` field; with no body, it is the whole node. */
  body?: Part;
  owner?: Part;
  /** Where it begins and ends, if the grammar puts those parts beside the node and not inside it. */
  first?: Part;
  last?: Part;
  /** Left out inside a function. */
  outerOnly?: boolean;
  /** What this variable holds counts as its members, not as locals. */
  hasMembers?: boolean;
}

export interface Grammar {
  wasm: string;
  /** By node type: a kind, a rule, rules of which the first that finds a name holds, or a way to pick the rule. */
  nodes: Record<string, string | NodeRule | NodeRule[] | ((node: Node) => NodeRule | undefined)>;
  /** Parents that belong to the definition when it is their only one, such as `export`. */
  wrappers?: string[];
  /** Node types of decorators, which belong to the definition that they precede. */
  decorators?: string[];
  /** Rewrites what the grammar cannot parse, keeping all offsets. */
  prepare?: (text: string) => string;
  /** Moves a definition's start back over what `prepare` blanked there. */
  widen?: (text: string, from: number) => number;
  /** Strings that serve as comments. */
  docstrings?: (root: Node) => Node[];
  /** Statements that document the definition below them, as comments do. */
  annotations?: (root: Node) => Node[];
}

/** A pattern whose groups are given to `replace`, which must return as many characters as the pattern matched. */
type Rewrite = [pattern: RegExp, replace: (match: string, ...groups: string[]) => string];

/** A `prepare` that restates syntax which the grammar lacks as syntax that it has. Signatures show the original. */
export const rewriting =
  (...rewrites: Rewrite[]) =>
  (text: string): string =>
    rewrites.reduce((result, [pattern, replace]) => result.replace(pattern, replace), text);

export const underscores = (text: string): string => "_".repeat(text.length);

export const field =
  (...path: string[]): Part =>
  (node) =>
    path.reduce<Node | null | undefined>((at, name) => at?.childForFieldName(name), node);
export const child =
  (...types: string[]): Part =>
  (node) =>
    node.children.find(({ type }) => types.includes(type));
export const first =
  (type: string, within: Part): Part =>
  (node) =>
    within(node)?.descendantsOfType(type)[0];
export const named =
  (pick: Part, when: (node: Node) => unknown = () => true) =>
  (node: Node) =>
    when(node) ? [pick(node)?.text] : [];
export const under = (node: Node, ...types: string[]): boolean => types.includes(node.parent?.type ?? "");
export const name = field("name");
export const body = field("body");

const firstArgument: Part = (node) => node.childForFieldName("arguments")?.firstNamedChild;
export const testTitle = (node: Node): (string | undefined)[] => [
  firstArgument(node)?.text.replace(/^["'`]|["'`]$/g, ""),
];
