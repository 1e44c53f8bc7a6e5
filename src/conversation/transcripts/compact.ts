// Replaces the JSON strings of older results in place, so that every other byte of the copy is the original's.
import { isUtf8 } from "node:buffer";
import { utf16Transcoder } from "../../digest/encoding.ts";
import { type JsonDatum, JsonReader } from "../../digest/shapes/data/json-reader.ts";
import { UserError } from "../../system/errors.ts";
import { Body, itemsOf, memberOf, parsed } from "../body.ts";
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

/** Every result, in order, with the thread that says how old it is. */
function resultsIn(bytes: Buffer): { results: [ResultText, Thread][]; badRows: number } {
  const body = new Body(bytes);
  const results: [ResultText, Thread][] = [];
  const threadsOfRows = new Map<string | undefined, Thread>();
  let [badRows, entries] = [0, 0];
  const take = (item: JsonDatum, threads: typeof threadsOfRows): void => {
    const entry: Entry | undefined = rowEntry(body, item) ?? messageEntry(body, item);
    if (!entry) return;
    entries++;
    const thread = threads.get(entry.agent) ?? new Thread();
    threads.set(entry.agent, thread);
    for (const result of thread.take(body, entry)) results.push([result, thread]);
  };
  for (const value of valuesIn(body.source, afterMark(bytes))) {
    const list = [value, memberOf(value, "messages"), memberOf(value, "input")].find((it) => it?.isList);
    const threads = new Map();
    if (list) for (const item of itemsOf(list)) take(item, threads);
    else if (value) take(value, threadsOfRows);
    else badRows++;
  }
  if (entries) return { results, badRows };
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
  const { results, badRows } = resultsIn(bytes);
  const report = { results: 0, digests: 0, ids: 0, notStored: 0, badRows, tokensBefore: 0, tokensAfter: 0 };
  const parts: Uint8Array[] = [];
  let copied = 0;
  for (const [index, [result, { replies }]] of results.entries()) {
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
      parts.push(bytes.subarray(copied, result.start), Buffer.from(JSON.stringify(short.text)));
      copied = result.end;
    }
    if (result.callId !== results[index - 1]?.[0].callId) report.results++;
    for (const outcome of short.outcomes) report[COUNTED_AS[outcome]]++;
    report.tokensBefore += tokensReceived(text, result);
    report.tokensAfter += tokensReceived(short.text, result);
  }
  return { parts: [...parts, bytes.subarray(copied)], report };
}
