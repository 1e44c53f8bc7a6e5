// One form for a row of either client's transcript and for a message of any API.

import type { JsonDatum } from "../../digest/shapes/data/json-reader.ts";
import { type Body, memberOf, type Value, wordOf } from "../body.ts";
import { anthropicTurn, chatTurn, responsesTurn, type Turn } from "../protocols.ts";

/** The tokens of one request. The three kinds of input do not overlap. */
export interface Usage {
  /** Equal in every row, of any file, that tells of this request. */
  id: string;
  uncached: number;
  cacheWrite: number;
  /** The part of `cacheWrite` that was kept for an hour. */
  longCacheWrite: number;
  cacheRead: number;
  output: number;
}

export interface Entry {
  source: "claude" | "codex" | "messages";
  /** The same in the copy that a resumed or forked session makes. */
  id?: string;
  /** Set for a subagent, which has a context of its own. */
  agent?: string;
  time?: string;
  cwd?: string;
  turn?: Turn;
  /** Claude Code spreads one reply over several rows, with results between them. */
  replyId?: string;
  usage?: Usage;
  /** Whether the client replaced the context by a summary here. */
  compacts?: boolean;
  /** How much of each result the client sends, where it records more. */
  shownChars?: number;
}

/** Codex cuts a result to its limit in tokens, of four characters each, only after it has recorded it. */
const CODEX_RESULT_TOKENS = 12_000;
const CODEX_TOKEN_CHARS = 4;

const countOf = (parent: Value, key: string): number => Math.max(0, Number.parseInt(wordOf(parent, key), 10) || 0);

function folderIn(body: Body, parent: Value): string | undefined {
  const cwd = body.decode(memberOf(parent, "cwd"));
  return typeof cwd === "string" ? cwd : undefined;
}

function claudeUsage(row: JsonDatum, message: Value): Usage | undefined {
  const usage = memberOf(message, "usage");
  const request = wordOf(row, "requestId") || wordOf(row, "requestRef");
  return (
    usage && {
      id: `${wordOf(message, "id") || wordOf(row, "uuid")} ${request}`,
      uncached: countOf(usage, "input_tokens"),
      cacheWrite: countOf(usage, "cache_creation_input_tokens"),
      longCacheWrite: countOf(memberOf(usage, "cache_creation"), "ephemeral_1h_input_tokens"),
      cacheRead: countOf(usage, "cache_read_input_tokens"),
      output: countOf(usage, "output_tokens"),
    }
  );
}

function claudeEntry(body: Body, row: JsonDatum): Entry | undefined {
  const [type, message] = [wordOf(row, "type"), memberOf(row, "message")];
  const isSubagent = wordOf(row, "isSidechain") === "true";
  const about = {
    source: "claude" as const,
    id: wordOf(row, "uuid"),
    agent: isSubagent ? wordOf(row, "agentId") || "subagent" : undefined,
    time: wordOf(row, "timestamp"),
    cwd: folderIn(body, row),
  };
  if (wordOf(row, "subtype") === "compact_boundary") return { ...about, compacts: true };
  if (!message?.children || (type !== "user" && type !== "assistant")) return undefined;
  const turn = anthropicTurn(body, message);
  return { ...about, turn, replyId: wordOf(message, "id"), usage: claudeUsage(row, message) };
}

/** Codex repeats a count whenever its rate limits change. The running total tells a new request from a repeat. */
function codexUsage(info: Value): Usage | undefined {
  const [last, total] = [memberOf(info, "last_token_usage"), memberOf(info, "total_token_usage")];
  const [cacheRead, cacheWrite] = [countOf(last, "cached_input_tokens"), countOf(last, "cache_write_input_tokens")];
  return (
    last && {
      id: `${countOf(total, "input_tokens")} ${countOf(total, "output_tokens")}`,
      uncached: Math.max(0, countOf(last, "input_tokens") - cacheRead - cacheWrite),
      cacheWrite,
      longCacheWrite: 0,
      cacheRead,
      output: countOf(last, "output_tokens"),
    }
  );
}

function codexEntry(body: Body, row: JsonDatum, payload: JsonDatum): Entry | undefined {
  const type = wordOf(row, "type");
  const about = { source: "codex" as const, time: wordOf(row, "timestamp") };
  if (type === "session_meta" || type === "turn_context") return { ...about, cwd: folderIn(body, payload) };
  if (type === "compacted") return { ...about, compacts: true };
  if (wordOf(payload, "type") === "token_count") return { ...about, usage: codexUsage(memberOf(payload, "info")) };
  if (type !== "response_item") return undefined;
  const limit = countOf(memberOf(row, "metadata"), "fallback_token_limit_override") || CODEX_RESULT_TOKENS;
  const id = wordOf(payload, "id") || wordOf(payload, "call_id");
  return { ...about, id, turn: responsesTurn(body, payload), shownChars: limit * CODEX_TOKEN_CHARS };
}

/** A row of a transcript, unless it is of a kind that says nothing about the conversation or its cost. */
export function rowEntry(body: Body, row: JsonDatum): Entry | undefined {
  const payload = memberOf(row, "payload");
  return payload ? codexEntry(body, row, payload) : claudeEntry(body, row);
}

/** A message of any of the three APIs. Where they cannot be told apart, they read alike. */
export function messageEntry(body: Body, message: JsonDatum): Entry | undefined {
  const role = wordOf(message, "role");
  if (!role && !/_call(?:_output)?$|^reasoning$/.test(wordOf(message, "type"))) return undefined;
  const read = !role ? responsesTurn : role === "tool" || memberOf(message, "tool_calls") ? chatTurn : anthropicTurn;
  return { source: "messages", turn: read(body, message) };
}
