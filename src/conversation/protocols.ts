// Where each API keeps its tool calls and their results.
import type { JsonDatum } from "../digest/shapes/data/json-reader.ts";
import { type Body, itemsOf, memberOf, type Value, wordOf } from "./body.ts";

export interface Call {
  id: string;
  name: string;
  /** An object, the JSON of one in a string, or a custom tool's free text. */
  input: Value;
}

export interface Result {
  callId: string;
  texts: JsonDatum[];
  isError?: boolean;
  /** Where the API gives it apart from the text. */
  exitCode?: number;
  /** Which of its call's commands printed it, where each has a result of its own. */
  commandIndex?: number;
}

/** One entry of the conversation. */
export interface Turn {
  /** Whether the model wrote it. */
  isReply: boolean;
  content?: Value;
  calls?: Call[];
  results?: Result[];
}

export type Protocol = (body: Body, request: JsonDatum) => Turn[];

export function anthropicTurn(body: Body, message: JsonDatum): Turn {
  const content = memberOf(message, "content");
  const blocks = (type: string): JsonDatum[] => itemsOf(content).filter((block) => wordOf(block, "type") === type);
  return {
    isReply: wordOf(message, "role") === "assistant",
    content,
    calls: blocks("tool_use").map((block) => callOf(wordOf(block, "id"), block)),
    results: blocks("tool_result").map((block) => ({
      callId: wordOf(block, "tool_use_id"),
      texts: body.textsOf(memberOf(block, "content")),
      isError: wordOf(block, "is_error") === "true",
    })),
  };
}

export function chatTurn(body: Body, message: JsonDatum): Turn {
  const [role, content] = [wordOf(message, "role"), memberOf(message, "content")];
  return {
    isReply: role === "assistant",
    content,
    calls: itemsOf(memberOf(message, "tool_calls")).map((call) =>
      callOf(wordOf(call, "id"), memberOf(call, "function") ?? memberOf(call, "custom")),
    ),
    results: role === "tool" ? [{ callId: wordOf(message, "tool_call_id"), texts: body.textsOf(content) }] : [],
  };
}

/** The built-in shell tool gives a result for each command, with its two streams apart. */
function shellResults(body: Body, callId: string, outputs: readonly JsonDatum[]): Result[] {
  return outputs.map((output, commandIndex) => {
    const streams = output.children?.filter(({ key }) => key === "stdout" || key === "stderr") ?? [];
    const outcome = memberOf(output, "outcome");
    const status = Number.parseInt(wordOf(outcome, "exit_code"), 10);
    const exitCode = Number.isNaN(status) ? undefined : status;
    const isError = wordOf(outcome, "type") === "timeout";
    return { callId, texts: streams.flatMap((stream) => body.textsOf(stream)), exitCode, isError, commandIndex };
  });
}

export function responsesTurn(body: Body, item: JsonDatum): Turn {
  // The result of a local shell call has only an `id`, which clients take from either of the call's.
  const [type, callId] = [wordOf(item, "type"), wordOf(item, "call_id") || wordOf(item, "id")];
  if (type === "local_shell_call")
    return { isReply: true, calls: [callOf(callId, item), callOf(wordOf(item, "id"), item)] };
  if (type.endsWith("_call")) return { isReply: true, calls: [callOf(callId, item)] };
  if (type === "shell_call_output")
    return { isReply: false, results: shellResults(body, callId, itemsOf(memberOf(item, "output"))) };
  if (/^(?:function|custom_tool|local_shell)_call_output$/.test(type)) {
    return { isReply: false, results: [{ callId, texts: body.textsOf(memberOf(item, "output")) }] };
  }
  const isReply = type === "reasoning" || wordOf(item, "role") === "assistant";
  return { isReply, content: memberOf(item, "content") };
}

function callOf(id: string, call: Value): Call {
  const input = memberOf(call, "input") ?? memberOf(call, "arguments") ?? memberOf(call, "action");
  return { id, name: wordOf(call, "name"), input };
}

function listOf(key: string, read: typeof chatTurn): Protocol {
  return (body, request) => itemsOf(memberOf(request, key)).map((item) => read(body, item));
}

/** Counting and compacting must see the conversation that the model sees. */
const PATHS: [RegExp, Protocol][] = [
  [/\/messages(?:\/count_tokens)?\/?$/, listOf("messages", anthropicTurn)],
  [/\/chat\/completions\/?$/, listOf("messages", chatTurn)],
  [/\/responses(?:\/compact|\/input_tokens)?\/?$/, listOf("input", responsesTurn)],
];

/** The protocol of a POST to this path, if it carries a conversation. */
export function protocolOf(path: string): Protocol | undefined {
  return PATHS.find(([pattern]) => pattern.test(path))?.[1];
}
