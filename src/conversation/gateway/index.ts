/**
 * Changes the tool results in a request to a model's API, and no other byte of it. A `Protocol` finds the results,
 * result.ts digests one, and pins.ts makes that decision final, so that a conversation's history never changes.
 * src/frontends/http/gateway carries the requests.
 */

import { Body, type Value } from "../body.ts";
import type { Protocol } from "../protocols.ts";
import { Pins } from "./pins.ts";
import { type RequestContext, requestContextOf } from "./request-context.ts";
import { digestResult } from "./result.ts";

/** A shorter text is neither digested nor pinned. Raising this would orphan the pins of running conversations. */
const SHORTEST_BYTES = 800;

export class Gateway {
  private readonly pins = new Pins();

  /** `retrieval` is how a footer tells the model to get an original, with `{id}` for its id. */
  constructor(private readonly retrieval?: string) {}

  /** The request to send in place of `bytes`, or nothing if that is to go as it is. */
  async rewrite(protocol: Protocol, bytes: Buffer): Promise<Buffer | undefined> {
    const body = new Body(bytes);
    const root = body.root();
    if (!root) return undefined;
    const turns = protocol(body, root);
    const lastReply = turns.findLastIndex((turn) => turn.isReply);
    let context: RequestContext | undefined;

    const pieces: Uint8Array[] = [];
    let copied = 0;
    for (const [index, { results = [] }] of turns.entries()) {
      for (const { callId, texts } of results) {
        for (const text of texts.filter(isLongEnough)) {
          const spelling = bytes.subarray(text.start, text.last);
          const replacement = await this.pins.settle(callId, spelling, async (original) => {
            // The model has answered this one already, and must go on seeing what it saw.
            if (index < lastReply) return undefined;
            context ??= requestContextOf(body, turns, this.retrieval);
            return digestResult(original, callId, context);
          });
          if (!replacement) continue;
          pieces.push(bytes.subarray(copied, text.start), replacement);
          copied = text.last;
        }
      }
    }
    return pieces.length ? Buffer.concat([...pieces, bytes.subarray(copied)]) : undefined;
  }
}

const isLongEnough = ({ start, last }: NonNullable<Value>): boolean => last - start >= SHORTEST_BYTES;
