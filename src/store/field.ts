import { JsonDatum, JsonReader } from "../digest/shapes/data/json-reader.ts";
import { UserError } from "../system/errors.ts";

const MOST_KEYS_NAMED = 30;

/** A string with an escape that JSON lacks, such as a Windows path, is given as it is spelled. */
function unescaped(spelling: string): string {
  try {
    return spelling.includes("\\") ? JSON.parse(`"${spelling}"`) : spelling;
  } catch {
    return spelling;
  }
}

/** The output's one document, or a list of its documents. Lines that are not JSON, such as headers, are passed over. */
function parse(text: string): JsonDatum | undefined {
  const reader = new JsonReader(text);
  const root = new JsonDatum(undefined, "", 0);
  const opening = /^[\ufeff \t]*[[{]|(?=[[{])(?<=:[-\d]{2} +[\d.kMG]+)./gm;
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    const value = reader.read(found.index, root);
    if (value?.isOpen) root.children?.pop();
    opening.lastIndex = Math.max(reader.at, found.index + 1);
  }
  [root.isList, root.last] = [true, text.length];
  return root.children && root.children.length < 2 ? root.children[0] : root.children && root;
}

function childOf({ isList, children }: JsonDatum, key: string): JsonDatum | undefined {
  if (isList) return /^-?\d+$/.test(key) ? children?.at(Number(key)) : undefined;
  return children?.findLast((member) => unescaped(member.key) === key);
}

function describe({ isList, children = [], start }: JsonDatum, text: string): string {
  if (isList) return `an array of ${children.length}`;
  const type = { '"': "string", t: "boolean", f: "boolean", n: "null" }[text[start]] ?? "number";
  if (text[start] !== "{") return `a ${type}`;
  const keys = children.slice(0, MOST_KEYS_NAMED).map(({ key }) => key);
  return `an object with ${keys.join(", ") || "no keys"}${children.length > keys.length ? ", …" : ""}`;
}

/** The value at a path such as `items.0.name`, in its own spelling. JSON Lines count as an array. */
export function fieldOf(text: string, path: string): string {
  let node = parse(text);
  if (!node) throw new UserError("The output is not JSON, so it has no fields. Ask for a range or a search.");
  const keys = path.replace(/\[(-?\d+)\]/g, ".$1").split(".");
  for (let rest = keys.filter(Boolean); rest.length; ) {
    const parent: JsonDatum = node;
    // A key may itself hold dots, as in `app.kubernetes.io/name`.
    const taken = rest.findIndex((_, last) => childOf(parent, rest.slice(0, last + 1).join("."))) + 1;
    if (!taken)
      throw new UserError(`${path} is not in the output: there is no "${rest[0]}" in ${describe(parent, text)}.`);
    node = childOf(parent, rest.slice(0, taken).join(".")) as JsonDatum;
    rest = rest.slice(taken);
  }
  return text[node.start] === '"' ? unescaped(node.value) : text.slice(node.start, node.last);
}
