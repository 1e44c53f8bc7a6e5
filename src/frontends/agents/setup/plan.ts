// Works out every change of a set-up before any is made, so that a file which is not understood stops it whole.
import { rmdirSync, rmSync, statSync } from "node:fs";
import { sep } from "node:path";
import { messageOf, UserError } from "../../../system/errors.ts";
import { hashOf } from "../../../system/files.ts";
import type { Part } from "../types.ts";
import { assertWritable, isLink, missingFolders, readText, replaceFile, targetOf } from "./files.ts";
import { addPart, removePart } from "./parts.ts";
import { backUp, type FileRecord, otherReceipts, type Receipt, receiptOf, saveReceipt } from "./receipts.ts";
import { type Extras, partsOf, type Target } from "./selection.ts";

const EXECUTABLE = 0o755;

export interface Change {
  file: string;
  /** Nothing stands for no file. */
  from?: string;
  to?: string;
  mode?: number;
  added: Part[];
  removed: Part[];
  /** Folders that tc made, to remove with the file if they are then empty. */
  folders: string[];
}

export interface Plan {
  target: Target;
  changes: Change[];
  /** Removals that would break a running session. */
  postponed?: Change[];
  /** Nothing, once the agent is no longer set up. */
  receipt?: Receipt;
}

interface FileTask {
  file: string;
  wanted: Part[];
  unwanted: Part[];
  record?: FileRecord;
  /** The records of other set-ups that have parts here too, so that the earlier text must not simply return. */
  sharers: FileRecord[];
  /** The folders around the file that tc made for any set-up, or is about to. The last to leave removes them. */
  folders: string[];
}

function planFile({ file, wanted, unwanted, record, sharers, folders }: FileTask): {
  change?: Change;
  record?: FileRecord;
} {
  const from = readText(file);
  const text = from ?? "";
  const without = (parts: Part[]): string => parts.reduce(removePart, text);
  const stripped = without([...wanted, ...unwanted]);
  const isAsLeft = record?.after === hashOf(text) && sharers.length === 0;
  // Taking a block out cannot tell whether the file had ended in a line break.
  const earlier = [record, ...sharers].flatMap((it) => [it?.first, it?.before]);
  const alike = earlier.find((it) => it?.trimEnd() === stripped.trimEnd());
  const first = record ? record.first : sharers.map((it) => it.first ?? it.before)[0];
  const before = isAsLeft ? record.before : stripped === text ? from : (alike ?? (stripped || undefined));
  const to = wanted.length ? wanted.reduce(addPart, without(unwanted)) || from : before;

  const mode = wanted.some((part) => part.kind === "file" && part.executable) ? EXECUTABLE : undefined;
  const lostMode = mode !== undefined && from !== undefined && !(statSync(file).mode & 0o100);
  const added = wanted.filter((part) => lostMode || addPart(text, part) !== text);
  const removed = unwanted.filter((part) => removePart(text, part) !== text);
  const parts = wanted.map(({ name }) => name);
  return {
    change: to !== from || lostMode ? { file, from, to, mode, added, removed, folders } : undefined,
    record: wanted.length ? { parts, before, first, after: hashOf(to ?? ""), folders } : undefined,
  };
}

function planParts(target: Target, wanted: Part[], unwanted: Part[]): Pick<Receipt, "files"> & Pick<Plan, "changes"> {
  const others = otherReceipts(target);
  const old = receiptOf(target)?.files ?? {};
  const isKeptByOther = (part: Part): boolean =>
    others.some(({ files }) => files[part.file]?.parts.includes(part.name));
  const made = [old, ...others.map(({ files }) => files)].flatMap(Object.values).flatMap(({ folders }) => folders);
  const changes: Change[] = [];
  const files: Receipt["files"] = {};
  for (const file of new Set([...wanted, ...unwanted].map((part) => part.file))) {
    const task: FileTask = {
      file,
      wanted: wanted.filter((part) => part.file === file),
      unwanted: unwanted.filter((part) => part.file === file && !isKeptByOther(part)),
      record: old[file],
      sharers: others.flatMap((other) => other.files[file] ?? []),
      folders: [...new Set([...made.filter((folder) => file.startsWith(folder + sep)), ...missingFolders(file)])],
    };
    try {
      const { change, record } = planFile(task);
      if (change) assertWritable(file);
      if (change) changes.push(change);
      if (record) files[file] = record;
    } catch (error) {
      // A broken file that tc has nothing to do with is no obstacle.
      if (!task.wanted.length && !task.record) continue;
      throw new UserError(`Cannot change ${file}: ${messageOf(error)}. Nothing was changed for ${target.name}.`);
    }
  }
  return { changes, files };
}

/** The changes that set the agent up, or bring its set-up up to date. */
export function planInstall(target: Target, given: Extras = {}): Plan {
  const chosen = Object.entries(given).filter(([, value]) => value !== undefined);
  const extras: Extras = { ...receiptOf(target)?.extras, ...Object.fromEntries(chosen) };
  const { wanted, refused } = partsOf(target, extras);
  const { changes, files } = planParts(target, wanted, refused);
  const { program, typedName } = target.place;
  return { target, changes, receipt: { program, typedName, extras, files } };
}

/** The changes that take every part out again. */
export function planUninstall(target: Target): Plan {
  const { all } = partsOf(target, receiptOf(target)?.extras ?? {});
  // In reverse, so that settings let go of a shim before it disappears.
  const changes = planParts(target, [], all).changes.reverse();
  const mustWait = ({ removed }: Change): boolean => removed.some((part) => part.kind === "file" && part.isInUse);
  return { target, changes: changes.filter((it) => !mustWait(it)), postponed: changes.filter(mustWait) };
}

function removeEmpty(folders: string[]): void {
  // The longest path is the innermost.
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    try {
      rmdirSync(folder);
    } catch {}
  }
}

/** Makes the plan's changes, and returns the backup of each file that had one. */
export function carryOut({ target, changes, receipt }: Plan): Map<string, string> {
  const backups = new Map<string, string>();
  for (const { file, from } of changes) if (from) backups.set(file, backUp(file, from));
  if (receipt) saveReceipt(target, receipt);
  for (const { file, from, to, mode } of changes) {
    if (readText(file) !== from) throw new UserError(`${file} changed while tc was working on it. Try again.`);
    if (to !== undefined) replaceFile(file, to, mode);
    else rmSync(isLink(file) ? targetOf(file) : file);
  }
  removeEmpty(changes.flatMap(({ to, folders }) => (to === undefined ? folders : [])));
  if (!receipt) saveReceipt(target, undefined);
  return backups;
}
