// Follows one agent's side of a conversation: counts its replies, and pairs each result with its call.

import { estimateTokens } from "../../kernel/index.ts";
import { type Body, parsed } from "../body.ts";
import { type Origin, originOf } from "../origin.ts";
import type { Call, Result } from "../protocols.ts";
import { readsFile } from "../tool-results/hints.ts";
import type { Entry } from "./entries.ts";

export interface Caller {
  tool: string;
  /** The number of the reply that made the call, from 1. */
  reply: number;
  /** Missing if the answer is not a program's output, but such as a file, a plan or a person's words. */
  origin?: Origin;
  readsFile: boolean;
  /** The file that it reads, if it names one. */
  file?: string;
  /** The agent's latest words before the call. */
  said?: string;
}

/** One text of a tool's result. */
export interface ResultText extends Omit<Result, "texts"> {
  /** Missing if the call is not in the conversation. */
  caller?: Caller;
  /** Where its JSON string is, quotes included. */
  start: number;
  end: number;
  entry: Pick<Entry, "source" | "cwd" | "shownChars">;
}

/** A result comes long before this many more calls. */
const OPEN_CALLS = 2000;

export class Thread {
  replies = 0;
  private readonly callers = new Map<string, Caller>();
  private last: { isReply?: boolean; replyId?: string; script?: Origin; said?: string; cwd?: string } = {};

  /** Takes the next entry, and returns the results in it. */
  take(body: Body, { turn, replyId, source, cwd, shownChars }: Entry): ResultText[] {
    const { last } = this;
    last.cwd = cwd ?? last.cwd;
    if (!turn) return [];
    if (turn.isReply) {
      if (replyId ? replyId !== last.replyId : !last.isReply) this.replies++;
      last.replyId = replyId;
      last.said = (body.decode(body.textsOf(turn.content).at(-1)) as string | undefined) ?? last.said;
    }
    last.isReply = turn.isReply;
    for (const call of turn.calls ?? []) this.open(body, call);
    const entry = { source, cwd: last.cwd, shownChars };
    return (turn.results ?? []).flatMap(({ texts, ...result }) =>
      texts.map(({ start, last: end }) => ({ ...result, caller: this.callers.get(result.callId), start, end, entry })),
    );
  }

  private open(body: Body, { id, name, input }: Call): void {
    const given = body.decode(input);
    const origin = originOf(name, given, this.last.script);
    if (origin?.script) this.last.script = origin;
    const args = Object(typeof given === "string" ? parsed(given) : given);
    const reads = !origin && readsFile(name, args);
    const file = reads && typeof args.file_path === "string" ? args.file_path : undefined;
    this.callers.set(id, { tool: name, reply: this.replies, origin, readsFile: reads, file, said: this.last.said });
    if (this.callers.size > OPEN_CALLS) this.callers.delete(this.callers.keys().next().value as string);
  }
}

/** The tokens of a result's text that reach the model. */
export function tokensReceived(text: string, { entry: { shownChars = Infinity } }: ResultText): number {
  return Math.round(estimateTokens(text) * Math.min(1, shownChars / (text.length || 1)));
}
