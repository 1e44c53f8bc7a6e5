// Sets saved tokens against the usage records. A token that never enters the context is saved in every request after.
import type { Usage } from "./entries.ts";

/** What a token costs, with one of uncached input as 1. These are the ratios in Anthropic's price list. */
export const WEIGHTS = { uncached: 1, cacheWrite: 1.25, longCacheWrite: 2, cacheRead: 0.1, output: 5 } as const;

const inputOf = ({ uncached, cacheWrite, cacheRead }: Usage): number => uncached + cacheWrite + cacheRead;

function weightOfUnread({ uncached, cacheWrite, longCacheWrite }: Usage): number {
  return uncached + (cacheWrite - longCacheWrite) * WEIGHTS.cacheWrite + longCacheWrite * WEIGHTS.longCacheWrite;
}

/** All requests, each counted once. */
export class Bill {
  readonly totals = { requests: 0, uncached: 0, cacheWrite: 0, cacheRead: 0, output: 0, saved: 0 };
  readonly weighted = { billed: 0, saved: 0 };
  /** The output that has been counted for each request, by a hash of its id. Later rows may tell of more. */
  private readonly outputs = new Map<number | bigint, number>();

  add(usage: Usage, saved = 0, weightSaved = 0): void {
    const { totals, weighted } = this;
    const key = Bun.hash(usage.id);
    const counted = this.outputs.get(key);
    const output = Math.max(0, usage.output - (counted ?? 0));
    this.outputs.set(key, (counted ?? 0) + output);
    totals.output += output;
    weighted.billed += output * WEIGHTS.output;
    if (counted !== undefined) return;
    totals.requests++;
    for (const kind of ["uncached", "cacheWrite", "cacheRead"] as const) totals[kind] += usage[kind];
    totals.saved += saved;
    weighted.billed += weightOfUnread(usage) + usage.cacheRead * WEIGHTS.cacheRead;
    weighted.saved += weightSaved;
  }
}

/** The tokens by which one agent's context would have been smaller. */
export class Context {
  /** Saved since the model last replied, in the request that it is answering, and in the requests before. */
  private saved = { unsent: 0, fresh: 0, carried: 0 };
  private last?: Usage;
  private replyId = "";

  constructor(private readonly bill: Bill) {}

  save(tokens: number): void {
    this.saved.unsent += tokens;
  }

  /** The model has begun a reply. Codex writes a request's usage after the results that follow it. */
  reply(id = ""): void {
    this.replyId = id;
    this.saved.fresh += this.saved.unsent;
    this.saved.unsent = 0;
  }

  compact(): void {
    this.saved = { unsent: 0, fresh: 0, carried: 0 };
  }

  /** Takes a usage record. `idIsOwn` is false where only this context can tell requests apart by their ids. */
  charge(usage: Usage, idIsOwn: boolean): void {
    const { saved, last } = this;
    const input = inputOf(usage);
    const isRepeat = usage.id === last?.id;
    if (isRepeat && idIsOwn) this.bill.add(usage);
    if (isRepeat || !input) return;
    const before = last ? inputOf(last) : 0;
    // A context that shrank has lost something, as when a client clears old results: assume it was what tc saved.
    if (saved.carried > 0) saved.carried = Math.max(0, saved.carried - Math.max(0, before - input));
    const total = Math.min(input, saved.carried + saved.fresh);
    const read = Math.min(input, saved.carried) * Math.min(1, usage.cacheRead / (Math.min(before, input) || 1));
    const unreadWeight = weightOfUnread(usage) / (input - usage.cacheRead) || WEIGHTS.cacheRead;
    const id = idIsOwn ? usage.id : `${this.replyId} ${usage.id}`;
    this.bill.add({ ...usage, id }, total, read * WEIGHTS.cacheRead + (total - read) * unreadWeight);
    Object.assign(saved, { fresh: 0, carried: total });
    this.last = usage;
  }
}
