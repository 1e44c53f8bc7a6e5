import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import type { Runtime } from "./executable.ts";
import { OUT } from "./paths.ts";

export const PLATFORMS = [
  "linux-x64",
  "linux-arm64",
  "linux-x64-musl",
  "linux-arm64-musl",
  "darwin-x64",
  "darwin-arm64",
  "windows-x64",
];

export function hostPlatform(): string {
  const { header } = process.report.getReport() as { header: { glibcVersionRuntime?: string } };
  const libc = process.platform === "linux" && !header.glibcVersionRuntime ? "-musl" : "";
  return `${process.platform.replace("win32", "windows")}-${process.arch}${libc}`;
}

export const isWindows = (platform: string): boolean => platform.startsWith("windows");

export const hostRuntime = (): Runtime => ({
  target: `bun-${hostPlatform()}` as Runtime["target"],
  executablePath: process.execPath,
});

/** Gets the running version of Bun for another platform from npm, once. */
export async function runtimeFor(platform: string): Promise<Runtime> {
  const name = `@oven/bun-${platform.replace("arm64", "aarch64")}`;
  const folder = join(OUT, "runtimes", `${platform}-${Bun.version}`);
  const executablePath = join(folder, "node_modules", name, "bin", isWindows(platform) ? "bun.exe" : "bun");
  if (!existsSync(executablePath)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies: { [name]: Bun.version } }));
    await $`${process.execPath} install --silent --no-save ${["--os=*", "--cpu=*"]}`.cwd(folder);
  }
  return { target: `bun-${platform}` as Runtime["target"], executablePath };
}
