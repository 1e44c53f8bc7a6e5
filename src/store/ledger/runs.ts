// The accounting: which records are savings, and which are the price of an earlier digest.
import type { Database } from "bun:sqlite";
import { projectOf } from "../../system/files.ts";
import { readLedger } from "../index.ts";

/** The same command with the same output this soon after a digest is taken for a second look at it. */
const RERUN_WITHIN_MS = 5 * 60_000;
/** The tool call that asks for a fetch-back or a rerun. */
const CALL_TOKENS = 25;
/** These front ends cannot see where their host cuts an output, so the ledger assumes a usual limit. */
const HOST_UNKNOWN = "via IN ('run', 'pipe', 'mcp', 'show')";
export const USUAL_HOST_TOKENS = 10_000;
const RAW_SWITCH = /\bTC_RAW=\S+\s+/;

export interface Scope {
  /** Today and the days before it, by local time. Defaults to all that are kept. */
  days?: number;
  /** Only the project that holds this folder. */
  cwd?: string;
}

/** One output, and all that came of it. */
export interface Run {
  time: number;
  project: string;
  /** The front end or agent. */
  via: string;
  session: string | null;
  command: string | null;
  exitCode: number | null;
  format: string;
  /** The model that read it, where a hook or a setting names one. */
  model: string | null;
  /** Why it was digested or not. `fetch` stands for a fetch-back whose output is outside the scope. */
  reason: string;
  id: string | null;
  hides: boolean;
  /** Tokens in the whole output. */
  original: number;
  /** What the host would have shown without tc. For a rerun that is nothing, since there would have been none. */
  baseline: number;
  /** Whether `baseline` is only the usual limit of a host, since its front end cannot see the real one. */
  isCapped: boolean;
  /** What it showed, markers and footer included. A rerun's tokens are charged to the digest that caused it. */
  sent: number;
  fetches: number;
  fetchTokens: number;
  reruns: number;
  rerunTokens: number;
  isRerun: boolean;
  /** Below 0 for a loss. */
  saved: number;
  signalKept: number;
  signalFound: number;
  durationMs: number | null;
}

interface LedgerRow extends Omit<Run, "hides" | "isCapped"> {
  kind: string;
  hides: 1 | null;
  tokensHost: number;
  bytes: number;
  lines: number;
}

const shown = (tokens: string): string => `iif(${HOST_UNKNOWN}, min(${tokens}, ${USUAL_HOST_TOKENS}), ${tokens})`;

const QUERY = `
  SELECT time, kind, project, via, session, command, exitCode, coalesce(format, 'unknown') AS format,
    coalesce(reason, kind) AS reason, id, model, hides, tokensHost, bytes, lines, durationMs,
    tokensBefore AS original, ${shown("tokensHost")} AS baseline, ${shown("tokensAfter")} AS sent,
    coalesce(signalKept, 0) AS signalKept, coalesce(signalFound, 0) AS signalFound
  FROM ledger WHERE time >= ? AND kind IN ('output', 'fetch') ORDER BY time`;

/** A fetch-back of an output from before the period is still that command's, agent's and project's. */
const EARLIER = `
  SELECT project, via, command, exitCode, coalesce(format, 'unknown') AS format, model FROM ledger
  WHERE id = ? AND kind != 'fetch' ORDER BY time DESC LIMIT 1`;

/** The local midnight that is `days` before the last one. */
export function midnight(days: number, from = Date.now()): number {
  const date = new Date(from);
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() - days).getTime();
}

/** Spelled out, since objects of one fixed shape are several times quicker to make and to read. */
function runOf(row: LedgerRow): Run {
  return {
    time: row.time,
    project: row.project,
    via: row.via,
    session: row.session,
    command: row.command,
    exitCode: row.exitCode,
    format: row.format,
    model: row.model,
    reason: row.reason,
    id: row.id,
    hides: row.hides === 1,
    original: row.original,
    baseline: row.baseline,
    isCapped: row.baseline < row.tokensHost,
    sent: row.sent,
    fetches: 0,
    fetchTokens: 0,
    reruns: 0,
    rerunTokens: 0,
    isRerun: false,
    saved: 0,
    signalKept: row.signalKept,
    signalFound: row.signalFound,
    durationMs: row.durationMs,
  };
}

/** Sizes stand in for content, so that a test run whose times differ still counts as the same output. */
function isSameOutput(earlier: LedgerRow, later: LedgerRow): boolean {
  return earlier.bytes === later.bytes && earlier.lines === later.lines && earlier.exitCode === later.exitCode;
}

function account(db: Database, since: number): Run[] {
  const runs: Run[] = [];
  const byId = new Map<string | null, Run>();
  /** By session and command: the last run if it hid text, and the run that answers for it. */
  const digests = new Map<string, { row: LedgerRow; run: Run }>();

  function add(run: Run): Run {
    runs.push(run);
    if (run.id) byId.set(run.id, run);
    return run;
  }

  for (const row of db.query<LedgerRow, [number]>(QUERY).iterate(since)) {
    if (row.kind === "fetch") {
      const run =
        byId.get(row.id) ??
        add({ ...runOf(row), ...db.query<Partial<Run>, [string | null]>(EARLIER).get(row.id), sent: 0 });
      run.fetches++;
      run.fetchTokens += row.sent + CALL_TOKENS;
      continue;
    }
    const key = row.session && row.command && `${row.session} ${row.command.replace(RAW_SWITCH, "")}`;
    const last = key ? digests.get(key) : undefined;
    const isRerun = last !== undefined && row.time - last.row.time <= RERUN_WITHIN_MS && isSameOutput(last.row, row);
    if (isRerun) {
      last.run.reruns++;
      last.run.rerunTokens += row.sent + CALL_TOKENS;
      runs.push({ ...runOf(row), isRerun, hides: false, baseline: 0, isCapped: false, sent: 0 });
      if (row.id) byId.set(row.id, last.run);
    }
    const run = isRerun ? last.run : add(runOf(row));
    if (key && row.hides) digests.set(key, { row, run });
    else if (key) digests.delete(key);
  }
  for (const run of runs) run.saved = run.baseline - run.sent - run.fetchTokens - run.rerunTokens;
  return runs;
}

export async function runsIn({ days, cwd }: Scope): Promise<Run[]> {
  const runs = await readLedger((db) => account(db, days ? midnight(days - 1) || 0 : 0));
  // Filtered last, since a fetch-back may come from another folder than its output.
  const project = cwd && projectOf(cwd);
  return project ? runs.filter((run) => run.project === project) : runs;
}
