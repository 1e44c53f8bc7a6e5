/**
 * Changes the tool results in a request to a model's API, and no other byte of it. A `Protocol` finds the results,
 * result.ts digests one, and pins.ts makes that decision final, so that a conversation's history never changes.
 * src/frontends/http/gateway carries the requests.
 */

import { Body, itemsOf, memberOf, type Value, wordOf } from "../body.ts";
import { type Edit, edited } from "../edits.ts";
import type { Protocol } from "../protocols.ts";
import { askToDrop, BINDING_BETA, removeThinking, setsBinding } from "../thinking.ts";
import { Pins, type Proposal } from "./pins.ts";
import { type RequestContext, requestContextOf } from "./request-context.ts";
import { digestResult } from "./result.ts";

/** A shorter text is neither digested nor pinned. Raising this would orphan the pins of running conversations. */
const SHORTEST_BYTES = 800;

const MOST_MENDED = 10_000;

export interface Rewritten {
  /** The request to send, or nothing if it is to go as it is. */
  bytes?: Buffer;
  /** A value that the `anthropic-beta` header must then have. */
  beta?: string;
  /** The request to send if this one is refused for its thinking blocks. It is offered only if a lost pin may be why. */
  mend?(): Rewritten;
}

export class Gateway {
  private readonly pins = new Pins();
  /** The conversations that have been refused, each by the call whose pin was lost. They need mending from then on. */
  private readonly mended = new Set<string>();

  /** `retrieval` is how a footer tells the model to get an original, with `{id}` for its id. */
  constructor(private readonly retrieval?: string) {}

  async rewrite(protocol: Protocol, bytes: Buffer): Promise<Rewritten> {
    const body = new Body(bytes);
    const root = body.root();
    if (!root) return {};
    const turns = protocol(body, root);
    const lastReply = turns.findLastIndex((turn) => turn.isReply);
    let context: RequestContext | undefined;

    const edits: Edit[] = [];
    let lost: { at: number; key: string } | undefined;
    for (const [index, { results = [] }] of turns.entries()) {
      for (const result of results) {
        const propose = (original: string): Promise<Proposal | undefined> => {
          context ??= requestContextOf(body, turns, wordOf(root, "model"), this.retrieval);
          return digestResult(original, result, context);
        };
        for (const { start, last: end } of result.texts.filter(isLongEnough)) {
          const spelling = bytes.subarray(start, end);
          // If the model has answered this one already, it must go on seeing what it saw.
          const settled = await this.pins.settle(result.callId, spelling, index < lastReply ? undefined : propose);
          if (settled.replacement) edits.push({ start, end, bytes: settled.replacement });
          if (settled.mayDiffer) lost ??= { at: start, key: `${result.callId} ${Bun.hash.xxHash3(spelling)}` };
        }
      }
    }
    const withEdits = (more: Edit[]): Buffer | undefined =>
      edits.length + more.length ? Buffer.concat(edited(bytes, [...edits, ...more])) : undefined;
    if (!lost || setsBinding(root)) return { bytes: withEdits([]) };

    const { at, key } = lost;
    const mend = (): Rewritten => {
      if (this.mended.size > MOST_MENDED) this.mended.clear();
      this.mended.add(key);
      const setting = askToDrop(body, root);
      if (setting) return { bytes: withEdits([setting]), beta: BINDING_BETA };
      return { bytes: withEdits(removeThinking(itemsOf(memberOf(root, "messages")), at)) };
    };
    return this.mended.has(key) ? mend() : { bytes: withEdits([]), mend };
  }
}

const isLongEnough = ({ start, last }: NonNullable<Value>): boolean => last - start >= SHORTEST_BYTES;
