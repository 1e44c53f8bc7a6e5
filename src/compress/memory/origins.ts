// Names where the agent saw something, in words that let it find the place.
import type { Entry, Passage } from "./history.ts";
import type { View } from "./view.ts";

/** A passage that the agent has, and the output that showed it. The command at hand belongs to no entry yet. */
export interface Source {
  passage: Passage;
  entry?: Entry;
  /** Whether the agent has since seen a newer state of that file or output. */
  isOutdated?: boolean;
}

export const isRerunOf = (view: View, entry?: Entry): boolean =>
  view.command !== undefined && view.command === entry?.command;

/** Hooks do not pass on short outputs, so a run as part of another chain may not have been the last. */
export const runName = (view: View, entry: Entry): string =>
  view.commandLine === entry.commandLine ? "the last run" : "the earlier run";

/** As much of the path's end as tells it from the other files that the agent has read. */
export function shortPath({ name, file }: Passage, others: readonly Passage[]): string {
  const rivals = others
    .filter((other) => other.file && other.file !== file)
    .map((other) => `/${other.name.replaceAll("\\", "/")}`);
  const steps = name.split(/[/\\]/);
  for (let first = steps.length - 1; first > 0; first--) {
    const ending = steps.slice(first).join("/");
    if (!rivals.some((rival) => rival.endsWith(`/${ending}`))) return ending;
  }
  return name;
}

export function originName(view: View, { passage, entry, isOutdated }: Source, others: readonly Passage[]): string {
  const { file, kind, name } = passage;
  if (file) return `${isOutdated ? "an older" : "your earlier"} read of ${shortPath(passage, others)}`;
  if (kind === "command") return entry ? `your earlier ${name} command` : "your command";
  if (entry && isRerunOf(view, entry)) return isOutdated ? "an older run" : runName(view, entry);
  return name ? `an earlier output of ${name}` : "an earlier output";
}
