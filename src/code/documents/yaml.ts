import { childrenOf, type Datum } from "../../digest/shapes/data/datum.ts";
import { readListing } from "../../digest/shapes/data/listing-reader.ts";
import { linesOf } from "../text.ts";
import type { Found, Reader } from "../types.ts";
import { entry } from "./entry.ts";

const MOST_DEPTH = 4;
/** A key as YAML allows it. The digest's reader knows fewer, since it must also tell a listing from prose. */
const KEY = /^\s*(- +)?("[^"]*"|'[^']*'|[^\s#"'[{].{0,1023}?) {0,80}:(?:\s+(.*)|$)/;
/** A value that is more than an anchor, a tag or a comment, so that deeper lines are its text. */
const SCALAR = /^(?:[&!]\S*\s+)*[^\s#&!]/;
/** Comments, directives and the marks around documents. */
const NO_CONTENT = /^(?:\s*(?:#|$)|%|(?:---|\.\.\.)\s*(?:#|$))/;

/** Keys and the list items that hold keys, from the tree that a digest reads YAML into. */
export default {
  find(text) {
    const lines = [...linesOf(text)];
    const rows = lines.map((line) =>
      NO_CONTENT.test(line.text) ? (line.text.startsWith("---") ? "---" : "") : line.text,
    );
    const found: Found[] = [];
    const add = (item: Found, { first, last }: Datum): void => {
      let end = last;
      while (end > first && !rows[end]) end--;
      found.push({ ...item, to: lines[end].to });
    };
    const visit = (datum: Datum, depth: number, parentRow: number): void => {
      const [, dash, key, value = ""] = KEY.exec(rows[datum.first]) ?? [];
      // An item's first key shares its row, and stands for it.
      const isListed = key !== undefined && datum.first !== parentRow;
      if (isListed) add(entry(dash ? "item" : "key", key.replace(/^["']|["']$/g, ""), lines[datum.first]), datum);
      const isItem = !isListed ? !key && /^\s*-\s*$/.test(rows[datum.first]) : dash !== undefined;
      if (depth + Number(isListed) >= MOST_DEPTH || !(isItem || (key && !SCALAR.test(value)))) return;
      for (const child of childrenOf(datum)) visit(child, depth + Number(isListed), datum.first);
    };
    const documents = childrenOf(readListing(rows, 0, rows.length - 1))
      .map((document) => ({ document, members: childrenOf(document).filter(({ first }) => rows[first] !== "---") }))
      .filter(({ members }) => members.length);
    for (const { document, members } of documents) {
      const isListed = documents.length > 1;
      if (isListed)
        add({ ...entry("document", "document", lines[members[0].first]), signature: "[document]" }, document);
      for (const member of members) visit(member, Number(isListed), -1);
    }
    const tabbed = rows.findIndex((row) => row[0] === "\t");
    return { found, facts: tabbed < 0 ? [] : [`line ${tabbed + 1} is indented with a tab, which YAML forbids`] };
  },
} satisfies Reader;
