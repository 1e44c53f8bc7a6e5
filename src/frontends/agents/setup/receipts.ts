// What `tc init` did, kept so that it can be checked and undone exactly.
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { hashOf, namesIn, readJson, statePaths } from "../../../system/files.ts";
import { replaceFile } from "./files.ts";
import type { Extras, Target } from "./selection.ts";

export interface FileRecord {
  /** The names of tc's parts in the file. */
  parts: string[];
  /** The text without tc, or nothing if there was no file. */
  before?: string;
  /** The text before any set-up, if another one had changed it by then. That one may be removed first. */
  first?: string;
  /** The hash of the text as tc left it. While that holds, removal restores `before` byte for byte. */
  after: string;
  /** The folders made for it. */
  folders: string[];
}

export interface Receipt {
  program: string;
  typedName: string;
  extras: Extras;
  files: Record<string, FileRecord>;
}

const setupFolder = (name: string): string => join(statePaths().data, "setup", name);

function receiptPath({ name, place }: Target): string {
  return join(setupFolder("receipts"), `${name}-${place.project ? hashOf(place.project) : "user"}.json`);
}

/** Settings can hold keys, so their copies are for the owner alone. */
function keep(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  replaceFile(path, text, 0o600);
}

/** Without a receipt, parts are still found and removed one by one. */
export const receiptOf = (target: Target): Receipt | undefined => readJson(receiptPath(target));

/** The receipts of the other agents and projects, which may share a file or a part with `target`. */
export function otherReceipts(target: Target): Receipt[] {
  const own = receiptPath(target);
  try {
    const paths = readdirSync(dirname(own)).map((name) => join(dirname(own), name));
    return paths.flatMap((path) => (path === own ? [] : (readJson<Receipt>(path) ?? [])));
  } catch {
    return [];
  }
}

export function saveReceipt(target: Target, receipt: Receipt | undefined): void {
  if (receipt) keep(receiptPath(target), JSON.stringify(receipt));
  else rmSync(receiptPath(target), { force: true });
}

/** Erases every backup but those of files as they were before a set-up that is still in place. */
export function eraseUnneededBackups(): void {
  const [receipts, backups] = [setupFolder("receipts"), setupFolder("backups")];
  const files = namesIn(receipts).flatMap((name) =>
    Object.entries(readJson<Receipt>(join(receipts, name))?.files ?? {}),
  );
  const needed = new Set(files.map(([file, { before = "" }]) => backupName(file, before)));
  for (const name of namesIn(backups)) if (!needed.has(name)) rmSync(join(backups, name), { force: true });
}

const backupName = (file: string, text: string): string => `${hashOf(file + text)}-${basename(file)}`;

/** Keeps a copy of a file's text, and returns where. */
export function backUp(file: string, text: string): string {
  const path = join(setupFolder("backups"), backupName(file, text));
  keep(path, text);
  return path;
}
