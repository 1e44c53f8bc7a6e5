import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { version } from "../package.json";
import { archiveName } from "./archive.ts";
import { ROOT } from "./paths.ts";
import { PLATFORMS } from "./platforms.ts";

/** Fills in the formula, and leaves out the block of each platform that this release lacks. */
function formula(sums: Map<string, string>, homepage: string, downloads: string): string {
  return readFileSync(join(ROOT, "homebrew", "tokcut.rb"), "utf8")
    .replace(/^ {4}on_\w+ do\n.*\n.*@SHA256 (.+)@"\n {4}end\n/gm, (block, platform) =>
      sums.has(platform) ? block.replace(/@SHA256 .+@/, sums.get(platform) as string) : "",
    )
    .replace(/^ {2}on_\w+ do\n {2}end\n\n/gm, "")
    .replaceAll("@VERSION@", version)
    .replaceAll("@DOWNLOADS@", () => downloads)
    .replaceAll("@HOMEPAGE@", () => homepage);
}

/**
 * Writes SHA256SUMS, the installer and the formula for the archives in `folder`. Without a `projectUrl`, the
 * formula installs from that folder, and the installer needs --base-url.
 */
export function writeReleaseIndex(folder: string, projectUrl: string): void {
  const pathOf = (platform: string): string => join(folder, archiveName(platform));
  const present = PLATFORMS.filter((platform) => existsSync(pathOf(platform)));
  if (!present.length) throw new Error(`${folder} has no archive of version ${version}.`);
  const sums = new Map(present.map((platform) => [platform, Bun.SHA256.hash(readFileSync(pathOf(platform)), "hex")]));
  const lines = [...sums].map(([platform, sum]) => `${sum}  ${archiveName(platform)}\n`);
  writeFileSync(join(folder, "SHA256SUMS"), lines.join(""));

  const installer = readFileSync(join(ROOT, "install.sh"), "utf8");
  const addressed = installer.replace("project_url=''", () => `project_url='${projectUrl}'`);
  writeFileSync(join(folder, "install.sh"), addressed, { mode: 0o755 });

  const downloads = projectUrl ? `${projectUrl}/releases/download/v${version}` : pathToFileURL(folder).href;
  writeFileSync(join(folder, "tokcut.rb"), formula(sums, projectUrl || downloads, downloads));
}
