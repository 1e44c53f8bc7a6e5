// The notes that name the findings for which a shown one stands, with what differs between them.
import type { Group } from "../fold/folding.ts";
import type { FoldedPart } from "../fold/index.ts";
import { FEW_WARNINGS } from "../fold/warnings.ts";
import type { Finding } from "../mark/finding.ts";
import type { Note } from "../unit.ts";
import { listFindings, quotable } from "./names.ts";

const MOST_QUOTES = 30;
const LONGEST_QUOTE = 160;
const MOST_VALUES = 3;
const LONGEST_VALUE = 60;
const QUOTE_GUTTER = /^[\s%>✖×]*\d+\s*[|│┃]?\s*/;

/** The words that the shown finding lacks, from the first line that has any. Words of two lines would read as one phrase. */
function valuesOf({ cause }: Finding, shown: ReadonlySet<string>): string {
  const byLine = cause.split("\n").map((line) => line.split(" ").filter((word) => !shown.has(word)));
  return (byLine.find((words) => words.length) ?? [])
    .slice(0, MOST_VALUES)
    .map((word) => (word.length > LONGEST_VALUE ? `${word.slice(0, LONGEST_VALUE).toWellFormed()}…` : word))
    .join(" ");
}

function similarValues({ shown, others, chars }: Group): string {
  const known = new Set(shown.cause.split(/\s+/));
  const values = [...new Set(others.map((finding) => valuesOf(finding, known)))].filter(Boolean);
  let room = Math.min(chars, 400);
  const listed = values.filter((text) => {
    room -= text.length + 2;
    return room >= 0;
  });
  return listed.length ? `, with ${listed.join("; ")}${listed.length < values.length ? "; …" : ""}` : "";
}

/** Errors with one message are about different code, so each place keeps its own line of source. */
function quotedPlaces({ texts, findings }: FoldedPart, { shown, others, relation }: Group): string[] | undefined {
  const codeOf = ({ quote }: Finding): string | undefined =>
    quote === undefined ? undefined : texts[quote].replace(QUOTE_GUTTER, "").trim();
  const isToBeFixed = shown.severity === "failure" || findings.length <= FEW_WARNINGS;
  const isCompilers = relation === "same" && isToBeFixed && !shown.name && !shown.frameCount;
  if (!isCompilers || others.length > MOST_QUOTES || !others.every((other) => other.place && codeOf(other)))
    return undefined;
  if (others.every((other) => codeOf(other) === codeOf(shown))) return undefined;
  let file = "";
  return others.map((other) => {
    const whole = quotable(other.place ?? "");
    const [, path = "", line] = /^(.*?):(\d+(?::\d+)?)$/.exec(whole) ?? [];
    const place = line && path === file ? `line ${line}` : whole;
    file = path;
    return `same at ${place}: ${codeOf(other)?.slice(0, LONGEST_QUOTE).toWellFormed()}`;
  });
}

function wordsOf(folded: FoldedPart, group: Group): string[] {
  const { shown, others, relation, chars } = group;
  const { numbers, isComplete } = folded.part.lines;
  if (relation === "more") {
    const named = others.map((finding) => ({
      ...finding,
      name: finding.name ?? (finding.place ? undefined : finding.headline.slice(0, 80)),
      place: finding.name ? undefined : finding.place,
    }));
    return [`${others.length} more failures: ${listFindings(folded.texts, named, chars)}`];
  }
  const quotes = quotedPlaces(folded, group);
  if (quotes) return quotes;
  const title = relation === "same" && shown.name && shown.severity === "failure" ? "same failure" : relation;
  // The places of one cause are all where it was thrown.
  const isUnnamedCause = relation === "same cause" && !others.some(({ name }) => name);
  const names = isUnnamedCause ? "" : listFindings(folded.texts, others, chars, shown);
  if (names) return [`${title}: ${names}`];
  // A sample has every failure, but only some of each warning.
  const count = `${isComplete || shown.severity === "failure" ? "" : "at least "}${others.length} more`;
  const values = relation === "similar" ? similarValues(group) : "";
  return others.length > 1 || values || relation !== "same"
    ? [`${title}: ${count}${values}, last at line ${numbers[others[others.length - 1].head]}`]
    : [];
}

export function withNotes(folded: FoldedPart): FoldedPart {
  const notes = folded.groups.flatMap((group): Note[] => {
    const { head, first, last } = group.shown;
    return wordsOf(folded, group).map((text) => ({ text, first, last, unit: head }));
  });
  return { ...folded, notes: [...folded.notes, ...notes] };
}
