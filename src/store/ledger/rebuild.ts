// The ledger holds no output, so a digest is made again from its stored original and checked against its checksum.
import { checksumOf } from "../../compress/ledger-entry.ts";
import { planFor } from "../../compress/plan.ts";
import { Digester } from "../../digest/index.ts";
import { footer } from "../../digest/render.ts";
import type { LineRange } from "../../digest/types.ts";
import { UserError } from "../../system/errors.ts";
import { readLedger } from "../index.ts";
import { type JournalRecord, MOST_GAPS } from "../journal.ts";
import { openOriginal } from "../originals.ts";

export interface Comparison {
  /** When the digest was sent. */
  time: number;
  /** The original was sent as it is, and stored only to compare a later run with. */
  wasUnchanged: boolean;
  /** With a footer. Nothing if the same options now leave the original as it is. */
  digest?: string;
  /** Whether it is what was sent, apart from masked secrets and the footer's wording. */
  isExact: boolean;
  /** The original's lines that were not shown in full. */
  gaps: LineRange[];
  lineCount: number;
  maskedSecrets: number;
}

interface Recorded {
  kind: JournalRecord["kind"];
  time: number;
  project: string;
  command: string | null;
  exitCode: number | null;
  gaps: string | null;
  recipe: string | null;
}

const QUERY = `
  SELECT kind, time, project, command, exitCode, gaps, recipe FROM ledger
  WHERE id = ? AND kind != 'fetch' ORDER BY time = ? DESC, time DESC`;

/** The ledger has only the first gaps of a long digest. */
function completed(recorded: LineRange[], rebuilt: LineRange[]): LineRange[] {
  const [, last] = recorded[MOST_GAPS - 1] ?? [0, Infinity];
  return [...recorded, ...rebuilt.filter(([first]) => first > last)];
}

export async function rebuild(id: string, time = 0): Promise<Comparison> {
  const original = openOriginal(id);
  const row = await readLedger((db) => db.query<Recorded, [string, number]>(QUERY).get(id, time));
  if (!row) throw new UserError(`The ledger has no record of ${id}. \`tc show ${id}\` prints the original.`);
  const { checksum, ...options }: Partial<JournalRecord["recipe"]> & object = JSON.parse(row.recipe ?? "{}");
  const asRun = { command: row.command ?? undefined, exitCode: row.exitCode ?? undefined, cwd: row.project };
  // Only the digester runs: looking at a page must start no plugin, and store and record nothing.
  const digester = new Digester((await planFor({ ...options, ...asRun, raw: false })).digest);
  for (const part of original.parts()) digester.write(part);
  const digest = digester.finish();
  const { body, hidesText, gaps, lineCount } = digest;
  const wasUnchanged = row.kind === "output" && !row.recipe;
  const isExact = body !== undefined && checksumOf(body) === checksum;
  return {
    time: row.time,
    wasUnchanged,
    digest: wasUnchanged ? undefined : body && `${body.trimEnd()}\n${hidesText ? footer(digest, `tc show ${id}`) : ""}`,
    isExact,
    gaps: isExact || row.kind === "stored" ? gaps : completed(JSON.parse(row.gaps ?? "[]"), gaps),
    lineCount,
    maskedSecrets: original.maskedSecrets,
  };
}
