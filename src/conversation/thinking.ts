// Current Claude models sign each thinking block together with all that came before it, and refuse a request in which
// that has changed. Anthropic's "Preserved thinking" pages give two remedies, and these are they.
import type { JsonDatum } from "../digest/shapes/data/json-reader.ts";
import { type Body, itemsOf, memberOf, wordOf } from "./body.ts";
import { type Edit, removals } from "./edits.ts";

/** The only part of the refusal that its provider promises not to reword. */
export const BOUND_ELSEWHERE = "The block is bound to a different conversation";
/** The value of the `anthropic-beta` header that `askToDrop` needs. */
export const BINDING_BETA = "thinking-binding-controls-2026-08-01";

const isThinking = (block: JsonDatum): boolean => /^(?:redacted_)?thinking$/.test(wordOf(block, "type"));

const blocksOf = (message: JsonDatum): JsonDatum[] => itemsOf(memberOf(message, "content"));

export const countThinking = (message: JsonDatum): number => blocksOf(message).filter(isThinking).length;

/** The API takes no message without content, so such a one has to go whole. */
export const onlyThinks = (message: JsonDatum): boolean =>
  blocksOf(message).length > 0 && blocksOf(message).every(isThinking);

export const thinkingRemovals = (message: JsonDatum): Edit[] => removals(blocksOf(message), isThinking);

/** The first remedy: removes the thinking from each message in the list that starts after `changedAt`. */
export function removeThinking(messages: readonly JsonDatum[], changedAt: number): Edit[] {
  const goes = (message: JsonDatum): boolean => message.start > changedAt && onlyThinks(message);
  const later = messages.filter((message) => message.start > changedAt && !onlyThinks(message));
  return [...removals(messages, goes), ...later.flatMap(thinkingRemovals)];
}

/** Whether the request says itself what is to happen to a block that no longer fits. */
export function setsBinding(request: JsonDatum): boolean {
  return memberOf(memberOf(request, "thinking"), "block_binding") !== undefined;
}

/** The second remedy: has the API drop the blocks that no longer fit, and keep later ones. It needs adaptive thinking. */
export function askToDrop(body: Body, request: JsonDatum): Edit | undefined {
  const given = memberOf(request, "thinking");
  if (given && wordOf(given, "type") !== "adaptive") return undefined;
  const binding = { block_binding: { prefix_mismatch_behavior: "drop_block" } };
  const value = JSON.stringify({ type: "adaptive", ...(body.decode(given) as object), ...binding });
  if (given) return { start: given.start, end: given.last, bytes: Buffer.from(value) };
  return { start: request.start + 1, end: request.start + 1, bytes: Buffer.from(`"thinking":${value},`) };
}
