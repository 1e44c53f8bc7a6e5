// Failures as GitHub annotations, which stand beside the line in a pull request.

import { oneLine } from "../../digest/lines.ts";
import type { Failure } from "../../digest/types.ts";
import { errorCommand } from "./inert.ts";
import type { LogReport } from "./types.ts";

/** GitHub shows no more errors of one step. */
const MOST_ANNOTATIONS = 10;
const TITLE_CHARS = 200;
const MESSAGE_CHARS = 2000;
const CLOSING_LINES = 12;
const PLACE = /^(?:file:\/\/)?(?<file>.+?\.\w+)(?::\[?|\(|", line |:line )(?<line>\d+)(?:[:,](?<col>\d+))?/;
/** Where hosted runners check a repository out. */
const HOSTED_WORKSPACE = /^(?:\/home\/runner\/work|\/Users\/runner\/work|\/__w|[A-Z]:\/a)\/[^/]+\/[^/]+\//;

/** GitHub wants a path from the repository's root. Tools print theirs from the folder in which they ran. */
function inRepository(path: string, { workspace = "", cwd }: Folders): string | undefined {
  const file = path.replaceAll("\\", "/").replace(/^\.\//, "");
  const root = `${workspace.replaceAll("\\", "/")}/`;
  const isAbsolute = /^(?:\/|[A-Z]:)/i.test(file);
  const whole = isAbsolute || !workspace || !`${cwd}/`.startsWith(root) ? file : `${cwd}/${file}`;
  const relative = workspace && whole.startsWith(root) ? whole.slice(root.length) : whole.replace(HOSTED_WORKSPACE, "");
  return isAbsolute && relative === file ? undefined : relative;
}

export interface Folders {
  /** The checkout's root. */
  workspace?: string;
  cwd: string;
}

function annotationOf({ name, message, place = "" }: Failure, folders: Folders): string {
  const { file: path, line, col } = PLACE.exec(place)?.groups ?? {};
  const file = path && inRepository(path, folders);
  const title = oneLine(name).slice(0, TITLE_CHARS);
  return errorCommand((message || name).slice(0, MESSAGE_CHARS), file ? { file, line, col, title } : { title });
}

/** Where no rule knew the failure, the digest's last lines stand for it. */
function annotationsOf({ failures, failedSteps, name, content }: LogReport, folders: Folders): string[] {
  if (failures.length) return failures.map((failure) => annotationOf(failure, folders));
  const title = oneLine(failedSteps[0]?.title ?? name).slice(0, TITLE_CHARS);
  const ending = content.trimEnd().split("\n").slice(-CLOSING_LINES).join("\n");
  return [errorCommand(ending.slice(-MESSAGE_CHARS) || "[no output]", { title })];
}

export function annotations(failed: readonly LogReport[], folders: Folders): string {
  const all = [...new Set(failed.flatMap((report) => annotationsOf(report, folders)))];
  return all.slice(0, MOST_ANNOTATIONS).join("");
}
