// Stored outputs as text, for every front end that lists or recalls them.

import { counted, oneLine } from "../digest/lines.ts";
import type { Decided, StoredOutput } from "./list.ts";
import type { Recalled, Recollection } from "./recall.ts";

const LONGEST_COMMAND = 100;

function ageOf(time: number): string {
  const minutes = Math.max(0, Math.floor((Date.now() - time) / 60_000));
  if (minutes < 60) return `${minutes}m`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / 1440)}d`;
}

function outcomeOf({ reason, format, tokensBefore, tokensAfter }: Decided): string {
  return reason ? `${reason} (${format})  ${tokensBefore} → ${tokensAfter} tokens` : "";
}

function heading(output: StoredOutput | Decided, namesProject: boolean): string {
  const { id, time, lines, exitCode, project, command } = output;
  const outcome = "reason" in output && outcomeOf(output);
  const status = exitCode === null ? "" : `exit ${exitCode}`;
  return [
    id ?? "-".padEnd(8),
    `${ageOf(time)} ago`,
    `${lines} lines`,
    status,
    outcome,
    namesProject && project,
    oneLine(command ?? "", LONGEST_COMMAND),
  ]
    .filter(Boolean)
    .join("  ");
}

function linesOf({ matches, matchingLines, missingWords }: Recalled): string {
  const more = matchingLines - matches.length;
  return (
    matches.map(({ line, text }) => `${line}\t${text}\n`).join("") +
    (more ? `[${more} more with one of the words]\n` : "") +
    (missingWords.length ? `[this output lacks: ${missingWords.join(", ")}]\n` : "")
  );
}

/** Why a search may have missed something, as sentences without an ending. */
export function shortfallsOf({ damaged, unread }: Recollection): string[] {
  return [
    damaged.length ? `Damaged, and not searched to the end: ${damaged.join(", ")}` : "",
    unread ? `${counted(unread, "more outputs")} may match but went unread; rarer words narrow the search` : "",
  ].filter(Boolean);
}

/** What to say when a search finds nothing. */
export const nothingFound = (found: Recollection): string =>
  shortfallsOf(found).length ? "No output that was searched has these words" : "No stored output has these words";

export const NOT_STORED = "Output that passed unchanged is not stored";

/** One line for each output, followed by its best lines if it was recalled. */
export function describeOutputs(outputs: readonly (StoredOutput | Decided | Recalled)[], namesProject = false): string {
  return outputs
    .map((output) => `${heading(output, namesProject)}\n${"matches" in output ? linesOf(output) : ""}`)
    .join("");
}
