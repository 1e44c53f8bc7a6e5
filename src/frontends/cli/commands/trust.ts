import { Command, Option } from "clipanion";
import { describeProject, projectAround, rootToRevoke } from "../../../config/review.ts";
import { revokeTrust, trustedRoots, trustProject } from "../../../config/trust.ts";
import { emit } from "../io.ts";

const STATES = { trusted: "is trusted", untrusted: "is not trusted", changed: "has changed since it was trusted" };

class TrustCommand extends Command {
  static override paths = [["trust"]];
  static override usage = Command.Usage({
    category: "Settings",
    description: "Let a project's settings, filters and plugins take effect",
    details:
      "A project's .tc folder does nothing until it is trusted, and again after any change to it or to a file that its plugins name. A plugin is a program that runs as you, so read it first.",
    examples: [
      ["See what would be trusted", "$0 trust --dry-run"],
      ["Trust this project as it is now", "$0 trust"],
      ["Take it back", "$0 trust --revoke"],
    ],
  });

  dryRun = Option.Boolean("--dry-run", false, { description: "Show the files and their state, and change nothing" });
  revoke = Option.Boolean("--revoke", false, { description: "Stop trusting the project" });
  list = Option.Boolean("--list", false, { description: "List the projects that were trusted" });
  folder = Option.String({ required: false });

  async execute(): Promise<void> {
    const folder = this.folder || ".";
    if (this.list) {
      for (const root of trustedRoots()) emit(`${root}\n`);
    } else if (this.revoke && !this.dryRun) {
      const root = rootToRevoke(folder);
      emit(`${root} ${revokeTrust(root) ? "is no longer trusted" : "was not trusted"}.\n`);
    } else {
      const project = projectAround(folder);
      if (!this.dryRun) trustProject(project);
      const state = this.dryRun ? STATES[project.state] : "is trusted until one of these files changes";
      emit(`${describeProject(project)}${project.root} ${state}.\n`);
    }
  }
}

export default [TrustCommand];
