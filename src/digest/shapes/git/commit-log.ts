// `git log`. A commit's header and subject become one line.
import { matchable, rowsFrom } from "../../lines.ts";
import { remark } from "../../render/markers.ts";
import type { Unit } from "../../unit.ts";
import type { Claim, Shape, ShapeInput } from "../index.ts";
import { commandRunning, entryOf, git, isAskedFor, isFree, isMostly, isPlainOutput, runsOf } from "../runs.ts";
import { joinStatLines, readStatLine, type StatLine } from "./diffstat.ts";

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

function readCommit(input: ShapeInput, first: number): Commit | undefined {
  const [, graph, title] = COMMIT.exec(matchable(input.texts[first])) ?? [];
  if (!title) return undefined;
  const textAt = (row: number): string | undefined => {
    if (!isFree(input, row) || input.lines.numbers[row] - input.lines.numbers[first] !== row - first) return undefined;
    const text = input.texts[row];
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

/** What each row after the header prints. */
function bodyForms({ texts }: ShapeInput, { headerEnd, last, stats, graph }: Commit): (string | undefined)[] {
  // Where no bar is scaled, the summary is the sum of the bars.
  const isExact = stats.every(({ change }) => change.length - change.indexOf(" ") - 1 === Number.parseInt(change, 10));
  const forms = texts.slice(headerEnd + 1, last + 1).map((text): string | undefined => {
    const isBlank = graph ? /^[| ]*$/.test(text) : !text.trim();
    const isSum = isExact && stats.length > 0 && stats.length <= 5 && STAT_SUMMARY.test(text);
    return isBlank || isSum ? "" : undefined;
  });
  for (const { rows, text } of joinStatLines(stats))
    for (const row of rows) forms[row - headerEnd - 1] = row === rows[0] ? text : "";
  return forms;
}

function entriesOf(input: ShapeInput, commits: readonly Commit[]): Unit[] {
  const { lossless, command, query } = input.options;
  const mayDropTimes =
    !lossless && commits.length >= FEWEST_WITHOUT_TIMES && !ASKS_FOR_TIMES.test(`${command} ${query}`);
  const dropsTimes = mayDropTimes && commits.some(({ fields }) => DEFAULT_DATE.test(fields.get("Date") ?? ""));
  const heading = dropsTimes ? remark("dates without their times") : undefined;
  const [names, introduced] = [shortAuthors(commits), new Set<string>()];
  return commits.flatMap((commit, index) => {
    const { first, last, headerEnd, graph, title, fields, subject } = commit;
    const cells = [...fields].map(([field, value]) => {
      if (field === "Author") return introduced.has(value) ? (names.get(value) ?? value) : value;
      if (field !== "Date") return `${field}: ${value}`;
      return dropsTimes ? value.replace(DEFAULT_DATE, "$1 $2") : value;
    });
    introduced.add(fields.get("Author") ?? "");
    // A row on which the graph forks or joins stays as it is.
    const forks = rowsFrom(first + 1, headerEnd).map((row) => input.texts[row].slice(0, graph.length).trimEnd());
    const header = `${graph}${title} ${cells.join(", ")}${subject === undefined ? "" : `: ${subject}`}`;
    const forms = bodyForms(input, commit);
    const hasBody = forms.some((form) => form !== "");
    const head = entryOf(NAME, rowsFrom(first, hasBody ? headerEnd : last), {
      text: [header, ...forks.filter((fork) => /[\\/]/.test(fork))].join("\n"),
      heading,
      isShortened: dropsTimes,
      counts: "commits",
      weight: 3 / (1 + index / 100),
    });
    const body = { forms, heading, parent: head, weight: 3 / (1 + index / 10) };
    return hasBody ? [head, entryOf(NAME, rowsFrom(headerEnd + 1, last), body)] : head;
  });
}

function readCommits(input: ShapeInput): Commit[] {
  const commits: Commit[] = [];
  for (let row = 0; row < input.texts.length; row++) {
    const commit = isFree(input, row) ? readCommit(input, row) : undefined;
    if (!commit) continue;
    commits.push(commit);
    row = commit.last;
  }
  return commits;
}

export const commitLog: Shape = {
  name: NAME,
  read(input: ShapeInput): Claim | undefined {
    const isLog = isAskedFor(input, LOG);
    const units = isLog || COMMIT.test(matchable(input.texts[0] ?? "")) ? entriesOf(input, readCommits(input)) : [];
    if (!isLog && !(isPlainOutput(input) && isMostly(input, /^[*| ]*[0-9a-f]{7,12} \S+ \S/))) return { units };
    const taken = new Set(units.flatMap(({ rows }) => rows));
    const readOneLiner = (text: string, row: number): string | undefined =>
      taken.has(row) ? undefined : ONE_LINE.exec(matchable(text))?.[0];
    for (const { first, entries } of runsOf(input, FEWEST_ONE_LINERS, readOneLiner)) {
      entries.forEach((start, index) => {
        const count = Number(/\w/.test(start));
        units.push(entryOf(NAME, [first + index], { counts: "commits", count, weight: 3 / (1 + index / 100) }));
      });
    }
    return { units };
  },
};
