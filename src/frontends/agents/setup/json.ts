// Edits JSON with comments in place. jsonc-parser's own `modify` reformats neighbouring lines and
// drops the comments beside a removed value, so only its tree and scanner are used.
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { UserError } from "../../../system/errors.ts";
import type { Entry } from "../types.ts";

const endOf = (node: Node): number => node.offset + node.length;
const childrenOf = (node: Node): Node[] => node.children ?? [];
const splice = (text: string, from: number, to: number, insert = ""): string =>
  text.slice(0, from) + insert + text.slice(to);
/** With prototypes, which `getNodeValue` leaves out. */
const plainValue = (node: Node): unknown => JSON.parse(JSON.stringify(getNodeValue(node)));

function parse(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (root && errors.length === 0) return root;
  const line = text.slice(0, errors[0].offset).split("\n").length;
  throw new UserError(`it is not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line})`);
}

/** The root, then the value at each of `keys` for as long as there is one. */
function descend(text: string, keys: string[]): Node[] {
  const nodes = [parse(text)];
  for (const [depth, key] of keys.entries()) {
    if (nodes[depth].type !== "object") {
      throw new UserError(`${depth ? `"${keys.slice(0, depth).join(".")}"` : "its content"} is not an object`);
    }
    const members = childrenOf(nodes[depth]).filter((member) => childrenOf(member)[0].value === key);
    if (members.length > 1) throw new UserError(`it has the key "${key}" twice`);
    if (members.length === 0) break;
    nodes.push(childrenOf(members[0])[1]);
  }
  return nodes;
}

/** The offset of the comma that follows `node`, past any comments. */
function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

const indentAt = (text: string, offset: number): string =>
  text.slice(text.lastIndexOf("\n", offset) + 1).match(/^[ \t]*/)?.[0] ?? "";
const indentUnit = (text: string): string => text.match(/^[ \t]+(?=")/m)?.[0] ?? "  ";
const render = (text: string, value: unknown, indent: string): string =>
  JSON.stringify(value, null, indentUnit(text)).replaceAll("\n", `\n${indent}`);

/** Adds a last child to an object (with `key`) or a list, in the layout of those before it. */
function append(text: string, container: Node, value: unknown, key?: string): string {
  const last = childrenOf(container).at(-1);
  const close = endOf(container) - 1;
  const end = text.slice(0, close).trimEnd().length;
  const outer = indentAt(text, container.offset);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const closesOnOwnLine = text.slice(end, close).includes("\n");
  const indent = outer + indentUnit(text);
  let child = `\n${indent}${label}${render(text, value, indent)}`;
  if (!last) return splice(text, end, end, closesOnOwnLine ? child : `${child}\n${outer}`);
  if (!closesOnOwnLine) child = ` ${label}${JSON.stringify(value)}`;
  if (commaAfter(text, last) !== undefined) return splice(text, end, end, `${child},`);
  return splice(splice(text, end, end, child), endOf(last), endOf(last), ",");
}

/** Takes a value out of its container, with its key and one comma. */
function cut(text: string, value: Node): string {
  const child = value.parent?.type === "property" ? value.parent : value;
  const siblings = childrenOf(child.parent as Node);
  const previous = siblings[siblings.indexOf(child) - 1];
  const following = commaAfter(text, child);
  // What follows on the same line must not slide into a comment on the line before.
  const endsLine = /^,?[ \t]*\n/.test(text.slice(endOf(child)));
  const before = text.slice(0, child.offset);
  const from = (endsLine ? before.trimEnd() : before.replace(/ $/, "")).length;
  if (following !== undefined) return splice(splice(text, following, following + 1), from, endOf(child));
  const rest = splice(text, from, endOf(child));
  const preceding = previous && commaAfter(text, previous);
  return preceding === undefined ? rest : splice(rest, preceding, preceding + 1);
}

const replace = (text: string, node: Node, value: unknown): string =>
  splice(text, node.offset, endOf(node), render(text, value, indentAt(text, node.offset)));

export const isOurs = (entry: Entry, found: unknown): boolean =>
  Bun.deepEquals(found, entry.value) || entry.isOurs?.(found) === true;

/** Refuses to overwrite a member that is someone else's. */
export function claim(entry: Entry, found: unknown): void {
  if (isOurs(entry, found) || Bun.deepEquals(found, entry.displaces)) return;
  throw new UserError(`"${entry.at.join(".")}" is already set, and not by tc`);
}

/** The nodes that are tc's, given the value at the entry's keys. */
function ownNodes(entry: Entry, target: Node): Node[] {
  if (entry.kind === "item" && target.type !== "array") throw new UserError(`"${entry.at.join(".")}" is not a list`);
  return (entry.kind === "item" ? childrenOf(target) : [target]).filter((node) => isOurs(entry, plainValue(node)));
}

/** Takes tc's elements out of the groups that others have joined. */
function leaveSharedGroups(text: string, entry: Entry): string {
  const { shared, at } = entry;
  const list = shared && text.trim() ? descend(text, at)[at.length] : undefined;
  if (!shared || !list) return text;
  const groups = childrenOf(list).filter((group) => group.type === "object" && !isOurs(entry, plainValue(group)));
  const elements = groups.flatMap((group) => findNodeAtLocation(group, [shared.key])?.children ?? []);
  const own = elements.find((element) => element.type === "object" && shared.isOurs(plainValue(element)));
  return own ? leaveSharedGroups(cut(text, own), entry) : text;
}

export function addToJson(source: string, entry: Entry): string {
  const text = source.trim() ? leaveSharedGroups(source, entry) : `${JSON.stringify(entry.requires ?? {}, null, 2)}\n`;
  const nodes = descend(text, entry.at);
  const deepest = nodes[nodes.length - 1];
  const [key, ...inner] = entry.at.slice(nodes.length - 1);
  if (key !== undefined) {
    const leaf = entry.kind === "item" ? [entry.value] : entry.value;
    const nested = inner.reduceRight((value, name) => ({ [name]: value }), leaf);
    return append(text, deepest, nested, key);
  }
  if (entry.kind === "member") claim(entry, plainValue(deepest));
  const [own, duplicate] = entry.kind === "member" ? [deepest] : ownNodes(entry, deepest);
  if (duplicate) return addToJson(cut(text, duplicate), entry);
  if (!own) return append(text, deepest, entry.value);
  return Bun.deepEquals(plainValue(own), entry.value) ? text : replace(text, own, entry.value);
}

/** Also removes the containers that this leaves empty. A file that is left empty becomes "". */
export function removeFromJson(original: string, entry: Entry): string {
  const source = leaveSharedGroups(original, entry);
  const target = source.trim() ? descend(source, entry.at)[entry.at.length] : undefined;
  const own = target && ownNodes(entry, target)[0];
  if (!own) return source;
  if (entry.displaces !== undefined) return replace(source, own, entry.displaces);
  let text = cut(source, own);
  for (let depth = entry.at.length; depth > 0; depth--) {
    const container = descend(text, entry.at)[depth];
    if (container && /^.\s*.$/.test(text.slice(container.offset, endOf(container)))) text = cut(text, container);
  }
  return text.replace(/\s/g, "") === JSON.stringify(entry.requires ?? {}) ? "" : removeFromJson(text, entry);
}
