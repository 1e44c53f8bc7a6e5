// The output of grep and its kin. A path is printed once, above its matches.
import { matchable } from "../../lines.ts";
import type { Unit } from "../../unit.ts";
import type { Claim, Shape, ShapeInput } from "../index.ts";
import {
  commandRunning,
  entryOf,
  git,
  groupNeighbours,
  hasRunTools,
  isAskedFor,
  isMostly,
  isPlainOutput,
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
function readLines(input: ShapeInput, takesPartial: boolean): Run<Line>[] {
  const { texts } = input;
  const starts = texts.map((whole) => {
    const text = matchable(whole);
    const bare = takesPartial ? NUMBER_ONLY.exec(text) : null;
    if (bare && !/^\S+\.\w+[:-]\d+[:-]/.test(text)) return bare;
    const numbered = NUMBERED.exec(text);
    if (numbered && (!numbered[1].includes(" ") || /^\S*[/\\]|^[\w .-]+$/.test(numbered[1]))) return numbered;
    return NUMBERED_WITHOUT_EXTENSION.exec(text) ?? (takesPartial ? UNNUMBERED.exec(text) : null);
  });
  const paths = new Set(starts.map((start) => start?.[1]));
  const hasColumns = /--column|--vimgrep/.test(input.options.command ?? "");
  const startsGroup = (row: number): boolean => starts[row + 1]?.[1] === "" && LONE_PATH.test(matchable(texts[row]));
  return runsOf(input, FEWEST_ROWS, (text, row): Line | undefined => {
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

const tailOf = ({ kind, number, text }: Line): string => `${number}${kind === "match" ? ":" : "-"}${text}`;

/** Each match alone, or with the lines around it. Equal matches in a row go together, to print as `3,17:text`. */
function passagesOf(lines: readonly Line[]): Line[][] {
  if (!lines.some(({ kind }) => kind === "context")) {
    const equals = groupNeighbours(lines, (line) => (line.number && line.kind === "match" ? line.text : line));
    return equals.flatMap((group) => partsOf(group, NUMBERS_PER_LINE));
  }
  let breaks = 0;
  const passageOf = new Map(lines.map((line) => [line, line.kind === "break" ? breaks++ : breaks]));
  return groupNeighbours(lines, (line) => passageOf.get(line)).flatMap((passage) => partsOf(passage, LONGEST_PASSAGE));
}

function entriesOf({ options }: ShapeInput, file: File, root: Root): Unit[] {
  const isNumbered = file.lines.some(({ number }) => number);
  const isInline = file.lines.length === 1 && !file.heading;
  const path = file.path && root.shorten(file.path);
  const heading = [root.legend, isInline ? "" : path].filter(Boolean).join("\n") || undefined;
  const formOf = (line: Line): string => {
    const { kind, number, text } = line;
    if (kind === "heading") return "";
    // Line numbers show where a passage ends.
    if (kind === "break") return isNumbered || line === file.lines.at(-1) ? "" : text;
    return isInline && path ? `${path}${number && (kind === "match" ? ":" : "-")}${tailOf(line)}` : tailOf(line);
  };
  return passagesOf(file.lines).map((passage, index) => {
    const members = index === 0 && file.heading ? [file.heading, ...passage] : passage;
    const matches = passage.filter(({ kind }) => kind === "match");
    const rows = members.map(({ row }) => row);
    const areEqual =
      matches.length > 1 && matches.length === passage.length && matches.every(({ text }) => text === matches[0].text);
    const merged = { ...passage[0], number: passage.map(({ number }) => number).join() };
    return entryOf(NAME, rows, {
      forms: members.map((line) =>
        areEqual && merged.number[0] !== "," ? (line === passage[0] ? tailOf(merged) : "") : formOf(line),
      ),
      heading,
      width: !options.lossless && passage.some(({ text }) => text.length > LONGEST_LINE) ? CLIPPED_WIDTH : undefined,
      path: file.path || undefined,
      counts: "matches",
      count: matches.length,
      weight: matches.some(({ text }) => DEFINITION.test(matchable(text))) ? 1.5 : 1,
    });
  });
}

/** What a search command looked for. Long lines are clipped around it. */
export function soughtWords(command = ""): string[] {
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
  read(input: ShapeInput): Claim | undefined {
    const isSearch = isAskedFor(input, SEARCH);
    if (!isSearch && !(isPlainOutput(input) && isMostly(input, LIKE_A_MATCH))) return undefined;
    const units: Unit[] = [];
    const { command } = input.options;
    const isAlone = !hasRunTools(input) || !CHAIN.test(command?.replace(/^cd \S+ ?(?:&&|;)/, "") ?? "");
    for (const { entries } of readLines(input, (isSearch || !command) && isAlone)) {
      if (!entries.some(({ kind }) => kind === "match") || (!isSearch && readsAsMessages(entries))) continue;
      for (const files of groupNeighbours(filesOf(entries), ({ path }) => Boolean(path))) {
        const root = rootOf(files.map(({ path }) => path));
        for (const file of files) for (const unit of entriesOf(input, file, root)) units.push(unit);
      }
    }
    return { units };
  },
};
