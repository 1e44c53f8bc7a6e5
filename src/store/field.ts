import { type Node, type ParseError, parseTree } from "jsonc-parser";
import { UserError } from "../errors.ts";

const MOST_KEYS_NAMED = 30;

function parse(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors);
  return errors.length ? undefined : tree;
}

function childOf(node: Node, key: string): Node | undefined {
  if (node.type === "array") return /^-?\d+$/.test(key) ? node.children?.at(Number(key)) : undefined;
  return node.children?.findLast((property) => property.children?.[0].value === key)?.children?.[1];
}

function describe({ type, children = [] }: Node): string {
  if (type === "array") return `an array of ${children.length}`;
  if (type !== "object") return `a ${type}`;
  const keys = children.slice(0, MOST_KEYS_NAMED).map((property) => property.children?.[0].value);
  return `an object with ${keys.join(", ") || "no keys"}${children.length > keys.length ? ", …" : ""}`;
}

/** The value at a path such as `items.0.name`, in its own spelling. JSON Lines count as an array. */
export function fieldOf(text: string, path: string): string {
  let source = text;
  let node = parse(source);
  if (!node) {
    source = `[${text.trim().replace(/\n\s*/g, ",")}]`;
    node = parse(source);
  }
  if (!node) throw new UserError("The output is not JSON, so it has no fields. Ask for a range or a search.");
  const keys = path.replace(/\[(-?\d+)\]/g, ".$1").split(".");
  for (let rest = keys.filter(Boolean); rest.length; ) {
    const parent: Node = node;
    // A key may itself hold dots, as in `app.kubernetes.io/name`.
    const taken = rest.findIndex((_, last) => childOf(parent, rest.slice(0, last + 1).join("."))) + 1;
    if (!taken) throw new UserError(`${path} is not in the output: there is no "${rest[0]}" in ${describe(parent)}.`);
    node = childOf(parent, rest.slice(0, taken).join(".")) as Node;
    rest = rest.slice(taken);
  }
  return node.type === "string" ? node.value : source.slice(node.offset, node.offset + node.length);
}
