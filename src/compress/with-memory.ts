// Puts a session's memory between the digest and the decision. Whatever goes wrong with it, the content is sent.
import { Digester } from "../digest/index.ts";
import type { Digest } from "../digest/types.ts";
import { forgetSession, isScratch } from "../store/session-log.ts";
import type { Spool } from "../store/spool.ts";
import { orNothing } from "../system/errors.ts";
import { type Decision, decide } from "./decide.ts";
import { type Delivery, Memory } from "./memory/index.ts";
import type { Recollected } from "./memory/recollect.ts";
import { type Plan, REMEMBERED_BYTES } from "./plan.ts";

/** One output's use of memory: `loosened`, then `decide` unless the original has to pass, and last `keep`. */
export class Remembering {
  private readonly memory?: Memory;
  private recollected?: Recollected;
  private compared?: Digest;

  constructor(
    private readonly session: string,
    private readonly plan: Plan,
    private readonly original: Spool,
    private readonly exitCode = plan.options.exitCode,
  ) {
    this.memory = orNothing(() => new Memory({ ...plan.options, ...plan.digest, session }));
  }

  /** The digest made again with more room, if the agent has gone back for what this format hid. */
  loosened(digest: Digest): Digest {
    const looseness = digest.hidesText && orNothing(() => this.memory?.loosenessOf(digest.format));
    if (!looseness) return digest;
    const digester = new Digester({ ...this.plan.digest, looseness });
    for (const part of this.original.replay()) digester.write(part);
    return digester.finish({ exitCode: this.exitCode });
  }

  /** The decision to send the digest with references, or else without. */
  async decide(digest: Digest): Promise<Decision> {
    const { options } = this.plan;
    if (digest.reason === "user-input" || digest.reason === "binary") return decide(digest, this.original, options);
    this.compared = digest;
    const recollected = orNothing(() => this.memory?.recollect(digest, this.text(), this.exitCode));
    const shorter = recollected && (await this.withReferences(recollected));
    if (shorter) {
      this.recollected = recollected;
      if (this.record(shorter)) return shorter;
      this.recollected = undefined;
    }
    const decision = await decide(digest, this.original, options);
    // The next run names the fixed failures from the stored copy, since memory holds no text.
    if (digest.failures.length) decision.storedAs ??= await this.original.commit().catch(() => undefined);
    return decision;
  }

  /** Records what the agent gets. A reference was recorded before it was chosen. */
  keep(decision: Decision): void {
    if (!this.recollected) this.record(decision);
  }

  private record({ report, content, storedAs }: Decision): boolean {
    if (this.plan.options.dryRun && !isScratch(this.session)) return true;
    const isAsCompared = this.recollected !== undefined || report.compressed === (this.compared?.body !== undefined);
    const delivery: Delivery = {
      tokens: report.tokensAfter,
      format: report.format,
      isWhole: isAsCompared && this.fitsHost(content?.length ?? this.original.size, report.tokensAfter, content),
      recollected: this.recollected,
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

  private async withReferences({ digest, excerpt }: Recollected): Promise<Decision | undefined> {
    const { content, report, storedAs } = await decide(digest, this.original, this.plan.options);
    if (!content || !this.fitsHost(content.length + (excerpt?.text.length ?? 0), report.tokensAfter, content)) return;
    const remembered = { ...report, reason: "remembered" as const };
    if (!excerpt) return { content, storedAs, report: remembered };
    const beside = { startLine: excerpt.startLine, note: new TextDecoder().decode(content).trimEnd() };
    return { content: Buffer.from(excerpt.text), storedAs, report: { ...remembered, ...beside } };
  }
}
