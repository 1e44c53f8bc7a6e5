import { existsSync, realpathSync } from "node:fs";
import { delimiter, isAbsolute, join, sep } from "node:path";
import { IS_WINDOWS } from "./windows.ts";

/** iproute2 puts its `tc` here, which is on the PATH of some shells and not of others. */
const SYSTEM_FOLDERS = ["/usr/sbin", "/sbin"];

const EXE = IS_WINDOWS ? ".exe" : "";
/** Folders that last only as long as one call of npx, or one shell under fnm. */
const PASSING_FOLDER = /[/\\_](?:npx|fnm_multishells)[/\\]/;
/** Homebrew deletes `Cellar/NAME/VERSION` on an upgrade, and points `opt/NAME` at the new one. */
const IN_CELLAR = /\/Cellar\/([^/]+)\/[^/]+(?=\/bin\/[^/]+$)/;

const isThisProgram = (path: string): boolean => existsSync(path) && realpathSync(path) === process.execPath;

const foldersOnPath = (): string[] => (process.env.PATH ?? "").split(delimiter).filter(Boolean);

/** A path of a program that stays valid when Homebrew upgrades it. */
export const outsideCellar = (path: string): string => path.replace(IN_CELLAR, "/opt/$1");

/** The path to write into an agent's settings. A link outlives an upgrade that moves the file behind it. */
export function stablePath(): string {
  const folders = foldersOnPath().filter(isAbsolute);
  const onPath = ["tokcut", "tc"].flatMap((name) => folders.map((folder) => join(folder, name + EXE)));
  const paths = [...onPath, process.execPath].map(outsideCellar);
  return paths.find((path) => !PASSING_FOLDER.test(path) && isThisProgram(path)) ?? process.execPath;
}

/** The path of an installed `tc` that is not this program. */
export function otherTc(): string | undefined {
  const folders = [...foldersOnPath(), ...SYSTEM_FOLDERS];
  return folders.map((folder) => join(folder, `tc${EXE}`)).find((path) => existsSync(path) && !isThisProgram(path));
}

/** One word of a POSIX shell's command. dialects.ts has PowerShell and cmd. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** What to type in a shell to reach this program: `tc` if there is no other, else `tokcut`, else its path. */
export function programName(): string {
  if (Bun.which("tc") && !otherTc()) return "tc";
  const isLibrary = !Bun.isStandaloneExecutable;
  return isLibrary || Bun.which("tokcut") ? "tokcut" : shellWord(stablePath().replaceAll(sep, "/"));
}
