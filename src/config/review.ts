// What `tc trust` shows before it approves a project.
import { existsSync, realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { UserError } from "../system/errors.ts";
import { orReport, warn } from "./files.ts";
import { findProject, inspectProject, PROJECT_FOLDER, type Project } from "./trust.ts";

/** The project around a folder. Throws a `UserError` if there is none. */
export function projectAround(folder: string): Project {
  if (!existsSync(folder)) throw new UserError(`${folder} does not exist.`);
  const root = findProject(folder);
  if (!root) throw new UserError(`there is no ${PROJECT_FOLDER} folder in ${resolve(folder)} or above it.`);
  return inspectProject(root, warn);
}

/** Trust can be revoked even when the .tc folder, or the project, is gone. */
export function rootToRevoke(folder: string): string {
  return existsSync(folder) ? (findProject(folder) ?? realpathSync(folder)) : resolve(folder);
}

/** Escapes what could move the cursor or reorder text, and so hide a line from its reviewer. */
function visible(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, (control) => `\\u{${control.charCodeAt(0).toString(16)}}`);
}

/** Every file that trust covers, with the text of those that say what tc does and runs. */
export function describeProject({ root, folder, hashes, changed, state }: Project): string {
  const files = [folder.config ?? [], folder.filters, folder.plugins].flat();
  const texts = new Map(files.map(({ path, text }) => [relative(root, path), text]));
  const entries = [...new Set([...Object.keys(hashes), ...changed])].map((path) => {
    const note = !hashes[path] ? " (removed)" : state === "changed" && changed.includes(path) ? " (changed)" : "";
    const lines = (texts.get(path) ?? "").split(/\r?\n/).filter((line) => line.trim());
    return [path + note, ...lines.map((line) => `    ${line}`)].join("\n");
  });
  return visible(entries.map((entry) => `${entry}\n`).join(""));
}

/** Says on standard error that the current project's files are ignored, if they are. Not for the hot path. */
export function warnIfUntrusted(): void {
  const root = findProject(".");
  const project = root ? orReport(`${root}/${PROJECT_FOLDER}`, warn, () => inspectProject(root)) : undefined;
  if (!project?.changed.length) return;
  const why =
    project.state === "changed" ? `${project.changed.join(", ")} changed since it was trusted` : "it is not trusted";
  warn(
    visible(
      `${root}/${PROJECT_FOLDER} is ignored: ${why}. Review it with \`tc trust --dry-run\`, then run \`tc trust\`.`,
    ),
  );
}
