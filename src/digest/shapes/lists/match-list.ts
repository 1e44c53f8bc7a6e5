// The output of grep and its kin. A path is printed once, above its matches.
import { matchable } from "../../lines.ts";
import type { Item, Sheet } from "../../sheet.ts";
import type { Shape } from "../index.ts";
import {
  commandRunning,
  git,
  groupNeighbours,
  hasRunTools,
  isAskedFor,
  isMostly,
  isPlainOutput,
  merge,
  partsOf,
  type Root,
  type Run,
  rootOf,
  runsOf,
} from "../runs.ts";

const NAME = "match-list";
const SEARCH = commandRunning(`[efz]?grep|rg|ag|ack|ugrep|findstr|select-string|${git("grep")}`);
const PATTERN_ARGUMENT = /\b(?:[efz]?grep|rg|ag|ack)\s+(?:-\S+\s+(?:\d+\s+)?)*(?:"((?:\\.|[^"\\])*)"|'([^']*)'|(\S+))/;
/** A drive letter or a revision may come before the path. */
const NUMBERED = /^((?:[\w~^/-]+:)??[^\s:][^:\t]*?\.[A-Za-z]\w{0,11})([:-])(\d+)\2/;
const NUMBERED_WITHOUT_EXTENSION = /^((?:[A-Za-z]:)?(?:[^\s:]*[/\\])?\.?[A-Za-z_][\w.-]*)(:)(\d+):/;
const UNNUMBERED = /^((?:[A-Za-z]:)?(?:[^\s:]*\.[A-Za-z]\w{0,11}|[^\s:]*\/[\w.-]+)):(?!\/\/|:)/;
const CONTEXT_WITHOUT_EXTENSION = /^([^\s:]+?)(-)(\d+)-/;
const UNNUMBERED_CONTEXT = /^([^\s:]+?\.[A-Za-z]\w{0,11})-/;
const NUMBER_ONLY = /^()(?=\d+([:-]))(?!\d\d:\d\d:\d\d|\d{4}-\d\d-\d\d)(\d+)./;
const LONE_PATH = /^(?:[A-Za-z]:)?[^\s:]*[\w)]$/;
const LIKE_A_MATCH = /^[^\s:]+(?::\d+:|-\d+-|\.[a-z]{1,4}:)|^--$/;
/** After the line number: a column, a sentence, or a Ruby frame. */
const DIAGNOSTIC = /^(?:\d+:)? (?:(?:fatal )?error|warning|note)\b|^\d+: +\S|^in [`']/;
const DEFINITION = /\b(?:function|def|fn|func|class|struct|interface|enum|trait|type|export|exports)\b/;
const CHAIN = /&&|;|\n/;
const FEWEST_ROWS = 3;
const LONGEST_LINE = 1000;
const CLIPPED_WIDTH = 440;
const NUMBERS_PER_LINE = 40;
const LONGEST_PASSAGE = 24;

interface Line {
  row: number;
  /** A heading is a path on a row of its own. A break is `--` or a blank row. */
  kind: "match" | "context" | "heading" | "break";
  /** As the row has it: empty under a heading or in a search of one file. */
  path: string;
  number: string;
  text: string;
}

function lineOf(row: number, text: string, [prefix, path, separator = prefix.at(-1), number = ""]: string[]): Line {
  return { row, kind: separator === ":" ? "match" : "context", path, number, text: text.slice(prefix.length) };
}

/** A row without a path or without a number says little, so it is read only if `takesPartial`. */
function readLines(sheet: Sheet, takesPartial: boolean): Run<Line>[] {
  const { texts } = sheet;
  const starts = texts.map((whole) => {
    const text = matchable(whole);
    const bare = takesPartial ? NUMBER_ONLY.exec(text) : null;
    if (bare && !/^\S+\.\w+[:-]\d+[:-]/.test(text)) return bare;
    const numbered = NUMBERED.exec(text);
    if (numbered && (!numbered[1].includes(" ") || /^\S*[/\\]|^[\w .-]+$/.test(numbered[1]))) return numbered;
    return NUMBERED_WITHOUT_EXTENSION.exec(text) ?? (takesPartial ? UNNUMBERED.exec(text) : null);
  });
  const paths = new Set(starts.map((start) => start?.[1]));
  const hasColumns = /--column|--vimgrep/.test(sheet.options.command ?? "");
  const startsGroup = (row: number): boolean => starts[row + 1]?.[1] === "" && LONE_PATH.test(matchable(texts[row]));
  return runsOf(sheet, FEWEST_ROWS, (text, row): Line | undefined => {
    const start = starts[row];
    if (start) {
      const line = lineOf(row, text, start);
      return line.number && line.path && !hasColumns && DIAGNOSTIC.test(line.text) ? undefined : line;
    }
    const other = { row, path: "", number: "", text };
    if (text === "--" || (!text && starts[row - 1] && startsGroup(row + 1))) return { ...other, kind: "break" };
    if (startsGroup(row)) return { ...other, kind: "heading" };
    const context = CONTEXT_WITHOUT_EXTENSION.exec(matchable(text)) ?? UNNUMBERED_CONTEXT.exec(matchable(text));
    return context && paths.has(context[1]) ? lineOf(row, text, context) : undefined;
  });
}

interface File {
  path: string;
  heading?: Line;
  lines: Line[];
}

/** Some agents' search tools print a match with a relative path, and its context with the absolute one. */
const isAbsoluteFormOf = (long: string, short: string): boolean =>
  /^(?:\/|[A-Za-z]:)/.test(long) && long.endsWith(short) && /[/\\]/.test(long[long.length - short.length - 1] ?? "");

function filesOf(lines: readonly Line[]): File[] {
  const files: File[] = [];
  for (const line of lines) {
    const file = files.at(-1);
    if (line.kind === "heading") files.push({ path: line.text, heading: line, lines: [] });
    else if (file && (line.kind === "break" || line.path === (file.heading ? "" : file.path))) file.lines.push(line);
    else if (file && line.path && (isAbsoluteFormOf(line.path, file.path) || isAbsoluteFormOf(file.path, line.path))) {
      if (line.path.length > file.path.length) file.path = line.path;
      file.lines.push(line);
    } else files.push({ path: line.path, lines: [line] });
  }
  return files;
}

const rowsOf = (lines: readonly Line[]): number[] => lines.map(({ row }) => row);

const tailOf = ({ kind, number, text }: Line): string => `${number}${kind === "match" ? ":" : "-"}${text}`;

/** Each match alone, or with the lines around it. Equal matches in a file become one, as `3,17:text`. */
function itemsOf(sheet: Sheet, { path, lines }: File): Item[] {
  const item = (members: readonly Line[], rows: number[], echoes?: number[]): Item => {
    const matches = members.filter(({ kind }) => kind === "match");
    const weight = matches.some(({ text }) => DEFINITION.test(matchable(text))) ? 1.5 : 1;
    return { rows, echoes, path: path || undefined, unit: "matches", count: matches.length, weight };
  };
  if (lines.some(({ kind }) => kind === "context")) {
    let breaks = 0;
    const numbered = lines.map((line) => ({ line, passage: line.kind === "break" ? breaks++ : breaks }));
    return groupNeighbours(numbered, ({ passage }) => passage)
      .flatMap((passage) =>
        partsOf(
          passage.map(({ line }) => line),
          LONGEST_PASSAGE,
        ),
      )
      .map((passage) => item(passage, rowsOf(passage)));
  }
  const canMerge = sheet.page.isComplete && lines[0]?.number;
  const groups = Map.groupBy(lines, (line) => (canMerge && line.kind === "match" ? line.text : line));
  return [...groups.values()]
    .flatMap((group) => partsOf(group, NUMBERS_PER_LINE))
    .map((equals) => {
      const rows = rowsOf(equals);
      if (rows.length > 1)
        merge(sheet, rows, tailOf({ ...equals[0], number: equals.map(({ number }) => number).join() }));
      return item(equals, rows.slice(0, 1), rows.slice(1));
    });
}

function markFile(sheet: Sheet, file: File, root: Root): void {
  const isNumbered = file.lines.some(({ number }) => number);
  const isInline = file.lines.length === 1 && !file.heading;
  const path = file.path && root.shorten(file.path);
  const heading = [root.legend, isInline ? "" : path].filter(Boolean).join("\n");
  for (const line of file.lines) {
    const { row, kind, number, text } = line;
    if (heading) sheet.headings.set(row, heading);
    // Line numbers show where a passage ends.
    if (kind === "break") sheet.forms.set(row, isNumbered || line === file.lines.at(-1) ? "" : text);
    else if (isInline && path)
      sheet.forms.set(row, `${path}${number && (kind === "match" ? ":" : "-")}${tailOf(line)}`);
    else sheet.forms.set(row, tailOf(line));
    if (text.length > LONGEST_LINE && !sheet.options.lossless) sheet.widths.set(row, CLIPPED_WIDTH);
  }
  const items = itemsOf(sheet, file);
  if (file.heading) {
    sheet.forms.set(file.heading.row, "");
    items[0].rows.unshift(file.heading.row);
  }
  for (const item of items) sheet.items.push(item);
}

function soughtWords(command = ""): string[] {
  const pattern = PATTERN_ARGUMENT.exec(command.slice(0, 2000))?.slice(1).join("") ?? "";
  return (
    pattern
      .replace(/\\[bdswBDSW]|\[[^\]]*\]/g, "|")
      .match(/[\p{L}\d_ -]{3,}/gu)
      ?.slice(0, 12) ?? []
  );
}

/** Linters put one space between the place and their message, and source lines seldom begin so. */
function readsAsMessages(lines: readonly Line[]): boolean {
  return lines.filter(({ text }) => /^ [^\s*]|^\d+:/.test(text)).length * 2 > lines.length;
}

export const matchList: Shape = {
  name: NAME,
  mark(sheet: Sheet): void {
    const isSearch = isAskedFor(sheet, SEARCH);
    if (!isSearch && !(isPlainOutput(sheet) && isMostly(sheet, LIKE_A_MATCH))) return;
    sheet.soughtWords = soughtWords(sheet.options.command);
    const { command } = sheet.options;
    const isAlone = !hasRunTools(sheet) || !CHAIN.test(command?.replace(/^cd \S+ ?(?:&&|;)/, "") ?? "");
    for (const { first, last, entries } of readLines(sheet, (isSearch || !command) && isAlone)) {
      if (!entries.some(({ kind }) => kind === "match") || (!isSearch && readsAsMessages(entries))) continue;
      sheet.claim(first, last, NAME);
      for (const files of groupNeighbours(filesOf(entries), ({ path }) => Boolean(path))) {
        const root = rootOf(files.map(({ path }) => path));
        for (const file of files) markFile(sheet, file, root);
      }
    }
  },
};
