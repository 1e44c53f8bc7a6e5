// Puts a session's memory between the digest and the decision. Whatever goes wrong with it, the content is sent.
import { Digester } from "../digest/index.ts";
import type { Digest } from "../digest/types.ts";
import { forgetSession, isScratch } from "../store/session-log.ts";
import type { Spool } from "../store/spool.ts";
import { orNothing } from "../system/errors.ts";
import { type Decision, decide, unchanged } from "./decide.ts";
import { type Delivery, Memory } from "./memory/index.ts";
import type { Shortened } from "./memory/shorten.ts";
import { type Plan, REMEMBERED_BYTES } from "./plan.ts";

/** One output's use of memory: `loosened`, then `decide` unless the original has to pass, and last `keep`. */
export class SessionMemory {
  private readonly memory?: Memory;
  /** The content with references, which is recorded before it is sent. */
  private recorded?: Uint8Array;
  private compared?: Digest;

  constructor(
    private readonly session: string,
    private readonly plan: Plan,
    private readonly original: Spool,
    private readonly exitCode = plan.options.exitCode,
  ) {
    this.memory = orNothing(() => new Memory({ ...plan.options, ...plan.digest, exitCode, session }));
  }

  /** The digest made again with more room, if the agent has gone back for all that an earlier one of this command hid. */
  loosened(digest: Digest): Digest {
    const looseness = digest.hidesText && orNothing(() => this.memory?.loosenessOf(digest));
    if (!looseness) return digest;
    const digester = new Digester({ ...this.plan.digest, looseness });
    for (const part of this.original.replay()) digester.write(part);
    return digester.finish({ exitCode: this.exitCode });
  }

  /** The decision to send the digest with references, or else without. */
  async decide(digest: Digest, isPartlySent: boolean): Promise<Decision> {
    const { options } = this.plan;
    if (digest.reason === "user-input" || digest.reason === "binary") return decide(digest, this.original, options);
    this.compared = digest;
    const shortened = orNothing(() => this.memory?.shorten(digest, { text: this.text(), isPartlySent }));
    const shorter = shortened && (await this.withReferences(shortened));
    if (shorter && this.record(shorter, shortened)) {
      this.recorded = shorter.content;
      return shorter;
    }
    // If there was no room for the changed lines beside the digest, the original has them.
    const needsOriginal = shortened?.showsChanges && this.fitsHost(this.original.size, digest.tokensBefore);
    const decision = needsOriginal ? unchanged("little-saving", digest) : await decide(digest, this.original, options);
    // The next run names the failures that are gone from the stored copy, since memory holds only hashes.
    if (digest.failures.length) decision.storedAs ??= await this.original.commit().catch(() => undefined);
    return decision;
  }

  /** Records what the agent gets. */
  keep(decision: Decision): void {
    if (!this.recorded || decision.content !== this.recorded) this.record(decision);
  }

  private record({ report, content, storedAs }: Decision, shortened?: Shortened): boolean {
    if (this.plan.options.dryRun && !isScratch(this.session)) return true;
    const isAsCompared = shortened !== undefined || report.compressed === (this.compared?.body !== undefined);
    const delivery: Delivery = {
      tokens: report.tokensAfter,
      format: report.format,
      isWhole: isAsCompared && this.fitsHost(content?.length ?? this.original.size, report.tokensAfter, content),
      shortened,
      storedAs,
    };
    try {
      this.memory?.keep(delivery);
      if (this.memory) return true;
    } catch {}
    // A log that misses an output would pass an older one off as the last.
    orNothing(() => forgetSession(this.session));
    return false;
  }

  private text(): string | undefined {
    if (this.original.size > REMEMBERED_BYTES) return undefined;
    const bytes = Buffer.concat([...this.original.replay()]);
    return orNothing(() => new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes));
  }

  /** `hostTokens` speaks of the original only; a replacement is bound by `maxChars`. */
  private fitsHost(bytes: number, tokens: number, replacement?: Uint8Array): boolean {
    const { maxChars = Number.POSITIVE_INFINITY, hostTokens } = this.plan.options;
    const isCutAlike = !replacement || maxChars === Number.POSITIVE_INFINITY;
    return bytes <= maxChars && !(isCutAlike && hostTokens && hostTokens({ bytes, tokens }) < tokens);
  }

  private async withReferences({ digest, excerpt }: Shortened): Promise<Decision | undefined> {
    const { content, report, storedAs } = await decide(digest, this.original, this.plan.options);
    if (!content || !this.fitsHost(content.length + (excerpt?.text.length ?? 0), report.tokensAfter, content)) return;
    const remembered = { ...report, reason: "remembered" as const };
    if (!excerpt) return { content, storedAs, report: remembered };
    const beside = { startLine: excerpt.startLine, note: new TextDecoder().decode(content).trimEnd() };
    return { content: Buffer.from(excerpt.text), storedAs, report: { ...remembered, ...beside } };
  }
}
