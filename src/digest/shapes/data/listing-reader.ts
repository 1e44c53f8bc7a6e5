// Reads rows of `key: value` or `KEY=value`, nested by indentation: YAML, and what merely looks like it.
import { childrenOf, Datum, listOf } from "./datum.ts";
import { MOST_DEPTH } from "./json-reader.ts";

const FIELD =
  /^(?:(?:export |declare -x )?([\w.\-/[\]]{1,120}) ?= ?|("[^"]{1,120}"|[A-Za-z_./$@][\w./$@()\-+ ]{0,80}?(?::[\w.]+(?=:( |$)))?)\s*:(?:\s+|$)|([a-z_][\w.]{1,60}):)/;
const SECTION = /^(?:# [A-Z][\w ]{1,30}|\[{1,2}[^[\]]{1,80}\]{1,2})$/;
const DOCUMENT_START = /^---(?: |$)/;
const QUOTED = /^(["'])(.*)\1$/;

/** The key that the text starts with, and where its value starts. */
export function fieldIn(text: string): { key: string; at: number } | undefined {
  const found = FIELD.exec(text);
  return found ? { key: found[1] ?? found[2] ?? found[4], at: found[0].length } : undefined;
}

/** Whether a row that is not indented can be part of a listing. */
export function isListingRow(text: string): boolean {
  return /^(?:#|-(?: |$))/.test(text) || DOCUMENT_START.test(text) || SECTION.test(text) || FIELD.test(text);
}

function close(datum: Datum): void {
  for (const child of childrenOf(datum)) {
    close(child);
    datum.size += child.size;
    datum.last = Math.max(datum.last, child.last);
  }
}

/** The documents in these rows. A new one starts at `---`, or where the first key of the one before comes again. */
export function readListing(texts: readonly string[], first: number, last: number): Datum {
  const root = listOf(first);
  let open: { datum: Datum; indent: number }[] = [];
  let firstKey: string | undefined;
  let latest = root;
  const add = (key: string, row: number, indent: number): Datum => {
    while (open[open.length - 1].indent >= indent || open.length > MOST_DEPTH) open.pop();
    latest = new Datum(open[open.length - 1].datum, key, row);
    open.push({ datum: latest, indent });
    return latest;
  };
  for (let row = first; row <= last; row++) {
    const text = texts[row];
    let indent = text.search(/\S/);
    // A comment between the items of a list is not one of them.
    const isAside = open.length > 0 && text[indent] === "#" && /^\s*(?:- |#)/.test(texts[row + 1] ?? "");
    if (indent < 0 || isAside) {
      latest.size += text.length;
      latest.last = row;
      continue;
    }
    const topKey = indent ? undefined : fieldIn(text)?.key;
    if (!open.length || DOCUMENT_START.test(text) || (topKey && topKey === firstKey && !texts[row - 1].trim())) {
      open = [{ datum: new Datum(root, "", row), indent: -2 }];
      firstKey = undefined;
    }
    firstKey ??= topKey;
    if (SECTION.test(text) && (text[0] === "[" || !texts[row - 1]?.trim())) {
      add(text, row, -1).size = text.length + 1;
      continue;
    }
    // A list may stand at its key's own indentation, so a dash counts as half a step in.
    for (; /^-(?: |$)/.test(text.slice(indent, indent + 2)) && open.length < MOST_DEPTH; indent += 2) {
      const { parent } = add("", row, indent + 0.5);
      if (parent && childrenOf(parent).length === 1) parent.isList = true;
    }
    const content = text.slice(indent);
    const field = fieldIn(content);
    const datum = field || latest.first !== row ? add(field?.key ?? "", row, indent) : latest;
    datum.value = content.slice(field?.at).trim().replace(QUOTED, "$2");
    datum.size = text.length + 1;
  }
  close(root);
  return root;
}
