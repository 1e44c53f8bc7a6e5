/**
 * Remembers, as hashes, what one agent was shown in its current context, so that an output can refer to that
 * instead of saying it again. A `Memory` serves one output: `recollect` shortens its digest, and `keep` records
 * what the agent really got. In any doubt the content is sent.
 */

import type { Digest } from "../../digest/types.ts";
import { fetchedIdsOf } from "../../shell/command.ts";
import { appendToSession, noteFetch } from "../../store/session-log.ts";
import { type Entry, encodeHashes, History } from "./history.ts";
import { type Comparison, type Recollected, recollect, recollectEnds } from "./recollect.ts";
import { runRecordOf, steadyHash } from "./reruns.ts";
import { type Hasher, hasherFor, keysOf, type ViewOptions, viewOf } from "./view.ts";

/** A command that is run again within this many outputs, through another filter, is after what was hidden. */
const RERUN_WITHIN = 2;
const MOST_LOOSENESS = 2;

export interface MemoryOptions extends ViewOptions {
  session: string;
  numberedByHost?: boolean;
  raw?: boolean;
}

/** What became of an output. */
export interface Delivery {
  tokens: number;
  format: string;
  /** Whether the agent got, uncut by its host, the digest that `recollect` was given or the one that it returned. */
  isWhole: boolean;
  /** What `recollect` returned, if that was used. */
  recollected?: Recollected;
  storedAs?: string;
}

function whatWasShown({ view, exact, steady }: Comparison, isWhole: boolean): Partial<Entry> {
  const { file, firstLine, isVerbatim, hashes, gaps } = view;
  const known = { lines: encodeHashes(hashes), isVerbatim, exact, steady, run: runRecordOf(view) };
  // A read that the host cut still makes the earlier reads of those lines out of date.
  const unknown = { lines: file ? encodeHashes(new Float64Array(hashes.length)) : "" };
  return { file, firstLine, gaps, ...(isWhole ? known : unknown) };
}

export class Memory {
  private readonly history: History;
  private readonly hash: Hasher;
  private readonly fetchedIds: string[];
  private comparison?: Comparison;

  constructor(private readonly options: MemoryOptions) {
    this.history = new History(options.session);
    this.hash = hasherFor(options.session);
    this.fetchedIds = fetchedIdsOf(options.command ?? "");
  }

  /** By how many steps digests of this format are to loosen. */
  loosenessOf(format: string): number {
    return Math.min(this.history.returnsTo(format) + Number(this.rerunFormat() === format), MOST_LOOSENESS);
  }

  /** The digest with references, if any are worth making. `text` is the original, unless it is huge. */
  recollect(digest: Digest, text: string | undefined, exitCode?: number): Recollected | undefined {
    const view = viewOf(digest, text, { ...this.options, exitCode }, this.hash);
    const exact = text ? this.hash(text) : undefined;
    this.comparison = { view, exact, steady: steadyHash(view), shown: this.history.shown() };
    if (this.options.lossless || this.fetchedIds.length || this.isAskedAgain(this.comparison)) return undefined;
    return this.options.numberedByHost ? recollectEnds(this.comparison) : recollect(this.comparison, this.options);
  }

  /** Records the output. If this throws, no reference may be sent. */
  keep({ tokens, format, isWhole, recollected, storedAs }: Delivery): void {
    const { session } = this.options;
    for (const fetched of this.fetchedIds) noteFetch(session, fetched);
    const entry: Entry = {
      // Only ever compared with others, so it never reaches a digest.
      serial: Math.random(),
      time: Date.now(),
      tokens,
      format,
      ...keysOf(this.options, this.hash),
      lines: "",
      id: storedAs,
      loosens: this.rerunFormat(),
      basis: recollected && this.history.basisOf(recollected.sources),
      ...(this.comparison &&
        whatWasShown({ ...this.comparison, view: recollected?.view ?? this.comparison.view }, isWhole)),
    };
    appendToSession(session, entry);
  }

  /** Whether the agent's last answer to this was a reference, so that it now wants what that stood for. */
  private isAskedAgain({ view, exact, steady, shown }: Comparison): boolean {
    const lastRun = this.history.recent.find(({ command }) => command === view.command);
    const isSame = lastRun?.exact === exact || (steady !== undefined && lastRun?.steady === steady);
    if (lastRun?.basis !== undefined && isSame) return true;
    // Another range of the same file asks again too, unless it holds a line that is new.
    const lastRead = shown.find(({ file }) => file !== undefined && file === view.file);
    const had = new Set(lastRead?.basis === undefined ? [] : lastRead.hashes);
    return had.size > 0 && view.hashes.every((hash) => had.has(hash));
  }

  /** The format of a digest whose command has now been run again, raw or through another filter. */
  private rerunFormat(): string | undefined {
    const { command, program } = keysOf(this.options, this.hash);
    const last = this.history.recent.slice(0, RERUN_WITHIN).find((entry) => program && entry.program === program);
    return last?.gaps && (this.options.raw || last.command !== command) ? last.format : undefined;
  }
}
