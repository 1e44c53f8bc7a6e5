import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";

/** iproute2 puts its `tc` here, which is on the PATH of some shells and not of others. */
const SYSTEM_FOLDERS = ["/usr/sbin", "/sbin"];

const isThisProgram = (path: string): boolean => realpathSync(path) === process.execPath;

/** The path of an installed `tc` that is not this program. */
export function otherTc(): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(delimiter).filter(Boolean), ...SYSTEM_FOLDERS];
  return folders.map((folder) => join(folder, "tc")).find((path) => existsSync(path) && !isThisProgram(path));
}

/** One word of a shell command. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** What to type in a shell to reach this program: `tc` if there is no other, else `tokcut`, else its path. */
export function programName(): string {
  if (Bun.which("tc") && !otherTc()) return "tc";
  const isLibrary = !Bun.isStandaloneExecutable;
  return isLibrary || Bun.which("tokcut") ? "tokcut" : shellWord(process.execPath);
}
