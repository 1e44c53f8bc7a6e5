// What one agent was shown lately, worked out from its session's log.
import { readSession } from "../../store/session-log.ts";

/** Some clients drop old tool results unannounced: the most eager past 40,000 tokens, or after an hour. */
const RECENT_TOKENS = 40_000;
const RECENT_MS = 3_600_000;
const RECENT_OUTPUTS = 400;

/** The log's record of one output. Apart from its format's name, it holds only numbers and hashes. */
export interface Entry {
  serial: number;
  time: number;
  /** What the agent got. */
  tokens: number;
  format: string;
  command?: number;
  /** The command without what filters its output. */
  program?: number;
  /** The file that was read, and the number there of the first line. */
  file?: number;
  firstLine?: number;
  /** The hashes of the lines that the agent now has, as base64. 0 stands for a line that it does not have. */
  lines: string;
  /** Whether those lines were shown in the original's own bytes. */
  isVerbatim?: boolean;
  /** If it referred to earlier entries, the oldest that it rests on. It expires with that one. */
  basis?: number;
  /** The whole output, and the same without its times. */
  exact?: number;
  steady?: number;
  run?: RunRecord;
  /** The stored original. */
  id?: string;
  /** If a digest hid lines, a hash of their ranges. */
  gaps?: number;
  /** A format in which the agent has just gone back for something hidden. */
  loosens?: string;
}

export interface RunRecord {
  /** The hashes of the failures that were shown in full. */
  failures: number[];
  failureCount: number;
  /** How many tests the summary says ran. */
  ran?: number;
}

/** The log's record of `tc show`. */
interface Fetch {
  fetched: string;
}

export interface Shown extends Entry {
  hashes: Float64Array;
}

export const encodeHashes = (hashes: Float64Array): string => Buffer.from(hashes.buffer).toString("base64");

const decoded = (entry: Entry): Shown => ({
  ...entry,
  hashes: new Float64Array(Uint8Array.fromBase64(entry.lines).buffer),
});

/** Lines that a later read showed otherwise are no longer what "your earlier read" means. */
function dropOutdatedLines(older: Shown, newer: Shown): void {
  if (!older.file || older.file !== newer.file) return;
  if (!older.firstLine || !newer.firstLine) return;
  const offset = newer.firstLine - older.firstLine;
  const end = Math.min(newer.hashes.length, older.hashes.length - offset);
  for (let at = Math.max(0, -offset); at < end; at++) {
    if (older.hashes[at + offset] !== newer.hashes[at]) older.hashes[at + offset] = 0;
  }
}

function recentOf(entries: readonly Entry[]): Entry[] {
  const recent: Entry[] = [];
  let since = 0;
  for (const entry of entries.slice(-RECENT_OUTPUTS).reverse()) {
    if (since > RECENT_TOKENS || !(Date.now() - entry.time <= RECENT_MS)) break;
    recent.push(entry);
    since += entry.tokens;
  }
  return recent;
}

export class History {
  /** The entries that are recent, newest first. */
  readonly recent: readonly Entry[];
  private readonly entries: Entry[];
  private readonly fetches: Fetch[];

  constructor(session: string) {
    const log = readSession(session) as (Entry | Fetch)[];
    this.entries = log.filter((entry) => "serial" in entry);
    this.fetches = log.filter((entry) => "fetched" in entry);
    this.recent = recentOf(this.entries);
  }

  /** What may be referred to, newest first. Of one command, only the last run counts. */
  shown(): Shown[] {
    const serials = new Set(this.recent.map(({ serial }) => serial));
    const isLastRun = (entry: Entry): boolean =>
      !entry.command || this.recent.find(({ command }) => command === entry.command) === entry;
    const all = this.recent.filter(isLastRun).map(decoded);
    for (let older = all.length - 1; older > 0; older--) {
      for (let newer = 0; newer < older; newer++) dropOutdatedLines(all[older], all[newer]);
    }
    return all.filter(({ basis }) => basis === undefined || serials.has(basis));
  }

  /** The oldest entry that these rest on. */
  basisOf(sources: readonly Entry[]): number | undefined {
    const bases = new Set(sources.map(({ basis, serial }) => basis ?? serial));
    return this.recent.findLast(({ serial }) => bases.has(serial))?.serial;
  }

  /** How often the agent went back for something that a digest of this format hid. */
  returnsTo(format: string): number {
    const fetched = new Set(this.fetches.map((fetch) => fetch.fetched));
    const wasFetched = (entry: Entry): boolean =>
      entry.format === format && Boolean(entry.gaps) && fetched.delete(entry.id ?? "");
    return this.entries.filter((entry) => entry.loosens === format || wasFetched(entry)).length;
  }
}
