import { existsSync, statSync } from "node:fs";
import { orNothing, UserError } from "../../system/errors.ts";
import { projectOf } from "../../system/files.ts";
import { type Entry, rowEntry } from "./entries.ts";
import { rowsOf } from "./rows.ts";
import { isOutside, transcriptsAt, usualFolders } from "./sources.ts";

/** Both clients name the working folder within their first few rows. */
const OPENING_ROWS = 100;

function openingOf(path: string): Entry | undefined {
  const entries = rowsOf(path)
    .take(OPENING_ROWS)
    .map(({ body, value }) => value && rowEntry(body, value));
  return entries.find((entry) => entry?.cwd);
}

export function latestIn(cwd: string): string {
  const project = projectOf(cwd);
  const files = transcriptsAt(usualFolders().filter(existsSync)).map((path) => ({
    path,
    time: statSync(path).mtimeMs,
  }));
  const latest = files
    .sort((a, b) => b.time - a.time)
    .find(({ path }) => {
      const opening = orNothing(() => openingOf(path));
      return opening?.cwd && !opening.agent && !isOutside(project, opening.cwd);
    });
  if (latest) return latest.path;
  throw new UserError(
    `No conversation of ${project} is in ${usualFolders().join(", ")}. Name a transcript, or pipe one in.`,
  );
}
