import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { version } from "../package.json";
import { archiveName } from "./archive.ts";
import { ROOT } from "./paths.ts";
import { PLATFORMS } from "./platforms.ts";

/** Fills in the formula, and leaves out the block of each platform that this release lacks. */
function formula(sums: Map<string, string>, homepage: string, downloads: string): string {
  const template = readFileSync(join(ROOT, "homebrew", "tokcut.rb"), "utf8");
  // Homebrew reads the version from a GitHub release's address, and its audit then rejects the line. From any other
  // address it would read the 64 of x64.
  return (downloads.startsWith("https://github.com/") ? template.replace(/^ {2}version .*\n/m, "") : template)
    .replace(/^ {4}on_\w+ do\n.*\n.*@SHA256 (.+)@"\n {4}end\n/gm, (block, platform) =>
      sums.has(platform) ? block.replace(/@SHA256 .+@/, sums.get(platform) as string) : "",
    )
    .replace(/^ {2}on_\w+ do\n {2}end\n\n/gm, "")
    .replaceAll("@VERSION@", version)
    .replaceAll("@DOWNLOADS@", () => downloads)
    .replaceAll("@HOMEPAGE@", () => homepage);
}

/**
 * Writes SHA256SUMS, the installers and the formula for the archives in `folder`. Without a `projectUrl`, the
 * formula installs from that folder, and an installer must be told the folder.
 */
export function writeReleaseIndex(folder: string, projectUrl: string): void {
  const pathOf = (platform: string): string => join(folder, archiveName(platform));
  const present = PLATFORMS.filter((platform) => existsSync(pathOf(platform)));
  if (!present.length) throw new Error(`${folder} has no archive of version ${version}.`);
  const sums = new Map(present.map((platform) => [platform, Bun.SHA256.hash(readFileSync(pathOf(platform)), "hex")]));
  const lines = [...sums].map(([platform, sum]) => `${sum}  ${archiveName(platform)}\n`);
  writeFileSync(join(folder, "SHA256SUMS"), lines.join(""));

  for (const name of ["install.sh", "install.ps1"]) {
    const addressed = readFileSync(join(ROOT, name), "utf8").replace(
      /(?<=project_url=|projectUrl = )''/,
      `'${projectUrl}'`,
    );
    writeFileSync(join(folder, name), addressed, { mode: 0o755 });
  }

  const downloads = projectUrl ? `${projectUrl}/releases/download/v${version}` : pathToFileURL(folder).href;
  writeFileSync(join(folder, "tokcut.rb"), formula(sums, projectUrl || downloads, downloads));
}
