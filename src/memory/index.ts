/**
 * Remembers, as hashes, what one agent was shown in its current context, so that an output can refer to that
 * instead of saying it again. A `Memory` serves one output: `recollect` shortens its digest, and `keep` records
 * what the agent really got. In any doubt the content is sent.
 */
import { fetchedIdsOf } from "../digest/index.ts";
import type { Digest } from "../digest/types.ts";
import { appendToSession, noteFetch } from "../store/index.ts";
import { type Entry, encodeHashes, History } from "./history.ts";
import { type Comparison, type Recollected, recollect, recollectEnds } from "./recollect.ts";
import { blocksOf, runRecordOf, steadyHash } from "./reruns.ts";
import { type Hasher, hasherFor, keysOf, type ViewOptions, viewOf } from "./view.ts";

export type { Recollected } from "./recollect.ts";

/** "Right after" spans a few outputs, since an agent makes several calls at once. */
const RIGHT_AFTER = 8;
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
    this.comparison = { view, blocks: blocksOf(view), exact, steady: steadyHash(view), shown: this.history.shown() };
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
      ...(this.comparison && this.whatWasShown(this.comparison, isWhole)),
    };
    appendToSession(session, entry);
  }

  private whatWasShown({ view, blocks, exact, steady }: Comparison, isWhole: boolean): Partial<Entry> {
    const { file, firstLine, isVerbatim, hashes, digest } = view;
    const known = { lines: encodeHashes(hashes), isVerbatim, exact, steady, run: runRecordOf(view, blocks) };
    const unknown = { lines: file ? encodeHashes(new Float64Array(hashes.length)) : "" };
    return { file, firstLine, hides: digest.hidesText, ...(isWhole ? known : unknown) };
  }

  /** Whether the agent has just been given a reference, and wants what it stood for. */
  private isAskedAgain({ view, exact, steady, shown }: Comparison): boolean {
    const { recent } = this.history;
    const answers = (entry: Entry): boolean =>
      view.file
        ? entry.file === view.file
        : entry.command === view.command && (view.command !== undefined || entry.exact === exact);
    const last = recent.slice(0, RIGHT_AFTER).find(answers);
    if (last?.basis === undefined) return false;
    if (last.exact === exact || (steady !== undefined && last.steady === steady)) return true;
    // Another range of the same file asks again unless it holds a line that is new.
    const had = new Set(shown.find(({ serial }) => serial === last.serial)?.hashes);
    return view.isRead && view.hashes.every((hash) => had.has(hash));
  }

  /** The format of a digest whose command has now been run again, raw or through another filter. */
  private rerunFormat(): string | undefined {
    const { command, program } = keysOf(this.options, this.hash);
    const last = this.history.recent.slice(0, RERUN_WITHIN).find((entry) => program && entry.program === program);
    return last?.hides && (this.options.raw || last.command !== command) ? last.format : undefined;
  }
}
