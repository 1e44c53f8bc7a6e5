import { Digester } from "../digest/index.ts";
import type { Digest, DigestOptions } from "../digest/types.ts";
import { record } from "../store/journal.ts";
import { pruneIfDue } from "../store/prune.ts";
import { Spool } from "../store/spool.ts";
import { orNothing } from "../system/errors.ts";
import { type Decision, decide, unchanged } from "./decide.ts";
import { ledgerEntry, storedEntry } from "./ledger-entry.ts";
import { PartialOutputs } from "./partial-output.ts";
import { type Plan, partialPlan, REMEMBERED_BYTES } from "./plan.ts";
import type { CompressReason, CompressReport } from "./types.ts";
import type { SessionMemory } from "./with-memory.ts";

const BYTES_PER_TOKEN = 4;
/** Left to itself, the collector lets a hundred megabytes of spent chunks pile up, all in fresh pages. */
const COLLECT_BYTES = 8 << 20;
/** Plugins and exact counts need the output in one piece, and get none that is larger. */
const MAX_WHOLE_BYTES = 32 << 20;

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
export type Late = Pick<DigestOptions, "exitCode"> & { killed?: string };

/**
 * Takes one output through the digester and the store. Promise 5 is kept here: whatever goes wrong in either,
 * and at whatever point, `emit` gets the original. Only errors of `emit` itself reach the caller.
 */
export class Compressor {
  private readonly digester?: Digester;
  private readonly original: Spool;
  /** Set once the original is on its way to the reader, after which chunks go straight through. */
  private isStreaming = false;
  private setback?: CompressReason;
  private whole?: Uint8Array[];
  private readonly partials: PartialOutputs;
  private memory?: SessionMemory;
  private bytes = 0;
  private busyMs = 0;

  constructor(
    private readonly plan: Plan,
    private readonly emit: (bytes: Uint8Array) => void,
  ) {
    this.partials = new PartialOutputs(emit);
    this.original = new Spool({ keepSecrets: plan.store.keepSecrets, dryRun: plan.options.dryRun });
    if (plan.explores || plan.options.model || plan.settings.pluginFiles.length) this.whole = [];
    try {
      this.digester = new Digester(plan.digest);
    } catch {
      this.setback = "internal-error";
    }
  }

  /** Takes a whole stream. If that breaks off, what it gave still arrives. `late` is asked after its end. */
  async consume(chunks: Chunks, late?: () => Late): Promise<CompressReport> {
    try {
      for await (const chunk of chunks) await this.write(chunk);
      return await this.finish(late?.());
    } catch (error) {
      this.release();
      throw error;
    } finally {
      this.original.close();
    }
  }

  /** Takes a chunk that the caller will not change. */
  private async write(chunk: Uint8Array): Promise<void> {
    const start = performance.now();
    if ((this.bytes % COLLECT_BYTES) + chunk.length >= COLLECT_BYTES) (await import("bun:jsc")).gcAndSweep();
    this.bytes += chunk.length;
    if (this.bytes > MAX_WHOLE_BYTES) this.whole = undefined;
    this.whole?.push(chunk);
    if (this.isStreaming) this.emit(chunk);
    else await this.original.write(chunk).catch(() => this.fail("not-stored"));
    const passes = this.withDigester((digester) => {
      digester.write(chunk);
      const mayBeReferredTo = this.plan.session && this.bytes <= REMEMBERED_BYTES;
      return digester.passesThrough && !(this.plan.explores && this.whole) && !mayBeReferredTo;
    });
    if (passes || this.setback || this.plan.passes) this.release();
    this.busyMs += performance.now() - start;
  }

  /** Emits the digest, or what is left of the original. */
  private async finish(late: Late = {}): Promise<CompressReport> {
    const start = performance.now();
    const { session } = this.plan;
    if (!this.isStreaming) orNothing(() => this.original.end());
    if (session) {
      const { SessionMemory } = await import("./with-memory.ts");
      this.memory = new SessionMemory(session, this.plan, this.original, late.exitCode);
    }
    const digest = this.withDigester((digester) => this.loosened(digester.finish(late))) ?? this.roughDigest();
    const decision = await this.decide(digest, late);
    this.memory?.keep(decision);
    if (decision.content) this.partials.conclude(decision.content, this.bytes);
    else this.release();
    decision.report = await this.counted(decision);
    this.keepBooks(decision, digest, late, this.busyMs + performance.now() - start);
    return decision.report;
  }

  /** Emits, early, what came since the last such call and before byte `end`, as an output of its own. */
  async handOver(end = this.bytes): Promise<void> {
    if (this.isStreaming || end <= this.partials.covered) return;
    const parts = this.original.replay(this.partials.covered, end);
    await this.partials.add(parts, (chunks, emit) => new Compressor(partialPlan(this.plan), emit).consume(chunks));
  }

  /** Emits the original so far, and from then on each chunk as it comes. */
  private release(): void {
    if (this.isStreaming) return;
    this.isStreaming = true;
    for (const part of this.original.replay(this.partials.covered)) this.emit(part);
    this.original.close();
  }

  private fail(reason: CompressReason): void {
    this.setback ??= reason;
  }

  private withDigester<Result>(use: (digester: Digester) => Result): Result | undefined {
    try {
      return this.digester && this.setback !== "internal-error" ? use(this.digester) : undefined;
    } catch {
      this.setback = "internal-error";
      return undefined;
    }
  }

  private loosened(digest: Digest): Digest {
    return this.memory && !this.isStreaming ? this.memory.loosened(digest) : digest;
  }

  /** Stands in when the digester failed. */
  private roughDigest(): Digest {
    const tokens = Math.ceil(this.bytes / BYTES_PER_TOKEN);
    const nothing = { hidesText: false, lineCount: 0, gaps: [], failures: [], summary: [] };
    const counts = { tokensBefore: tokens, tokensAfter: tokens, fidelity: { kept: 0, found: 0 } };
    return { reason: "little-saving", format: "generic", ...nothing, ...counts };
  }

  private async decide(digest: Digest, late: Late): Promise<Decision> {
    const reason = this.plan.passes ?? this.setback;
    if (reason || this.isStreaming) return unchanged(reason ?? digest.reason, digest);
    const decision = await this.decideWithPlugins(digest, late).catch(() => unchanged("internal-error", digest));
    const isTooMuch = decision.content && !this.partials.areBestEndedBy(decision.content, this.bytes);
    return isTooMuch ? unchanged("little-saving", digest) : decision;
  }

  private async decideWithPlugins(own: Digest, { exitCode }: Late): Promise<Decision> {
    const { options, settings, explores } = this.plan;
    if (this.whole && explores && !(exitCode ?? options.exitCode)) {
      const { asSignatures } = await import("../code/explore.ts");
      return this.decideWithMemory(await asSignatures(own, Buffer.concat(this.whole), explores, options));
    }
    if (!this.whole || !settings.pluginFiles.length) return this.decideWithMemory(own);
    const { byPlugin } = await import("./by-plugin.ts");
    const { digest, plugin } = await byPlugin(own, Buffer.concat(this.whole), this.plan, exitCode);
    const { report, ...decision } = await this.decideWithMemory(digest);
    const reason = digest !== own && report.compressed && report.reason !== "remembered" ? "plugin" : report.reason;
    return { ...decision, report: { ...report, reason, plugin } };
  }

  private decideWithMemory(whole: Digest): Promise<Decision> {
    const isPartlySent = this.partials.covered > 0;
    const digest = this.partials.withoutRepeats(whole);
    return this.memory && (digest.printed || !isPartlySent)
      ? this.memory.decide(digest, isPartlySent)
      : decide(digest, this.original, this.plan.options);
  }

  private async counted(decision: Decision): Promise<CompressReport> {
    const { options, settings } = this.plan;
    if (!options.model) return decision.report;
    const { withExactCounts } = await import("./exact-counts.ts");
    return withExactCounts(
      decision,
      this.whole && Buffer.concat(this.whole),
      options.model,
      settings.anthropic_counting,
    );
  }

  private keepBooks(decision: Decision, { lineCount, command }: Digest, late: Late, busyMs: number): void {
    const { options, store, settings } = this.plan;
    if (options.dryRun || !store.enabled) return;
    const measures = { bytes: this.bytes, lines: lineCount, durationMs: Math.round(busyMs * 100) / 100 };
    const entry = ledgerEntry(decision, measures, { ...options, ...late }, this.original);
    // In `sed -i … ; pytest`, the saving is pytest's.
    if (decision.report.compressed) entry.command = command ?? entry.command;
    entry.tokensAfter = this.partials.costOf(entry.tokensAfter, decision.report.compressed);
    const keep = options.record ?? record;
    if (settings.ledger) keep(entry);
    else if (decision.storedAs) keep(storedEntry(decision.storedAs, lineCount, options));
    pruneIfDue(store, decision.storedAs ? this.original.storedSize : 0);
  }
}
