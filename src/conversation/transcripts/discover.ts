// Streams transcripts through a `Replay` and a `Bill`.
import { existsSync, statSync } from "node:fs";
import { shareOf } from "../../store/ledger/tally.ts";
import { forgetSession, scratchSession } from "../../store/session-log.ts";
import { projectOf } from "../../system/files.ts";
import { parsed } from "../body.ts";
import { Bill, Context, WEIGHTS } from "./bill.ts";
import { type Entry, rowEntry } from "./entries.ts";
import { type CommandTotal, type Place, Replay } from "./replay.ts";
import { type Row, rowsOf } from "./rows.ts";
import { isOutside, transcriptsAt, usualFolders } from "./sources.ts";
import { type ResultText, Thread } from "./thread.ts";

export interface DiscoverOptions {
  /** Transcripts, or folders of them. The default is the clients' own folders. */
  paths?: readonly string[];
  /** Leave out what happened before this time, in milliseconds. */
  since?: number;
  /** Only sessions that were started in the project of this folder. */
  cwd?: string;
}

export interface Discovery {
  searched: readonly string[];
  transcripts: { claude: number; codex: number };
  skipped: {
    /** Rows that are not JSON objects, and rows of kinds that hold no message or usage. */
    badRows: number;
    otherRows: number;
    /** Files that cannot be read or are not transcripts, and those of another time or project. */
    badFiles: number;
    outOfScope: number;
  };
  /** Estimated tokens of tool results, as the model received them. */
  toolOutput: Replay["totals"] & { share: number | null };
  /** Tokens in the usage records. Here a saved token counts once for each request that would have lacked it. */
  billed: Bill["totals"] & { total: number; share: number | null };
  /** The same, with each kind of token weighed by its price. */
  weighted: Bill["weighted"] & { share: number | null; weights: typeof WEIGHTS };
  withoutTc: CommandTotal[];
  /** Commands that no format knows, and of which much would still reach the model. */
  deserveFilter: CommandTotal[];
}

/** Below this many tokens left in all, a filter would not repay writing it. */
const WORTH_A_FILTER = 1000;

const leftOf = ({ received, saved }: CommandTotal): number => received - saved;

interface Agent {
  thread: Thread;
  context: Context;
  /** Its context memory, which lasts as long as its transcript is read. */
  session: string;
}

class Survey {
  readonly transcripts = { claude: 0, codex: 0 };
  readonly skipped = { badRows: 0, otherRows: 0, badFiles: 0, outOfScope: 0 };
  readonly bill = new Bill();
  readonly replay = new Replay();
  /** What was saved on each result, by a hash of its ids. A forked session repeats them, and still carries them. */
  private readonly savings = new Map<number | bigint, number>();

  constructor(
    private readonly since: number,
    private readonly project?: string,
  ) {}

  async read(path: string): Promise<void> {
    const agents = new Map<string | undefined, Agent>();
    try {
      await this.readRows(path, agents);
    } finally {
      for (const { session } of agents.values()) forgetSession(session);
    }
  }

  private async readRows(path: string, agents: Map<string | undefined, Agent>): Promise<void> {
    let [source, isPlaced, isInTime] = [undefined as Entry["source"] | undefined, false, false];
    const rows = { badRows: 0, otherRows: 0 };
    for (const row of rowsOf(path)) {
      const entry = row.value && rowEntry(row.body, row.value);
      if (!entry) {
        rows[row.value ? "otherRows" : "badRows"]++;
        continue;
      }
      source ??= entry.source;
      if (!isPlaced && entry.cwd && this.project && isOutside(this.project, entry.cwd)) break;
      isPlaced ||= entry.cwd !== undefined;
      const agent = agents.getOrInsertComputed(entry.agent, (name) => ({
        thread: new Thread(),
        context: new Context(this.bill),
        session: scratchSession(name ?? ""),
      }));
      const replies = agent.thread.replies;
      const results = agent.thread.take(row.body, entry);
      if (Date.parse(entry.time ?? "") < this.since) continue;
      isInTime = true;
      if (entry.compacts) {
        agent.context.compact();
        forgetSession(agent.session);
      }
      if (agent.thread.replies > replies) agent.context.reply(entry.id);
      if (entry.usage) agent.context.charge(entry.usage, entry.source === "claude");
      agent.context.save(await this.savedOn(results, row, entry, { transcript: path, session: agent.session }));
    }
    if (!source || !isInTime) return void this.skipped[source ? "outOfScope" : "badFiles"]++;
    this.transcripts[source as "claude" | "codex"]++;
    this.skipped.badRows += rows.badRows;
    this.skipped.otherRows += rows.otherRows;
  }

  private async savedOn(results: ResultText[], { bytes }: Row, { id }: Entry, place: Place): Promise<number> {
    if (!results.length) return 0;
    const key = Bun.hash(`${id} ${results[0].callId}`);
    let saved = this.savings.get(key);
    if (saved !== undefined) return saved;
    saved = 0;
    for (const result of results) {
      const text = parsed(bytes.toString("utf8", result.start, result.end));
      if (typeof text === "string") saved += await this.replay.add(text, result, place);
    }
    this.replay.totals.results += new Set(results.map(({ callId }) => callId)).size;
    this.savings.set(key, saved);
    return saved;
  }
}

export async function discoverIn({ paths, since = 0, cwd }: DiscoverOptions): Promise<Discovery> {
  const searched = paths?.length ? paths : usualFolders();
  const survey = new Survey(since, cwd && projectOf(cwd));
  const { transcripts, skipped, bill, replay } = survey;
  for (const path of transcriptsAt(paths?.length ? paths : searched.filter(existsSync))) {
    try {
      if (statSync(path).mtimeMs < since) skipped.outOfScope++;
      else await survey.read(path);
    } catch (error) {
      if (!(error as NodeJS.ErrnoException).syscall) throw error;
      skipped.badFiles++;
    }
  }
  const { uncached, cacheWrite, cacheRead, output, saved } = bill.totals;
  const total = uncached + cacheWrite + cacheRead + output;
  const weighted = { billed: Math.round(bill.weighted.billed), saved: Math.round(bill.weighted.saved) };
  const unknown = [...replay.unknown.values()].filter((command) => leftOf(command) >= WORTH_A_FILTER);
  return {
    searched,
    transcripts,
    skipped,
    toolOutput: { ...replay.totals, share: shareOf(replay.totals.saved, replay.totals.received) },
    billed: { ...bill.totals, total, share: shareOf(saved, total) },
    weighted: { ...weighted, share: shareOf(weighted.saved, weighted.billed), weights: WEIGHTS },
    withoutTc: [...replay.missed.values()].sort((a, b) => b.saved - a.saved),
    deserveFilter: unknown.sort((a, b) => leftOf(b) - leftOf(a)),
  };
}
