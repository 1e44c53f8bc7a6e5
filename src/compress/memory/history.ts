// What one agent was shown lately, worked out from its session's log.
import type { Fetch } from "../../shell/fetches.ts";
import { readSession } from "../../store/session-log.ts";
import { decodeHashes, encodeHashes } from "./hashes.ts";

/** Some clients drop old tool results unannounced: the most eager past 40,000 tokens, or after an hour. */
const RECENT_TOKENS = 40_000;
const RECENT_MS = 3_600_000;
const RECENT_OUTPUTS = 400;

/** Consecutive lines with one origin: a file's lines, a program's output, or the command that the agent wrote. */
export interface Passage<Hashes = Float64Array> {
  kind: "read" | "output" | "command";
  /** What a reference calls it: the file's path, or else the program's name. */
  name: string;
  /** The hash of the file's full path, and the number there of the first line. */
  file?: number;
  firstLine?: number;
  /** Whether the lines were shown in the original's own bytes. */
  isVerbatim: boolean;
  /** One hash per line. 0 stands for a line that the agent does not have. */
  exact: Hashes;
  /** The same without each line's prefix or timing, if any line has one. */
  bare?: Hashes;
  /** The lines, as indexes from and up to, that the agent got as a reference. */
  referred?: [from: number, to: number][];
}

/** Hashes of a command line and its folder. */
export interface CommandKeys {
  commandLine?: number;
  /** Of the part that printed the output: `pytest` in `sed -i … && pytest`. */
  command?: number;
  /** Of that part without the filters on its output. */
  program?: number;
}

/** The log's record of one output. */
export interface Entry<Hashes = Float64Array> extends CommandKeys {
  serial: number;
  time: number;
  /** The size of what the agent got. */
  tokens: number;
  format: string;
  passages: Passage<Hashes>[];
  /** If it referred to earlier entries, the serial of the oldest. What it referred to expires with that one. */
  basis?: number;
  /** Hashes of the whole output, and of the same without its timing. */
  exact?: number;
  untimed?: number;
  /** Hashes of the failures that were shown, and of the names of all. */
  failures?: number[];
  failureNames?: number[];
  /** Hashes of the long JSON strings that were shown: of all of each, and then of its openings. */
  values?: number[][];
  /** The stored original. */
  id?: string;
  /** If a digest hid lines, a hash of their ranges. */
  gaps?: number;
  /** Whether the agent asked for this output raw. */
  isRaw?: boolean;
}

function recoded<From, To>(entry: Entry<From>, convert: (hashes: From) => To): Entry<To> {
  const passages = entry.passages.map(({ exact, bare, ...rest }) => ({
    ...rest,
    exact: convert(exact),
    bare: bare === undefined ? undefined : convert(bare),
  }));
  return { ...entry, passages };
}

export const encodeEntry = (entry: Entry): Entry<string> => recoded(entry, encodeHashes);

function forgetLines({ exact, bare }: Passage, from: number, to: number): void {
  exact.fill(0, from, to);
  bare?.fill(0, from, to);
}

/** Lines that a later read showed otherwise are no longer what "your earlier read" means. Returns whether any were. */
function forgetOutdatedLines(older: Passage, newer: Passage): boolean {
  if (!older.firstLine || !newer.firstLine) return false;
  const offset = newer.firstLine - older.firstLine;
  const end = Math.min(newer.exact.length, older.exact.length - offset);
  let isOutdated = false;
  for (let at = Math.max(0, -offset); at < end; at++) {
    if (older.exact[at + offset] === newer.exact[at]) continue;
    forgetLines(older, at + offset, at + offset + 1);
    isOutdated = true;
  }
  return isOutdated;
}

/** What is left of an entry once the text that it referred to has expired: the lines that it showed itself. */
function withoutReferred(entry: Entry): Entry {
  for (const passage of entry.passages) for (const range of passage.referred ?? []) forgetLines(passage, ...range);
  return { ...entry, basis: undefined, untimed: undefined, failures: [], values: [] };
}

function recentOf(entries: readonly Entry<string>[]): Entry<string>[] {
  const recent: Entry<string>[] = [];
  let tokensSince = 0;
  for (const entry of entries.slice(-RECENT_OUTPUTS).reverse()) {
    if (tokensSince > RECENT_TOKENS || !(Date.now() - entry.time <= RECENT_MS)) break;
    recent.push(entry);
    tokensSince += entry.tokens;
  }
  return recent;
}

/** What may be referred to, newest first. */
export interface Known {
  /** The last run of each command, without the lines that a later read showed otherwise. */
  latest: Entry[];
  /** The entries of which `latest` lacks something, as they were shown. */
  outdated: Entry[];
}

function knownOf(recent: readonly Entry<string>[]): Known {
  const serials = new Set(recent.map(({ serial }) => serial));
  const decoded = (entry: Entry<string>): Entry => recoded(entry, decodeHashes);
  const unexpired = (entry: Entry): Entry =>
    !entry.basis || serials.has(entry.basis) ? entry : withoutReferred(entry);
  const runs = Map.groupBy(recent, ({ commandLine, serial }) => commandLine ?? serial);
  const lastRuns = Array.from(runs.values(), ([last]) => decoded(last));
  const isLastRun = (entry: Entry): boolean =>
    !entry.command || lastRuns.find(({ command }) => command === entry.command) === entry;
  // Of a chain whose command has been run again, what it read is still current.
  const onlyReads = (entry: Entry): Entry => ({
    ...entry,
    passages: entry.passages.filter(({ kind }) => kind === "read"),
    failures: [],
    values: [],
  });
  const latest = lastRuns.map((entry) => (isLastRun(entry) ? entry : onlyReads(entry)));
  const reads = latest.flatMap(({ passages }) => passages.filter(({ file }) => file));
  const outdatedReads = new Set<Passage>();
  for (const ofFile of Map.groupBy(reads, ({ file }) => file).values()) {
    for (let older = ofFile.length - 1; older > 0; older--) {
      for (const newer of ofFile.slice(0, older)) {
        if (forgetOutdatedLines(ofFile[older], newer)) outdatedReads.add(ofFile[older]);
      }
    }
  }
  const intact = lastRuns
    .filter(isLastRun)
    .filter(({ passages }) => !passages.some((passage) => outdatedReads.has(passage)));
  const intactSerials = new Set(intact.map(({ serial }) => serial));
  const outdated = recent.filter(({ serial }) => !intactSerials.has(serial)).map(decoded);
  return { latest: latest.map(unexpired), outdated: outdated.map(unexpired) };
}

export class History {
  readonly known: Known;
  /** Every entry, oldest first. */
  readonly entries: readonly Entry<string>[];
  private readonly recent: readonly Entry<string>[];
  private readonly fetches: readonly Fetch[];

  constructor(session: string) {
    const log = readSession(session) as (Entry<string> | { fetch: Fetch })[];
    this.entries = log.filter((entry) => "serial" in entry);
    this.fetches = log.flatMap((entry) => ("fetch" in entry ? entry.fetch : []));
    this.recent = recentOf(this.entries);
    this.known = knownOf(this.recent);
  }

  /** The serial of the oldest entry that these depend on. */
  basisOf(sources: readonly Entry[]): number | undefined {
    const bases = new Set(sources.map(({ basis, serial }) => basis ?? serial));
    return this.recent.findLast(({ serial }) => bases.has(serial))?.serial;
  }

  /** What the agent fetched of this program's earlier digests. */
  fetchesFrom(program: number | undefined, format: string): Fetch[] {
    // An output that came with no command is known only by its format.
    const runs = this.entries.filter((entry) => entry.program === program && (program || entry.format === format));
    const ids = new Set(runs.filter(({ gaps }) => gaps).map(({ id }) => id));
    return this.fetches.filter(({ id }) => ids.has(id));
  }
}
