import { type Document, isSeq, parseDocument } from "yaml";
import { UserError } from "../../../system/errors.ts";
import type { Entry } from "../types.ts";
import { addToJson, removeFromJson } from "./json.ts";

/** Makes the node at `path` hold `wanted`, and leaves alone the nodes that do already, with their comments. */
function patch(document: Document, path: unknown[], old: unknown, wanted: unknown): void {
  const node = document.getIn(path, true);
  if (Bun.deepEquals(old, wanted)) return;
  if (isSeq(node) && Array.isArray(old) && Array.isArray(wanted)) {
    const nodeOf = (item: unknown): unknown => node.items[old.findIndex((it) => Bun.deepEquals(it, item))];
    node.items = wanted.map((item) => nodeOf(item) ?? document.createNode(item));
  } else if (isTable(old) && isTable(wanted)) {
    for (const key of Object.keys({ ...old, ...wanted })) patch(document, [...path, key], old[key], wanted[key]);
  } else if (wanted === undefined) document.deleteIn(path);
  else document.setIn(path, wanted);
}

const isTable = (value: unknown): value is Record<string, unknown> => value?.constructor === Object;

/** Makes the change on the file's values as JSON, and then patches the difference into its text. */
function edit(text: string, change: (json: string) => string): string {
  const document = parseDocument(text);
  if (document.errors.length)
    throw new UserError(`it is not valid YAML (${document.errors[0].message.split("\n")[0]})`);
  // A key without a value, such as `plugins:`, counts as missing.
  const before = JSON.stringify(document.toJS() ?? {}, (_, value) => value ?? undefined);
  const after = change(before);
  if (after === before) return text;
  patch(document, [], JSON.parse(before), JSON.parse(after || "{}"));
  const indentSeq = !/^( *)[^\s#-].*:\n\1- /m.test(text);
  return document.toString({ lineWidth: 0, indentSeq, flowCollectionPadding: false }).replace(/^\{\}\n/m, "");
}

export const addToYaml = (text: string, entry: Entry): string => edit(text, (json) => addToJson(json, entry));
export const removeFromYaml = (text: string, entry: Entry): string => edit(text, (json) => removeFromJson(json, entry));
