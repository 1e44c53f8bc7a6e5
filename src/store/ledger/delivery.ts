// What the reader of one stored output was given.
import type { LineRange } from "../../digest/types.ts";
import { UserError } from "../../system/errors.ts";
import { readLedger } from "../index.ts";
import { type JournalRecord, MOST_GAPS } from "../journal.ts";
import { openOriginal } from "../originals.ts";
import { readSent } from "../sent.ts";

export interface Delivery {
  time: number;
  /** `unchanged` is an original that was sent as it is, and stored only to compare a later run with. */
  outcome: "digested" | "unchanged" | "unrecorded";
  /** The text that was sent, with its secrets masked, for as long as it is kept. */
  digest?: string;
  /** The original's lines that were not shown in full. */
  gaps: readonly LineRange[];
  /** `gaps` says nothing about the lines after this one. */
  lastKnownLine: number;
  lineCount: number;
  maskedSecrets: number;
}

interface Recorded {
  kind: JournalRecord["kind"];
  time: number;
  lines: number;
  gaps: string | null;
  digest: string | null;
}

const QUERY = `
  SELECT kind, time, lines, gaps, digest FROM ledger
  WHERE id = ? AND kind != 'fetch' ORDER BY time = ? DESC, time DESC`;

/** The delivery of the output `id` at `time`, or else its latest. */
export async function deliveryOf(id: string, time = 0): Promise<Delivery> {
  const { maskedSecrets } = openOriginal(id);
  const row = await readLedger((db) => db.query<Recorded, [string, number]>(QUERY).get(id, time));
  if (!row) throw new UserError(`The ledger has no record of ${id}. \`tc show ${id}\` prints the original.`);
  const facts = { time: row.time, lineCount: row.lines, maskedSecrets };
  if (row.kind === "stored") return { ...facts, outcome: "unrecorded", gaps: [], lastKnownLine: 0 };
  if (row.digest === null) return { ...facts, outcome: "unchanged", gaps: [], lastKnownLine: Infinity };
  const sent = readSent(id, row.digest);
  if (sent) return { ...facts, outcome: "digested", digest: sent.text, gaps: sent.gaps, lastKnownLine: Infinity };
  // The journal has only the first gaps of a long digest.
  const gaps: LineRange[] = JSON.parse(row.gaps ?? "[]");
  return { ...facts, outcome: "digested", gaps, lastKnownLine: gaps[MOST_GAPS - 1]?.[1] ?? Infinity };
}
