// The only code that writes to an agent's files.
import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { UserError } from "../../../system/errors.ts";

/** The file's text, byte order mark included, or nothing if there is no file. */
export function readText(path: string): string | undefined {
  if (!existsSync(path)) return undefined;
  const bytes = readFileSync(path);
  const text = bytes.toString();
  if (!bytes.equals(Buffer.from(text))) throw new UserError("it is not UTF-8 text");
  return text;
}

export const isLink = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;

/** Where a symbolic link leads, even if nothing is there yet. */
export function targetOf(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return isLink(path) ? resolve(realpathSync(dirname(path)), readlinkSync(path)) : path;
}

/** The folders that writing `path` would create, the innermost first. */
export function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** Throws unless `replaceFile` will be allowed. A file that was made read-only is left so. */
export function assertWritable(path: string): void {
  const target = targetOf(path);
  if (existsSync(target)) accessSync(target, constants.W_OK);
  const folder = dirname(missingFolders(target).at(-1) ?? target);
  if (!statSync(folder).isDirectory()) throw new UserError(`${folder} is not a folder`);
  accessSync(folder, constants.W_OK);
}

/** Replaces the file in one step, through any link, and keeps its owner and, unless one is given, its mode. */
export function replaceFile(path: string, text: string, mode?: number): void {
  const target = targetOf(path);
  const old = statSync(target, { throwIfNoEntry: false });
  const temporary = `${target}.tc-${process.pid}`;
  const finalMode = mode ?? old?.mode;
  mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(temporary, text, { mode: finalMode, flag: "wx" });
    if (finalMode !== undefined) chmodSync(temporary, finalMode);
    if (old && process.getuid?.() === 0) chownSync(temporary, old.uid, old.gid);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}
