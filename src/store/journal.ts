import { join } from "node:path";
import type { LineRange } from "../digest/types.ts";
import { orNothing } from "../system/errors.ts";
import { hashOf, inWritableFolder, projectOf, writePrivate } from "../system/files.ts";
import { LONGEST_SECRET } from "./secrets/rule.ts";
import { maskSecrets } from "./secrets.ts";
import { keepSent } from "./sent.ts";

export const JOURNAL = "journal";
export const DAY_MS = 86_400_000;
const LONGEST_COMMAND = 500;
export const MOST_GAPS = 32;

export interface JournalRecord {
  /** Milliseconds since 1970. */
  time: number;
  /**
   * `output` is a decision on one output; `fetch` is a reader getting stored text back; `stored` only names an
   * original, for `list` and `recall`, when the ledger is off.
   */
  kind: "output" | "fetch" | "stored";
  via: string;
  project: string;
  /** A hash of the session. */
  session?: string;
  /** The stored original. */
  id?: string;
  command?: string;
  exitCode?: number;
  format?: string;
  reason?: string;
  model?: string;
  /** The plugin that applied. Its outcome is used, declined, too-large, error or killed. */
  plugin?: { name: string; outcome: string };
  /** `estimate`, or the tokenizer that counted. */
  counter?: string;
  bytes?: number;
  lines?: number;
  /** The three counts of a fetch are 0, 0 and what it cost, so that sums give the net saving. */
  tokensBefore: number;
  /** What the host would have shown without tc. */
  tokensHost: number;
  tokensAfter: number;
  signalKept?: number;
  signalFound?: number;
  /** The first gaps of a digest, or the range that a fetch asked for. */
  gaps?: readonly LineRange[];
  durationMs?: number;
  /** Whether a digest left text to be fetched. */
  hides?: boolean;
  /** Names the stored copy of the digest. It is empty if that could not be written. */
  digest?: string;
  /** The limit at which tc killed the program. */
  killed?: string;
}

/** A record as its writer knows it: with the folder, and the session and command in the clear. */
export interface JournalEntry extends Omit<JournalRecord, "time" | "project" | "digest"> {
  cwd?: string;
  /** The text that was sent in place of the original, already masked, or null if it cannot be kept. */
  sent?: string | null;
}

/** Days since 1970, which is cheaper to work out than a date. */
function journalName(time: number): string {
  return `${Math.floor(time / DAY_MS)}.jsonl`;
}

/** Appends one record. It never throws, since bookkeeping must not fail a command. */
export function record({ cwd, sent, ...entry }: JournalEntry): void {
  try {
    const { id, command, session, gaps = [] } = entry;
    const line: JournalRecord = {
      time: Date.now(),
      project: projectOf(cwd),
      ...entry,
      session: session && hashOf(session),
      // Masked before it is cut, since half a token no longer looks like one.
      command: command && maskSecrets(command.slice(0, LONGEST_SECRET)).slice(0, LONGEST_COMMAND),
      gaps: gaps.length ? gaps.slice(0, MOST_GAPS) : undefined,
      digest:
        id && sent !== undefined
          ? orNothing(() => sent !== null && keepSent(id, { text: sent, gaps })) || ""
          : undefined,
    };
    const text = `${JSON.stringify(line)}\n`;
    inWritableFolder((folder) => writePrivate(join(folder, JOURNAL, journalName(line.time)), text, "a"));
  } catch {
    // There is nowhere to write, which `tc doctor` reports.
  }
}
