import { type Line, linesOf } from "../text.ts";
import type { Found, Reader } from "../types.ts";
import { entry, Sections } from "./entry.ts";

const ADORNMENT = /^([!-/:-@[-`{-~])\1*[ \t]*$/;
/** Docutils takes an underline that is shorter than its title only from this length on. */
const LEAST_LOOSE_UNDERLINE = 4;
/** Sphinx's descriptions of what a program defines. */
const DESCRIPTION =
  /^ *\.\. +(?:\w+:)?(?:auto)?(?:function|class|exception|method|(?:class|static)method|attribute|property|data|decorator|macro|type|option|envvar):: +([^\s(][^(]*)/;

/** The title that starts at this line, and how it is adorned. */
function titleAt(lines: readonly Line[], index: number): { line: Line; style: string; count: number } | undefined {
  const [first, second, third] = [0, 1, 2].map((step) => lines[index + step]?.text.trimEnd() ?? "");
  const suits = (title: string, rule: string): boolean =>
    title !== "" && ADORNMENT.test(rule) && rule.length >= Math.min(title.length, LEAST_LOOSE_UNDERLINE);
  if (first === third && suits(second.trim(), first))
    return { line: lines[index + 1], style: `${first[0]} above`, count: 3 };
  const isUnderlined = /^\S/.test(first) && !ADORNMENT.test(first) && suits(first, second);
  return isUnderlined ? { line: lines[index], style: second[0], count: 2 } : undefined;
}

/** Sections, whose levels follow the order in which their styles first appear, and Sphinx's descriptions. */
export default {
  find(text) {
    const [sections, descriptions] = [new Sections(), new Sections()];
    const levels = new Map<string, number>();
    const lines = [...linesOf(text)];
    let mayBeTitle = true;
    for (let index = 0; index < lines.length; index++) {
      const line = lines[index];
      const indent = line.text.search(/\S/);
      const title: ReturnType<typeof titleAt> = mayBeTitle ? titleAt(lines, index) : undefined;
      // Only a paragraph at the margin keeps the next line from being a title.
      mayBeTitle = title !== undefined || indent !== 0 || line.text.startsWith(".. ");
      if (indent < 0) continue;
      descriptions.close(indent);
      if (title) {
        index += title.count - 1;
        const item: Found = { ...entry("heading", title.line.text.trim(), title.line), from: line.from };
        sections.begin(levels.getOrInsert(title.style, levels.size), item);
      }
      const described = DESCRIPTION.exec(line.text)?.[1].trim();
      if (described) descriptions.begin(indent, entry("description", described, line));
      sections.extend(lines[index]);
      descriptions.extend(lines[index]);
    }
    return { found: [...sections.found, ...descriptions.found] };
  },
} satisfies Reader;
