// Lays the logs' digests out for a terminal, a job summary or a program.

import { oneLine } from "../../digest/lines.ts";
import { footer } from "../../digest/render/markers.ts";
import { annotations } from "./annotations.ts";
import { codeBlock, codeSpan, inertJson, withoutCommands } from "./inert.ts";
import type { CiFormat, LogReport } from "./types.ts";

/** A comment on GitHub holds 65,536 characters. */
const MAX_MARKDOWN_CHARS = 60_000;
const MOST_LISTED_NAMES = 30;
const NAME_CHARS = 120;
const STEP_FILE = /\/\d+_[^/]+\.txt$/;

const isInRunner = (): boolean => Boolean(process.env.GITHUB_ACTIONS || process.env.TF_BUILD);

const isMarkedFailed = ({ failedSteps, exitCode }: LogReport): boolean => failedSteps.length > 0 || Boolean(exitCode);

/** A log that stops without a result may be that of a failed job too. */
const mayHaveFailed = (report: LogReport): boolean => isMarkedFailed(report) || !report.hasResult;

interface Selection {
  shown: LogReport[];
  /** tc's words on the other logs, each with their names. */
  notes: [words: string, names: string[]][];
}

function select(reports: readonly LogReport[]): Selection {
  // An archive's files of single steps tell no result, so they count only if no other log has a failure.
  const hasMarked = reports.some(isMarkedFailed);
  const suspects = reports.filter((report) =>
    (hasMarked && STEP_FILE.test(report.name) ? isMarkedFailed : mayHaveFailed)(report),
  );
  const chosen = suspects.length ? suspects : reports;
  const namesOf = (some: readonly LogReport[]): string[] => some.map(({ name }) => name);
  const repeats = Map.groupBy(
    chosen.filter(({ sameAs }) => sameAs),
    ({ sameAs }) => sameAs,
  );
  const others = reports.filter((report) => !chosen.includes(report));
  const notes: Selection["notes"] = [
    ...[...repeats].map(([first = "", same]): [string, string[]] => [
      "the same failures in",
      [first, ...namesOf(same)],
    ]),
    ["no result in", namesOf(others.filter(mayHaveFailed))],
    ["no step is marked as failed in", namesOf(reports.filter((report) => !mayHaveFailed(report)))],
  ];
  return { shown: chosen.filter(({ sameAs }) => !sameAs), notes: notes.filter(([, names]) => names.length) };
}

const shortName = (name: string): string => oneLine(name, NAME_CHARS);

function listed(names: readonly string[], quote: (name: string) => string): string {
  const more = names.length - MOST_LISTED_NAMES;
  return (
    names
      .slice(0, MOST_LISTED_NAMES)
      .map((name) => quote(shortName(name)))
      .join(", ") + (more > 0 ? ` and ${more} more` : "")
  );
}

function asText({ shown, notes }: Selection, hasSeveral: boolean): string {
  const sections = shown.map((report) => {
    const name = report.exitCode === undefined ? shortName(report.name) : "the command's output";
    return (hasSeveral ? `[${name}]\n` : "") + report.content + (report.gaps.length ? footer(report, name) : "");
  });
  return sections.join("\n") + notes.map(([words, names]) => `[${words} ${listed(names, String)}]\n`).join("");
}

function markdownSection({ name, exitCode, failedSteps, content, lineCount, gaps }: LogReport): string {
  const steps = failedSteps.slice(0, MOST_LISTED_NAMES).map(({ job, title, lines }) => {
    const names = [job, title].flatMap((text) => (text ? codeSpan(shortName(text)) : []));
    return `- Failed: ${[...names, `lines ${lines.join("-")}`].join(", ")}`;
  });
  return [
    `### ${codeSpan(shortName(name))}${exitCode === undefined ? "" : ` exited with ${exitCode}`}`,
    steps.join("\n"),
    content.trim() && codeBlock(content),
    gaps.length ? `Ranges in brackets are hidden lines of the log, which has ${lineCount}.` : "",
  ]
    .filter(Boolean)
    .join("\n\n");
}

function asMarkdown({ shown, notes }: Selection): string {
  const sections: string[] = [];
  const unshown: string[] = [];
  let size = 0;
  for (const report of shown) {
    const section = markdownSection(report);
    size += section.length;
    if (size > MAX_MARKDOWN_CHARS - 10_000 && sections.length) unshown.push(report.name);
    else sections.push(section);
  }
  const all: Selection["notes"] = unshown.length ? [["there is no room for", unshown], ...notes] : notes;
  const sentences = all.map(
    ([words, names]) => `${words[0].toUpperCase()}${words.slice(1)} ${listed(names, codeSpan)}.`,
  );
  return `${[...sections, ...sentences].join("\n\n")}\n`;
}

/**
 * The reports in one of the formats. A runner would act even on a mark such as `##[error]`, so those are broken up
 * too where the result may reach one.
 */
export function printReports(
  reports: readonly LogReport[],
  format: CiFormat = "text",
  reachesRunner = isInRunner(),
): string {
  const selection = select(reports);
  if (format === "markdown") return withoutCommands(asMarkdown(selection), !reachesRunner);
  const text = asText(selection, reports.length > 1);
  if (format === "json") return `${inertJson({ content: text, logs: reports })}\n`;
  if (format === "text") return withoutCommands(text, !reachesRunner);
  const folders = { workspace: process.env.GITHUB_WORKSPACE, cwd: process.cwd() };
  return withoutCommands(text) + annotations(selection.shown.filter(mayHaveFailed), folders);
}
