import { linesOf } from "../text.ts";
import type { Reader } from "../types.ts";
import { entry, Sections } from "./entry.ts";

const SECTION = /^\[(.+?)\][ \t]*(?:[#;].*)?$/;

/** Sections and their keys. A value goes on in lines that are indented further than its key, or after a backslash. */
export default {
  find(text) {
    const sections = new Sections();
    let keyIndent = Number.POSITIVE_INFINITY;
    let isContinued = false;
    for (const line of linesOf(text)) {
      const content = line.text.trim();
      if (!content || /^[#;]/.test(content)) continue;
      const indent = line.text.search(/\S/);
      const section = SECTION.exec(content)?.[1];
      // A Windows path may end in a backslash, too.
      const isValue = indent > keyIndent || (isContinued && !section && !/^[\w.-]+ *=/.test(content));
      if (!isValue) {
        const key = content.split(/[=:]/, 1)[0].trim() || content;
        sections.begin(section ? 0 : 1, entry(section ? "section" : "key", section ?? key, line));
        keyIndent = section ? Number.POSITIVE_INFINITY : indent;
      }
      sections.extend(line);
      isContinued = content.endsWith("\\");
    }
    return { found: sections.found };
  },
} satisfies Reader;
