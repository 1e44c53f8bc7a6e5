import { lineFinder, linesOf } from "../text.ts";
import type { Reader } from "../types.ts";
import { entry, Sections } from "./entry.ts";

const MOST_DEPTH = 4;
const KEY = /^("[^"]*"|'[^']*'|[^\s#"'[{].{0,200}?) *:(?:\s+(.*)|$)/;
/** A value that is more than an anchor, a tag or a comment, so that deeper lines are its text. */
const SCALAR = /^(?:[&!]\S*\s+)*[^\s#&!]/;

/** Keys and the list items that hold keys, by indentation. */
export default {
  find(text) {
    const sections = new Sections();
    const hasDocuments = /^[^\s#%-][\s\S]*?\n---(\s|$)/.test(text.slice(Math.max(0, text.search(/^[^\s#%-]/m))));
    let tabbed: number | undefined;
    let startsDocument = hasDocuments;
    let scalarIndent = Number.POSITIVE_INFINITY;
    for (const line of linesOf(text)) {
      const indent = line.text.search(/\S/);
      if (indent < 0 || (line.text[indent] === "#" && indent <= scalarIndent)) continue;
      if (/^(---|\.\.\.)(\s|$)/.test(line.text)) {
        sections.close(-1);
        startsDocument = hasDocuments;
        scalarIndent = Number.POSITIVE_INFINITY;
        continue;
      }
      if (line.text[0] === "\t") tabbed ??= line.from;
      if (startsDocument) sections.begin(-1, { ...entry("document", "document", line), signature: "[document]" });
      startsDocument = false;
      if (indent <= scalarIndent) {
        const dash = /^-(\s+|$)/.exec(line.text.slice(indent))?.[0] ?? "";
        const content = line.text.slice(indent + dash.length);
        const [, key, value = ""] = KEY.exec(content) ?? [];
        // A list may be indented as far as the key that holds it.
        const level = dash ? indent + 0.5 : indent;
        if (key || dash) sections.close(level);
        if (key && sections.depth < MOST_DEPTH) {
          sections.begin(level, entry(dash ? "item" : "key", key.replace(/^["']|["']$/g, ""), line));
        }
        const holdsText = SCALAR.test(key ? value : dash && content);
        scalarIndent = holdsText ? indent + (key ? dash.length : 0) : Number.POSITIVE_INFINITY;
      }
      sections.extend(line);
    }
    const facts =
      tabbed === undefined ? [] : [`line ${lineFinder(text)(tabbed)} is indented with a tab, which YAML forbids`];
    return { found: sections.found, facts };
  },
} satisfies Reader;
