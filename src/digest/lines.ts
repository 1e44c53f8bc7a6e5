// What several steps ask about a single line.

const TIMESTAMP = /\d\d:\d\d:\d\d|\b20\d\d[-./]\d\d[-./]\d\d|\b1\d{9}(?:\d{3}|\.\d+)?\b/;
/** A log puts its time in the first few fields. */
const HEADER_CHARS = 80;
const PLACE =
  /(?:file:(?=\/\/)|\b[A-Za-z]:)?(?<![\w@~./\\+-])[\w@~./\\+-]*\w\.[A-Za-z]\w{0,7}(?::\d+(?::\d+)?|\(\d+(?:,\d+)?\)|:\[\d+,\d+\]|", line \d+|:line \d+)/;
const DECORATION = /^\s*(?:[-=_~*#+.·]{3,}|[─-▟⎯—]+(?:\[\d+\/\d+\]⎯)?)[\s─-▟]*$/;

const NO_BREAK_SPACE = 160;
/** Patterns see no more of a line than this, which bounds their time. */
const MATCHED_CHARS = 600;

export function matchable(text: string): string {
  return text.length > MATCHED_CHARS ? text.slice(0, MATCHED_CHARS) : text;
}

/** The leading blanks, with a tab as four. It is -1 for a blank line. */
export function indentOf(text: string): number {
  for (let at = 0, width = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 32 && code !== NO_BREAK_SPACE) return width;
    width += code === 9 ? 4 : 1;
  }
  return -1;
}

export function hasTimestamp(text: string): boolean {
  return TIMESTAMP.test(text.slice(0, HEADER_CHARS));
}

/** The first file and line that the text names. */
export function placeIn(text: string): string | undefined {
  return PLACE.exec(matchable(text))?.[0];
}

export function isDecoration(text: string): boolean {
  return DECORATION.test(matchable(text));
}

/** Such as "1 match" or "2 matches". */
export function counted(count: number, plural: string): string {
  return `${count} ${count === 1 ? plural.replace(/(?<=ch|ss)es$|s$/, "") : plural}`;
}

/** The part of a heading that is printed when it follows the heading `previous`. */
export function headingAfter(heading?: string, previous?: string): string | undefined {
  if (heading === undefined || heading === previous) return undefined;
  const [lines, printed] = [heading.split("\n"), previous?.split("\n") ?? []];
  const firstNew = lines.findIndex((line, index) => line !== printed[index]);
  return firstNew < 0 ? undefined : lines.slice(firstNew).join("\n");
}

/** The rows from `first` to `last`. */
export function rowsFrom(first: number, last: number): number[] {
  const rows: number[] = [];
  for (let row = first; row <= last; row++) rows.push(row);
  return rows;
}

/** The path up to and including its last separator. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

/** A command or a name on one line, with no terminal controls, and cut with `…` to `longest` characters. */
export function oneLine(text: string, longest = Number.POSITIVE_INFINITY): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > longest ? `${line.slice(0, longest - 1).toWellFormed()}…` : line;
}
