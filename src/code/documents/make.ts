import { linesOf } from "../text.ts";
import type { Reader } from "../types.ts";
import { entry, Sections } from "./entry.ts";

const VARIABLE = /^(?:(?:export|override) +)*([\w.-]+)\s*(?::{1,3}|[?+!])?=/;
const TARGET = /^((?:\$\([^()]*\)|[^\s:#=])(?:\$\([^()]*\)|[^:#=$]|\$(?!\())*):(?!=)/;
const SPECIAL_TARGET = /^\.[A-Z_]+\s*:/;

/** Targets with their recipes, and variables. */
export default {
  find(text) {
    const sections = new Sections();
    let isContinued = false;
    let inDefine = false;
    for (const line of linesOf(text)) {
      if (!isContinued && !inDefine && !line.text.startsWith("\t")) {
        if (/^\s*(#|$|ifn?(eq|def)\b|else\b|endif\b)/.test(line.text)) continue;
        const defined = /^define +(\S+)/.exec(line.text)?.[1];
        const variable = defined ?? VARIABLE.exec(line.text)?.[1];
        const target = SPECIAL_TARGET.test(line.text) ? undefined : TARGET.exec(line.text.slice(0, 1000))?.[1];
        inDefine = defined !== undefined;
        if (variable) sections.begin(0, entry("variable", variable, line));
        else if (target) sections.begin(0, entry("target", target.trim(), line));
        else sections.close(0);
      }
      sections.extend(line);
      isContinued = line.text.endsWith("\\");
      if (/^endef\b/.test(line.text)) inDefine = false;
    }
    return { found: sections.found };
  },
} satisfies Reader;
