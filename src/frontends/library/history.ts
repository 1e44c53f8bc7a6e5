/**
 * Digests the tool results of a conversation that an SDK is about to send to its model. The application keeps the
 * originals, and sends them all again with each request, so every decision is pinned, as in the gateway.
 *
 * Context memory follows the history itself. Each result has a position, a hash of all results that the model gets
 * before it. A reference is pinned to its position, so it gives way to a plain digest once the history is trimmed.
 */
import { retrievalFrom } from "../../compress/index.ts";
import type { CompressOptions, CompressResult } from "../../compress/types.ts";
import { parsed } from "../../conversation/body.ts";
import { type Pin, PinFile } from "../../conversation/gateway/pin-file.ts";
import { Pins, type Proposal } from "../../conversation/gateway/pins.ts";
import { originOf } from "../../conversation/origin.ts";
import { digestOf } from "../../conversation/tool-results/digest-of.ts";
import { hintsFor, readsFile } from "../../conversation/tool-results/hints.ts";
import type { JournalEntry } from "../../store/journal.ts";
import { appendToSession, readSession } from "../../store/session-log.ts";
import { hashOf } from "../../system/files.ts";
import type { HistoryOptions, ToolResult } from "./types.ts";

/** What the call says about its result, or nothing if that is to be left alone. */
function hintsOf({ tool, input }: ToolResult): CompressOptions | undefined {
  const args: Record<string, unknown> = Object(typeof input === "string" ? parsed(input) : input);
  if (readsFile(tool, args)) {
    const { command } = hintsFor(tool, args);
    return command ? { command } : { tool: "code" };
  }
  const origin = originOf(tool, args);
  return origin && !origin.fetchesBack() ? { command: origin.command } : undefined;
}

/** Takes over the memory that was left at a position. Where a history forks, only the first branch gets it. */
function claimSession(position: string): string {
  const [key, claim] = [`history/${position}`, crypto.randomUUID()];
  if (!readSession(key).length) return claim;
  appendToSession(key, { claim });
  const [left, first] = readSession(key) as { session?: string; claim?: string }[];
  return (first?.claim === claim && left.session) || claim;
}

function pinOf(output: string, digest?: CompressResult): Pin {
  return { text: digest?.content, originals: digest?.id ? [{ id: digest.id, output }] : [] };
}

class History {
  private readonly pins = new Pins();
  private position = "start";
  /** Set while memory holds just the results up to `position`, and this request has it. */
  private session?: string;

  constructor(private readonly options: CompressOptions) {}

  /** What the model gets for the next result. */
  async add(result: ToolResult, isPart: boolean): Promise<string> {
    const { id, text } = result;
    const [spelling, referenceKey] = [Buffer.from(JSON.stringify(text)), `${id} after ${this.position}`];
    const reference = new PinFile(referenceKey, text);
    let isRemembered = false;
    const propose = async (): Promise<Proposal | undefined> => {
      // Memory would take two parts of one result, such as its two streams, for two runs of the command.
      if (isPart) this.session = crypto.randomUUID();
      const proposal = await this.propose(result, reference);
      isRemembered = !isPart;
      return proposal;
    };
    // If the model has answered this one already, it must go on seeing what it saw.
    const plain = await this.pins.settle(id, spelling, result.isNew ? propose : undefined);
    if (!isRemembered) this.session = undefined;
    const { replacement } = reference.read()?.text ? await this.pins.settle(referenceKey, spelling) : plain;
    const sent: string = replacement ? JSON.parse(replacement.toString()) : text;
    this.position = hashOf(JSON.stringify([this.position, id, sent]));
    return sent;
  }

  /** Leaves the memory for the request that goes on from here. */
  end(): void {
    if (this.session) appendToSession(`history/${this.position}`, { session: this.session });
  }

  /** The plain digest. If memory has a shorter one, that is pinned in `reference`. */
  private async propose(result: ToolResult, reference: PinFile): Promise<Proposal | undefined> {
    this.session ??= claimSession(this.position);
    const [{ text }, hints] = [result, hintsOf(result)];
    // Half of a surrogate pair could not be stored as it is.
    if (!hints || !text.isWellFormed()) return undefined;
    const digest = (more: CompressOptions): Promise<CompressResult | undefined> =>
      digestOf({ text, evenIfShort: hints.command !== undefined }, hints.command, () => ({
        ...this.options,
        ...hints,
        ...more,
      }));
    const records: JournalEntry[] = [];
    const first = await digest({ session: this.session, record: (entry) => records.push(entry) });
    if (first?.reason !== "remembered") return { ...pinOf(text, first), records };
    reference.create(pinOf(text, first));
    return { ...pinOf(text, await digest({ record() {} })), records };
  }
}

/** The text that the model is to get for each result, or null where that is the result's own. */
export async function digestHistory(
  results: readonly ToolResult[],
  options: HistoryOptions,
): Promise<(string | null)[]> {
  const history = new History({ ...options, retrieval: retrievalFrom(options.retrieval) });
  const texts: (string | null)[] = [];
  for (const [index, result] of results.entries()) {
    const sent = await history.add(
      result,
      [index - 1, index + 1].some((other) => results[other]?.id === result.id),
    );
    texts.push(sent === result.text ? null : sent);
  }
  history.end();
  return texts;
}
