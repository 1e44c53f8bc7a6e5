import { orReport, warn } from "./files.ts";
import { findProject, inspectProject, PROJECT_FOLDER } from "./trust.ts";

/** Says on standard error that the current project's files are ignored, if they are. Not for the hot path. */
export function warnIfUntrusted(): void {
  const root = findProject(".");
  const project = root && orReport(`${root}/${PROJECT_FOLDER}`, warn, () => inspectProject(root));
  if (!project || project.state === "trusted" || !project.changed.length) return;
  const why =
    project.state === "changed" ? `${project.changed.join(", ")} changed since it was trusted` : "it is not trusted";
  warn(`${root}/${PROJECT_FOLDER} is ignored: ${why}. Review it with \`tc trust --dry-run\`, then run \`tc trust\`.`);
}
