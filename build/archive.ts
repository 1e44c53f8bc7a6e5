import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { $ } from "bun";
import { zipSync } from "fflate";
import { version } from "../package.json";
import { buildExecutable } from "./executable.ts";
import { notices } from "./notices.ts";
import { EXECUTABLE, ROOT } from "./paths.ts";
import { hostPlatform, isWindows, runtimeFor } from "./platforms.ts";

export const archiveName = (platform: string): string =>
  `tc-${version}-${platform}.${isWindows(platform) ? "zip" : "tar.gz"}`;

/** Writes one platform's archive to `folder`. This machine's holds build/out/tc, the file that the tests run. */
export async function buildArchive(platform: string, folder: string): Promise<void> {
  const contents = mkdtempSync(join(tmpdir(), "tc-archive-"));
  try {
    const program = join(contents, isWindows(platform) ? "tc.exe" : "tc");
    if (platform === hostPlatform()) copyFileSync(EXECUTABLE, program);
    else await buildExecutable(program, await runtimeFor(platform));
    copyFileSync(join(ROOT, "LICENSE"), join(contents, "LICENSE"));
    writeFileSync(join(contents, "NOTICES"), notices());

    const [archive, names] = [join(folder, archiveName(platform)), readdirSync(contents).sort()];
    if (isWindows(platform)) {
      const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(contents, name))]));
      writeFileSync(archive, zipSync(files));
    } else await $`tar -czf ${archive} -C ${contents} ${names}`;
  } finally {
    rmSync(contents, { recursive: true });
  }
}
