// `git log`. A commit's header and subject become one line.
import { matchable } from "../../lines.ts";
import type { Sheet } from "../../sheet.ts";
import type { Shape } from "../index.ts";
import { commandRunning, git, isAskedFor, isFree, isMostly, isPlainOutput, merge, rowsFrom, runsOf } from "../runs.ts";
import { mergeStatLines, readStatLine, type StatLine } from "./diffstat.ts";

const NAME = "commit-log";
const LOG = commandRunning(git("log|show|reflog|shortlog|cherry|whatchanged"));
const COMMIT = /^([*|\\/ ]*)commit ([0-9a-f]{7,64}(?: \(.*\))?)$/;
const FIELD = /^([A-Z][A-Za-z]+): +(.*)$/;
const ONE_LINE = /^(?:[*|\\/_. -]*(?=\d*[a-f]|\d{7} )[0-9a-f]{7,64}[ |\t]|[*|\\/_. ]*[|\\/] *$)/;
const DEFAULT_DATE = /^\w{3} (\w{3} \d+) [\d:]{8} (\d{4}) [-+]\d{4}$/;
const STAT_SUMMARY = /^ \d+ files? changed/;
const CHANGED_FILE = /^(?:[A-Z]\d*\t|(?:\d+|-)\t(?:\d+|-)\t| (?:create|delete|rename|mode) )\S|^[^\s:]*[/.][^\s:]+$/;
const ASKS_FOR_TIMES = /\b(?:time|hour|when|minute|since|until|after|before|today|yesterday|date)/i;
/** In a log this long, the day is enough. */
const FEWEST_WITHOUT_TIMES = 20;
const FEWEST_ONE_LINERS = 4;

interface Commit {
  first: number;
  last: number;
  /** The lines of `--graph` before the word "commit". */
  graph: string;
  /** The hash and its refs. */
  title: string;
  fields: Map<string, string>;
  /** The last row of the header, the subject included. */
  headerEnd: number;
  subject?: string;
  stats: StatLine[];
}

function readCommit(sheet: Sheet, first: number): Commit | undefined {
  const [, graph, title] = COMMIT.exec(matchable(sheet.texts[first])) ?? [];
  if (!title) return undefined;
  const textAt = (row: number): string | undefined => {
    if (!isFree(sheet, row) || sheet.page.numbers[row] - sheet.page.numbers[first] !== row - first) return undefined;
    const text = sheet.texts[row];
    return /^[|\\/_ ]*$/.test(text.slice(0, graph.length)) ? text.slice(graph.length) : undefined;
  };
  const commit: Commit = { first, last: first, graph, title, fields: new Map(), headerEnd: first, stats: [] };
  for (let field = FIELD.exec(textAt(first + 1) ?? ""); field; field = FIELD.exec(textAt(commit.headerEnd + 1) ?? "")) {
    if (commit.fields.has(field[1])) break;
    commit.fields.set(field[1], field[2]);
    commit.headerEnd++;
  }
  if (!commit.fields.has("Author")) return undefined;
  if (textAt(commit.headerEnd + 1)?.trim() === "" && textAt(commit.headerEnd + 2)?.startsWith("    ")) {
    commit.headerEnd += 2;
    commit.subject = textAt(commit.headerEnd)?.slice(4);
  }
  for (commit.last = commit.headerEnd; ; commit.last++) {
    const text = textAt(commit.last + 1);
    if (text === undefined) return commit;
    const isMessage = !text.trim() || text.startsWith("    ") || text === "---";
    const stat = isMessage ? undefined : readStatLine(text, commit.last + 1);
    if (stat && !graph) commit.stats.push(stat);
    else if (!stat && !isMessage && !STAT_SUMMARY.test(text) && !CHANGED_FILE.test(matchable(text))) return commit;
  }
}

/** Each author as the log names them after the first time: without the address, unless they have several. */
function shortAuthors(commits: readonly Commit[]): Map<string, string> {
  const authors = new Set(commits.map(({ fields }) => fields.get("Author") ?? ""));
  const byName = Map.groupBy(authors, (author) => author.replace(/ <[^<]*>$/, ""));
  return new Map([...byName].filter(([, same]) => same.length === 1).map(([name, [author]]) => [author, name]));
}

function markBody(sheet: Sheet, { headerEnd, last, stats, graph }: Commit): void {
  // Where no bar is scaled, the summary is the sum of the bars.
  const isExact = stats.every(({ change }) => change.length - change.indexOf(" ") - 1 === Number.parseInt(change, 10));
  for (let row = headerEnd + 1; row <= last; row++) {
    const text = sheet.texts[row];
    const isBlank = graph ? /^[| ]*$/.test(text) : !text.trim();
    const isSum = isExact && stats.length > 0 && stats.length <= 5 && STAT_SUMMARY.test(text);
    if (isBlank || isSum) sheet.forms.set(row, "");
  }
  mergeStatLines(sheet, stats);
}

function markCommits(sheet: Sheet, commits: readonly Commit[]): void {
  const { lossless, command, query } = sheet.options;
  const dropsTimes = !lossless && commits.length >= FEWEST_WITHOUT_TIMES && !ASKS_FOR_TIMES.test(`${command} ${query}`);
  const [names, introduced] = [shortAuthors(commits), new Set<string>()];
  commits.forEach((commit, index) => {
    const { first, last, headerEnd, graph, title, fields, subject } = commit;
    sheet.claim(first, last, NAME);
    const cells = [...fields].map(([field, value]) => {
      if (field === "Author") return introduced.has(value) ? (names.get(value) ?? value) : value;
      if (field !== "Date") return `${field}: ${value}`;
      if (!dropsTimes || !DEFAULT_DATE.test(value)) return value;
      sheet.shortened.add(first);
      return value.replace(DEFAULT_DATE, "$1 $2");
    });
    introduced.add(fields.get("Author") ?? "");
    // A row on which the graph forks or joins stays as it is.
    const forks = rowsFrom(first + 1, headerEnd).map((row) => sheet.texts[row].slice(0, graph.length).trimEnd());
    const header = `${graph}${title} ${cells.join(", ")}${subject === undefined ? "" : `: ${subject}`}`;
    merge(sheet, rowsFrom(first, headerEnd), [header, ...forks.filter((fork) => /[\\/]/.test(fork))].join("\n"));
    markBody(sheet, commit);
    const head = { rows: rowsFrom(first, headerEnd), unit: "commits", weight: 3 / (1 + index / 100) };
    const body = rowsFrom(headerEnd + 1, last);
    if (body.every((row) => sheet.forms.get(row) === "")) head.rows = rowsFrom(first, last);
    else sheet.items.push({ rows: body, parent: head, weight: 3 / (1 + index / 10) });
    sheet.items.push(head);
  });
  if (commits.some(({ first }) => sheet.shortened.has(first)))
    for (const { first, last } of commits)
      for (let row = first; row <= last; row++) sheet.headings.set(row, "[dates without their times]");
}

export const commitLog: Shape = {
  name: NAME,
  mark(sheet: Sheet): void {
    const isLog = isAskedFor(sheet, LOG);
    if (isLog || COMMIT.test(matchable(sheet.texts[0] ?? ""))) {
      const commits: Commit[] = [];
      for (let row = 0; row < sheet.size; row++) {
        const commit = isFree(sheet, row) ? readCommit(sheet, row) : undefined;
        if (!commit) continue;
        commits.push(commit);
        row = commit.last;
      }
      markCommits(sheet, commits);
    }
    if (!isLog && !(isPlainOutput(sheet) && isMostly(sheet, /^[*| ]*[0-9a-f]{7,12} \S+ \S/))) return;
    for (const run of runsOf(sheet, FEWEST_ONE_LINERS, (text) => ONE_LINE.exec(matchable(text))?.[0])) {
      sheet.claim(run.first, run.last, NAME);
      run.entries.forEach((start, index) => {
        const count = Number(/\w/.test(start));
        sheet.items.push({ rows: [run.first + index], unit: "commits", count, weight: 3 / (1 + index / 100) });
      });
    }
  },
};
