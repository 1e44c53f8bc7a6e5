// Takes off what a diff, a search or a numbered listing puts before a file's lines, so that they can be recognised.

export interface Unprefixed {
  text: string;
  /**
   * Equal for neighbours whose prefixes one reference can describe: the same sign in a diff, or consecutive numbers
   * with the same path and separator. Empty if there is no prefix.
   */
  group: string;
}

const LINE_NUMBER = /^() *(\d+)([\t→])/;
const MATCH = /^((?:[A-Za-z]:)?[^\s:]{1,300}?[:-]|)(\d+)([:-])/;
const HUNK_HEADER = /^@@ -\d/;
export const DIFF_SIGNS = ["+", "-", " "];

function withoutNumber(line: string, index: number, pattern: RegExp): Unprefixed {
  const match = pattern.exec(line);
  if (!match) return { text: line, group: "" };
  const [prefix, path, number, separator] = match;
  return { text: line.slice(prefix.length), group: `${path}${Number(number) - index}${separator}` };
}

/** In source code, only a line number and its tab count as a prefix. */
export function unprefixedSource(lines: readonly string[]): Unprefixed[] {
  return lines.map((line, index) => withoutNumber(line, index, LINE_NUMBER));
}

export function unprefixedOutput(lines: readonly string[]): Unprefixed[] {
  let isInDiff = false;
  return lines.map((line, index) => {
    isInDiff ||= HUNK_HEADER.test(line);
    if (isInDiff && DIFF_SIGNS.includes(line[0])) return { text: line.slice(1), group: line[0] };
    return withoutNumber(line, index, LINE_NUMBER.test(line) ? LINE_NUMBER : MATCH);
  });
}

/** The first line's number, if the lines are numbered one after the other. */
export function firstNumberOf(lines: readonly string[]): number | undefined {
  const numberOf = (line = ""): number => Number(LINE_NUMBER.exec(line)?.[2]);
  const first = numberOf(lines[0]);
  return first && lines.every((line, index) => numberOf(line) === first + index) ? first : undefined;
}
