import { type Line, linesOf } from "../text.ts";
import type { Reader } from "../types.ts";
import { entry, Sections } from "./entry.ts";

const FRONT_MATTER = /^---\n[\s\S]*?\n---\n/;

/** Headings, each with its section's range. */
export default {
  find(text) {
    const sections = new Sections();
    const bodyStart = FRONT_MATTER.exec(text)?.[0].length ?? 0;
    const lines = [...linesOf(text)].filter(({ from }) => from >= bodyStart);
    let fence: string | undefined;
    for (const [index, line] of lines.entries()) {
      const [, mark, info] = /^\s*(`{3,}|~{3,})([^`]*)$/.exec(line.text) ?? [];
      if (fence) fence = mark?.startsWith(fence) && !info.trim() ? undefined : fence;
      else if (mark) fence = mark;
      else {
        const heading = headingAt(line, lines[index - 1], lines[index + 1]);
        if (heading) sections.begin(heading.level, entry("heading", heading.title, line));
      }
      if (line.text.trim()) sections.extend(line);
    }
    return { found: sections.found };
  },
} satisfies Reader;

function headingAt(line: Line, before?: Line, after?: Line): { level: number; title: string } | undefined {
  const [, hashes, title] = /^ {0,3}(#{1,6})[ \t](.*)/.exec(line.text) ?? [];
  if (hashes) return { level: hashes.length, title: title.trim().replace(/ #+$/, "") };
  const isUnderlined = /^(=+|-{2,})\s*$/.test(after?.text ?? "") && /^[^\s>|*+-]/.test(line.text);
  if (!isUnderlined || before?.text.trim()) return undefined;
  return { level: after?.text[0] === "=" ? 1 : 2, title: line.text.trim() };
}
