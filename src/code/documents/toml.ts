import { linesOf } from "../text.ts";
import type { Reader } from "../types.ts";
import { entry, Sections } from "./entry.ts";

const QUOTED = /#.*|"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?/g;

/** Tables and their keys. */
export default {
  find(text) {
    const sections = new Sections();
    // With strings and comments blanked, brackets and equals signs are syntax.
    const syntax = text.replace(QUOTED, (match) => match.replace(/[^\n]/g, match[0] === "#" ? " " : "_"));
    let openBrackets = 0;
    for (const line of linesOf(text)) {
      const bare = syntax.slice(line.from, line.to).trimEnd();
      if (!bare) continue;
      const upTo = (end: number): string =>
        line.text
          .slice(0, end)
          .replace(/["'[\]]/g, "")
          .trim();
      if (openBrackets <= 0 && /^\s*\[/.test(bare)) sections.begin(0, entry("table", upTo(bare.length), line));
      else if (openBrackets <= 0 && bare.includes("=")) sections.begin(1, entry("key", upTo(bare.indexOf("=")), line));
      openBrackets += bare.split(/[[{]/).length - bare.split(/[\]}]/).length;
      sections.extend(line);
    }
    return { found: sections.found };
  },
} satisfies Reader;
