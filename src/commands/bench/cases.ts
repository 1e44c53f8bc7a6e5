// Reads a folder of labelled cases: cases*.jsonl, and the output files that their rows name.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isTable, type Kind, mismatch, text, textList, wholeNumber } from "../../config/kinds.ts";
import { messageOf, UserError } from "../../system/errors.ts";
import { isFolder, namesIn } from "../../system/files.ts";

export interface Case {
  id: string;
  family: string;
  path: string;
  command?: string;
  exitCode?: number;
  query?: string;
  /** Strings that the reader needs from the output. */
  facts: string[];
}

const FIELDS: Record<string, Kind<unknown>> = {
  file: text,
  facts: textList,
  critical: textList,
  command: text,
  exit: wholeNumber(-255, 2 ** 32),
  query: text,
};
const FIXTURES = join("tests", "fixtures", "tools");

const isCaseList = (name: string): boolean => /^cases.*\.jsonl$/i.test(name);

/** tc's own labelled fixtures, when the current folder is in a checkout. */
export function defaultFolder(): string {
  for (let root = resolve("."); root !== dirname(root); root = dirname(root)) {
    const folder = join(root, FIXTURES);
    if (namesIn(folder).some(isCaseList)) return folder;
  }
  throw new UserError(`name a folder of cases*.jsonl. The default, ${FIXTURES}, is only in a checkout of tc.`);
}

function parseCase(line: string, folder: string): Case {
  const row = JSON.parse(line, (_, value) => value ?? undefined);
  if (!isTable(row as unknown)) throw new Error("a case must be a JSON object.");
  for (const [key, kind] of Object.entries(FIELDS)) {
    if (key in row && !kind.accepts(row[key])) throw new Error(mismatch(key, kind, row[key]));
  }
  const facts = row.critical?.length ? row.critical : row.facts;
  if (!row.file || !facts) throw new Error("a case needs a file and facts.");
  const path = resolve(folder, row.file);
  if (!existsSync(path)) throw new Error(`${path} does not exist.`);
  const [id, family] = [row.id ?? row.file, row.family ?? row.source ?? "other"].map(String);
  return {
    id,
    family,
    path,
    command: row.command || undefined,
    exitCode: row.exit,
    query: row.query || undefined,
    facts,
  };
}

export function readCases(folder: string): Case[] {
  if (!isFolder(folder)) throw new UserError(`${folder} is not a folder.`);
  const lists = namesIn(folder).filter(isCaseList);
  const cases = lists.flatMap((name) =>
    readFileSync(join(folder, name), "utf8")
      .split("\n")
      .flatMap((line, index) => {
        try {
          return line.trim() ? parseCase(line.trim(), folder) : [];
        } catch (error) {
          throw new UserError(`${join(folder, name)}, line ${index + 1}: ${messageOf(error)}`);
        }
      }),
  );
  if (!cases.length) throw new UserError(`${folder} has no cases*.jsonl with a case in it.`);
  return cases;
}

export function readOutput({ path }: Case): Uint8Array {
  const bytes = readFileSync(path);
  return path.endsWith(".gz") ? Bun.gunzipSync(bytes) : bytes;
}
