// Builds a release: an archive for each platform, SHA256SUMS, the installer and the Homebrew formula.
import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command, Option, runExit, UsageError } from "clipanion";
import { PROJECT_URL } from "./address.ts";
import { archiveName, buildArchive } from "./archive.ts";
import { OUT } from "./paths.ts";
import { hostPlatform, PLATFORMS } from "./platforms.ts";
import { writeReleaseIndex } from "./release-index.ts";

class ReleaseCommand extends Command {
  static override usage = Command.Usage({
    description: "Build a release",
    details: `The platforms are host, ${PLATFORMS.join(", ")}. With none, all are built.`,
  });

  out = Option.String("--out", join(OUT, "release"), { description: "The folder to write to" });
  url = Option.String("--url", PROJECT_URL, { description: "The repository that will hold the release" });
  indexOnly = Option.Boolean("--index-only", { description: "Use the archives that are already in the folder" });
  platforms = Option.Rest({ name: "platform" });

  async execute(): Promise<void> {
    const asked = this.platforms.map((name) => (name === "host" ? hostPlatform() : name));
    const unknown = asked.find((platform) => !PLATFORMS.includes(platform));
    if (unknown) throw new UsageError(`There is no platform ${unknown}. There are: host, ${PLATFORMS.join(", ")}.`);
    // The address is written into shell and Ruby source.
    if (!/^(?:https?:\/\/[\w.:/~%-]+)?$/.test(this.url))
      throw new UsageError(`${this.url} is not a plain web address.`);

    const folder = resolve(this.out);
    if (!this.indexOnly) {
      await import("./build.ts");
      mkdirSync(folder, { recursive: true });
      for (const platform of asked.length ? asked : PLATFORMS) {
        await buildArchive(platform, folder);
        console.log(join(folder, archiveName(platform)));
      }
    }
    writeReleaseIndex(folder, this.url.replace(/\/$/, ""));
  }
}

await runExit({ binaryName: "bun build/release.ts" }, ReleaseCommand);
