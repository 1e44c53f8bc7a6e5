// Replaces the JSON strings of older results in place, and removes the thinking blocks that were signed with them.
// Every other byte of the copy is the original's.
import { isUtf8 } from "node:buffer";
import { utf16Transcoder } from "../../digest/encoding.ts";
import { type JsonDatum, JsonReader } from "../../digest/shapes/data/json-reader.ts";
import { UserError } from "../../system/errors.ts";
import { Body, itemsOf, memberOf, parsed } from "../body.ts";
import { type Edit, edited } from "../edits.ts";
import { countThinking, onlyThinks, removeThinking, thinkingRemovals } from "../thinking.ts";
import { type Entry, messageEntry, rowEntry } from "./entries.ts";
import { afterMark } from "./rows.ts";
import { shorten } from "./shorten.ts";
import { type ResultText, Thread, tokensReceived } from "./thread.ts";

export interface CompactOptions {
  /** The results of this many of the model's last replies stay as they are. The default is 5. */
  recent?: number;
  /** The results of this many replies before those become digests, and older ones ids. The default is 20. */
  digests?: number;
  /** Tokens for the context in each digest. */
  budget?: number;
  /** Store nothing. The copy's ids then lead nowhere. */
  dryRun?: boolean;
  /** Keep thinking blocks after a changed result. Only Claude models that do not sign the history take such a copy. */
  keepThinking?: boolean;
}

export interface Compacted {
  /** The copy, in pieces. */
  parts: Uint8Array[];
  report: {
    results: number;
    /** Outputs that became digests, and that became ids. */
    digests: number;
    ids: number;
    /** Outputs left whole because they could not be stored. */
    notStored: number;
    /** Claude's thinking blocks that were removed, since they came after a changed result. */
    thinkingBlocks: number;
    /** Lines that are not JSON, and were copied as they are. */
    badRows: number;
    /** Estimates for the text of all results. */
    tokensBefore: number;
    tokensAfter: number;
  };
}

const [RECENT_REPLIES, DIGEST_REPLIES] = [5, 20];
/** Left to itself, the collector lets spent outputs pile up to several times the input's size. */
const COLLECT_EVERY = 500;
const COUNTED_AS = { digest: "digests", id: "ids", "not-stored": "notStored" } as const;
/** A list, or an object spread over lines, is a document and not one row of many. */
const OPENS_DOCUMENT = /\[|\{\s*\n|\{\s*"(?:model|messages|input)"/y;

/** The text's JSON values, with nothing in place of each line that starts none. */
function* valuesIn(source: string, from: number): Generator<JsonDatum | undefined> {
  const reader = new JsonReader(source);
  reader.at = from;
  for (let isFirst = true; !Number.isNaN(reader.skipSpace()); isFirst = false) {
    const start = reader.at;
    const value = reader.read(start);
    if (value && !value.isOpen && "[{".includes(source[start])) {
      yield value;
      continue;
    }
    OPENS_DOCUMENT.lastIndex = start;
    if (isFirst && OPENS_DOCUMENT.test(source)) {
      const line = source.slice(0, reader.at).split("\n").length;
      throw new UserError(`The input is not valid JSON: it breaks off in line ${line}.`);
    }
    yield undefined;
    reader.at = source.indexOf("\n", start) + 1 || source.length;
  }
}

/** Messages that have thinking blocks, and how to remove those that come after a place. */
interface Thinking {
  thread: Thread;
  messages: JsonDatum[];
  removeAfter(changedAt: number): Edit[];
}

/** A transcript's row has to stay, since the next one names it as its parent. Claude Code sends no empty row. */
function thinkingInRow(row: JsonDatum, thread: Thread, source: string): Thinking[] {
  const message = memberOf(row, "message") ?? row;
  if (!countThinking(message)) return [];
  const wholeLine = {
    start: row.start,
    end: row.last + (/^\r?\n/.exec(source.slice(row.last, row.last + 2))?.[0].length ?? 0),
  };
  const edits = message === row && onlyThinks(row) ? [wholeLine] : thinkingRemovals(message);
  return [{ thread, messages: [message], removeAfter: (changedAt) => (row.start > changedAt ? edits : []) }];
}

/** Every result, in order, with the thread that says how old it is. */
function resultsIn(bytes: Buffer): { results: [ResultText, Thread][]; thinking: Thinking[]; badRows: number } {
  const body = new Body(bytes);
  const results: [ResultText, Thread][] = [];
  const thinking: Thinking[] = [];
  const threadsOfRows = new Map<string | undefined, Thread>();
  let [badRows, entries] = [0, 0];
  const take = (item: JsonDatum, threads: typeof threadsOfRows): Thread | undefined => {
    const entry: Entry | undefined = rowEntry(body, item) ?? messageEntry(body, item);
    if (!entry) return undefined;
    entries++;
    const thread = threads.get(entry.agent) ?? new Thread();
    threads.set(entry.agent, thread);
    for (const result of thread.take(body, entry)) results.push([result, thread]);
    return thread;
  };
  for (const value of valuesIn(body.source, afterMark(bytes))) {
    const list = [value, memberOf(value, "messages"), memberOf(value, "input")].find((it) => it?.isList);
    const threads = new Map();
    const messages = itemsOf(list);
    const thread = list
      ? messages.map((item) => take(item, threads)).find(Boolean)
      : value && take(value, threadsOfRows);
    if (!value) badRows++;
    else if (thread && list) thinking.push({ thread, messages, removeAfter: (at) => removeThinking(messages, at) });
    else if (thread) thinking.push(...thinkingInRow(value, thread, body.source));
  }
  if (entries) return { results, thinking, badRows };
  throw new UserError(
    body.source.trim()
      ? "The input holds no messages. Give a Claude Code or Codex transcript, or the JSON of a message list or a request."
      : "The input is empty.",
  );
}

export async function compactCopy(given: Buffer, options: CompactOptions): Promise<Compacted> {
  const { recent = RECENT_REPLIES, digests = DIGEST_REPLIES, budget, dryRun } = options;
  const transcode = utf16Transcoder(given);
  const bytes = transcode ? Buffer.from(transcode(given)) : given;
  const { results, thinking, badRows } = resultsIn(bytes);
  const report = {
    results: 0,
    digests: 0,
    ids: 0,
    notStored: 0,
    thinkingBlocks: 0,
    badRows,
    tokensBefore: 0,
    tokensAfter: 0,
  };
  const edits: Edit[] = [];
  const firstChanges = new Map<Thread, number>();
  for (const [index, [result, thread]] of results.entries()) {
    const { replies } = thread;
    if (index % COLLECT_EVERY === COLLECT_EVERY - 1) Bun.gc(true);
    const spelling = bytes.subarray(result.start, result.end);
    const text = parsed(spelling.toString());
    if (typeof text !== "string") continue;
    const age = replies - (result.caller?.reply ?? replies);
    // What is not Unicode could not be stored as it is.
    const stays = age < recent || !isUtf8(spelling) || !text.isWellFormed();
    const tier = age < recent + digests ? "digest" : "id";
    const short = stays
      ? { text, outcomes: [] }
      : await shorten(text, result, tier, { via: "compact", budget, dryRun });
    if (short.text !== text) {
      edits.push({ start: result.start, end: result.end, bytes: Buffer.from(JSON.stringify(short.text)) });
      firstChanges.getOrInsert(thread, result.start);
    }
    if (result.callId !== results[index - 1]?.[0].callId) report.results++;
    for (const outcome of short.outcomes) report[COUNTED_AS[outcome]]++;
    report.tokensBefore += tokensReceived(text, result);
    report.tokensAfter += tokensReceived(short.text, result);
  }
  for (const { thread, messages, removeAfter } of options.keepThinking ? [] : thinking) {
    const changedAt = firstChanges.get(thread) ?? Infinity;
    for (const edit of removeAfter(changedAt)) edits.push(edit);
    for (const message of messages) if (message.start > changedAt) report.thinkingBlocks += countThinking(message);
  }
  return { parts: edited(bytes, edits), report };
}
